from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.formats import FormatError, ReadOptions, clean, memories
from termloom.formats.memories import holds_sentences, read_memory, segment_pairs


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("memories") / "upload"

    def saved(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


@pytest.fixture(scope="session")
def segments(saved):
    def segments(content, languages="en fr"):
        return list(segment_pairs(read_memory(saved(content), ReadOptions(languages=languages.split()))))

    return segments


def tmx(*units):
    variants = (
        "".join(f'<tuv xml:lang="{tag}"><note>no</note><seg>{text}</seg></tuv>' for tag, text in unit.items())
        for unit in units
    )
    body = "".join(f'<tu tuid="1"><prop type="x">no</prop>{each}</tu>\n' for each in variants)
    return f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body>{body}</body></tmx>'


def xliff(units, languages='source-language="en-US" target-language="fr-FR"'):
    return f'<xliff version="1.2"><file {languages}><body>{units}</body></file></xliff>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_languages_go_by_their_codes_and_untranslated_units_are_left_out(segments, encoding):
    content = tmx(
        {"FR-fr": "Il tousse.", "de": "Er hustet.", "EN-US": "He coughs."},
        {"EN-US": "No French.", "de": "Kein Französisch."},
        {"EN-US": "Empty.", "FR-fr": " "},
        {"EN-US": "Copied.", "FR-fr": "Copied."},
    ).encode(encoding)
    assert segments(content) == [("He coughs.", "Il tousse.")]
    assert segments(content, "fr de") == [("Il tousse.", "Er hustet.")]
    with pytest.raises(FormatError, match=r"no text in Spanish. It has text in: fr-FR, de, en-US"):
        segments(content, "en es")


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ('a <bpt i="1">&lt;b&gt;</bpt>dry<ept i="1">&lt;/b&gt;</ept> <hi>cough</hi>', "a dry cough"),
        ("CO<bpt>{\\sub <sub>note</sub></bpt>2<ept>}</ept>", "CO2"),
        ("dry<ph>&lt;br/&gt;</ph>cough<ph/>.", "dry cough."),
        ("乾性<ph/>咳嗽", "乾性咳嗽"),
        ('&lt;a href="x"&gt;dry&lt;/a&gt;&lt;br&gt;cough', "dry cough"),
        ("if a &lt;b and c&gt; d", "if a <b and c> d"),
    ],
)
def test_inline_tags_are_dropped(segments, marked, plain):
    assert segments(tmx({"en": marked, "fr": "toux"})) == [(plain, "toux")]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.text("aé&>\"' 咳\n", max_size=5), max_size=6))
def test_formatting_anywhere_leaves_the_text_as_it_is(segments, pieces):
    marked = "".join(f"<bpt>&lt;i&gt;</bpt>{escape(piece)}<ept>&lt;/i&gt;</ept>" for piece in pieces)
    assert segments(tmx({"en": f"x{marked}", "fr": "y"})) == [(clean("x" + "".join(pieces)), "y")]


def test_xliff_1_gives_only_confirmed_translations(segments):
    units = """
    <trans-unit><source>A <g id="1">dry</g> cough.</source><target>Une toux sèche.</target>
      <alt-trans><source>A wet cough.</source><target>Une toux grasse.</target></alt-trans></trans-unit>
    <trans-unit><source>One.</source><alt-trans><target>Un.</target></alt-trans></trans-unit>
    <trans-unit><source>Two.</source><target state="needs-translation">Deux ?</target></trans-unit>
    <group translate="no"><trans-unit><source>Code</source><target>Kode</target></trans-unit></group>
    <trans-unit mq:status="PreTranslated"><source>Three.</source><target>Treize.</target></trans-unit>
    <trans-unit mq:status="ManuallyConfirmed"><source>Four.</source>
      <target><mrk mtype="x-mq-tc" mq:tctype="del">Cinq</mrk>Quatre.</target></trans-unit>"""
    assert segments(xliff(units)) == [("A dry cough.", "Une toux sèche."), ("Four.", "Quatre.")]
    assert segments(xliff(units), "fr en")[1] == ("Quatre.", "Four.")


def test_each_file_within_xliff_has_its_own_languages(segments):
    files = (
        f'<file source-language="en" target-language="{tag}"><body><trans-unit><source>Fever</source>'
        f"<target>{text}</target></trans-unit></body></file>"
        for tag, text in [("de", "Fieber"), ("fr", "Fièvre")]
    )
    assert segments(f"<xliff>{''.join(files)}</xliff>") == [("Fever", "Fièvre")]


def test_a_paragraph_from_trados_is_read_sentence_by_sentence(segments):
    unit = """<trans-unit><source>One. Two. Three.</source>
    <seg-source><g><mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2_x0020_a">Two.</mrk></g>
      <mrk mtype="seg" mid="3">Three.</mrk></seg-source>
    <target><mrk mtype="seg" mid="2_x0020_a">Douze.</mrk><mrk mtype="seg" mid="3"/>
      <mrk mtype="seg" mid="1"><mrk mtype="x-sdl-deleted">Une</mrk><mrk mtype="x-sdl-added">Un</mrk>.</mrk>
    </target><sdl:seg-defs><sdl:seg id="1" conf="Translated"/><sdl:seg id="2 a" conf="Draft"/>
    <sdl:seg id="3"/></sdl:seg-defs></trans-unit>"""
    assert segments(xliff(unit)) == [("One.", "Un.")]


def test_xliff_2(segments):
    content = """<xliff version="2.0" srcLang="en" trgLang="fr"><file><unit>
    <mtc:matches><mtc:match><source>Old.</source><target>Vieux.</target></mtc:match></mtc:matches>
    <originalData><data id="d">&lt;b&gt;</data></originalData>
    <segment><source>A <pc id="1">dry</pc> cough.</source><target>Une toux<ph/>sèche.</target></segment>
    <ignorable><source>-</source><target>–</target></ignorable>
    <segment state="initial"><source>Two.</source><target>Douze.</target></segment>
    <segment><source>Three.</source></segment></unit></file></xliff>"""
    assert segments(content) == [("A dry cough.", "Une toux sèche.")]


def test_a_catalogue_gives_its_translated_messages(segments):
    long = "word " * 200
    content = (
        'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "Take <b>two</b>."\nmsgstr "Prenez-en <b>deux</b>."\n\n'
        f'#, fuzzy\nmsgid "Three."\nmsgstr "Treize."\n\nmsgid "Four."\nmsgstr ""\n\n'
        f'msgid "{long}"\nmsgstr "mots"\n'
    )
    assert segments(content) == [("Take two.", "Prenez-en deux."), (long.strip(), "mots")]


@pytest.mark.parametrize(
    "content",
    [
        "Rest, then drink | eat.\tReposez-vous, puis buvez.\nNot yet.\t\nHe has a cough.\tIl tousse.\n",
        'fr;en\n"Reposez-vous,\npuis buvez.";Rest, then drink | eat.\n;Not yet.\nIl tousse.;He has a cough.',
    ],
)
def test_a_table_has_a_segment_in_each_cell(segments, content):
    assert segments(content) == [
        ("Rest, then drink | eat.", "Reposez-vous, puis buvez."),
        ("He has a cough.", "Il tousse."),
    ]


def test_a_file_of_terms_is_also_a_seed_list(summary, saved):
    content = tmx({"fr": "toux sèche", "en": "dry cough"}, {"en": "fever"})
    assert summary(content, "en fr") == "dry cough = toux sèche; fever ="
    assert not holds_sentences(saved(content), "terms.tmx")
    assert holds_sentences(saved(tmx({"en": "He coughs.", "fr": "Il tousse."})), "memory")
    unit = '<trans-unit><source>rash</source><target state="needs-l10n">éruption</target></trans-unit>'
    assert summary(xliff(unit), "en fr") == "rash = ?éruption"


def test_too_many_segments_are_refused_before_the_file_is_parsed(segments, monkeypatch):
    monkeypatch.setattr(memories, "MAX_SEGMENTS", 2)
    broken = tmx(*[{"en": "a & b", "fr": "c"}] * 3)
    with pytest.raises(FormatError, match="limit of 2 segments"):
        segments(broken.encode("utf-16"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE tmx [<!ENTITY e SYSTEM "other.txt">]><tmx><tu>&e;</tu></tmx>', "entities are not safe"),
        (tmx({"en": "He coughs.", "fr": "Il tousse."})[:-9], "ends too early"),
        (tmx({"en": "Same.", "fr": "Same."}), "no translated segments"),
        ("<martif><text/></martif>", "import it as a seed list"),
    ],
)
def test_refusals_name_their_cause(segments, content, message):
    with pytest.raises(FormatError, match=message):
        segments(content)


def test_entities_of_web_pages_are_read_as_their_characters(segments):
    assert segments("en\tfr\nR&D &amp; more&nbsp;tests.\tDe l&#39;eau.\n") == [
        ("R&D & more tests.", "De l'eau.")
    ]

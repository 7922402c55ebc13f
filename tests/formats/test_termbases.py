"""The formats without columns: what each reader keeps, however the file was saved."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.formats import FormatError

TBX2 = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "absent.dtd">
<!-- <mtf> -->
<martif type="TBX" xml:lang="en"><text><body>
<termEntry id="tl-1"><admin type="conceptIdentifier">C1</admin>
  <descrip type="definition">Raised
    temperature.</descrip>
  <langSet xml:lang="fr_FR"><ntig><termGrp><term>fièvre</term></termGrp></ntig></langSet>
  <langSet xml:lang="en"><tig><term>fever</term></tig></langSet>
  <langSet xml:lang="en"><tig><term>py<hi>rex</hi>ia</term></tig></langSet>
</termEntry>
<termEntry id="C2"><langSet xml:lang="en"><tig><term>cough</term></tig></langSet></termEntry>
</body></text></martif>
"""
TBX3 = """<tbx style="dct" xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="urn:m"><text><body>
<conceptEntry id="C1">
  <langSec xml:lang="en"><descripGrp><m:definition>Raised temperature.</m:definition></descripGrp>
    <termSec><term>pyrexia</term></termSec>
    <termSec><term>fever</term><m:administrativeStatus>preferredTerm-admn-sts</m:administrativeStatus></termSec>
  </langSec>
  <langSec xml:lang="fra"><termSec><term>fièvre</term></termSec></langSec>
</conceptEntry>
<conceptEntry id="C2"><langSec xml:lang="en"><termSec><term>cough</term></termSec></langSec></conceptEntry>
</body></text></tbx>
"""
MULTITERM = """<?xml version='1.0' encoding='UTF-16' ?><mtf><conceptGrp><concept>C1</concept>
<languageGrp><language type="English" lang="EN-GB"/><termGrp><term>fever</term>
<descripGrp><descrip type="Definition">Raised temperature.</descrip></descripGrp></termGrp>
<termGrp><term>pyrexia</term></termGrp></languageGrp>
<languageGrp><language type="Français"/><termGrp><term>fièvre</term></termGrp></languageGrp></conceptGrp>
<conceptGrp><concept>C2</concept>
<languageGrp><language lang="EN-GB"/><termGrp><term>cough</term></termGrp></languageGrp></conceptGrp></mtf>
"""
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
TURTLE = f"""# A thesaurus
{SKOS}<urn:x:all> a skos:ConceptScheme; skos:prefLabel "Symptoms"@en .
<urn:x:9> skos:altLabel "pyrexia"@en; skos:notation "C1"; skos:definition "Raised temperature."@en .
<C2> skos:prefLabel "cough"@en .
<urn:x:9> skos:prefLabel "fever"@en, "fièvre"@fr; skos:hiddenLabel "feaver"@en .
"""
RDF_XML = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF SYSTEM "absent.dtd">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
<Concept rdf:about="C1" xml:lang="en"><prefLabel>fever</prefLabel><altLabel>pyrexia</altLabel>
  <prefLabel xml:lang="fr_FR">fièvre</prefLabel><definition>Raised temperature.</definition></Concept>
<Concept rdf:about="C2"><prefLabel xml:lang="en">cough</prefLabel></Concept>
</rdf:RDF>
"""
JSONL = """{"id": "C1", "terms": [{"language": "en", "text": "fever", "status": "preferred"}, \
{"language": "en", "text": "pyrexia", "status": "admitted"}, {"language": "fr", "text": "fièvre"}], \
"definitions": {"en": "Raised temperature."}}

{"id": "C2", "terms": [{"language": "en", "text": "cough"}]}
"""
OBO = r"""format-version: 1.2

[Term]
id: X:1 ! a comment
name: fièvre {source="x"}
def: "A \"raised\"\ntemperature." [PMID:1]
synonym: "pyrexie" EXACT layperson []
synonym: "chaleur" BROAD []
xref: Wikipedia:not well formed

[Typedef]
id: part_of
name: part of

[Term]
id: X:2
name: 2-{[amino]methyl}phenol
is_obsolete: true
"""
PO = r"""# A glossary
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Language: fr_FR\n"

msgid "fever"
msgstr "fiè"
"vre"

#, fuzzy
msgctxt "noun"
msgid "5\" needle"
msgid_plural "5\" needles"
msgstr[0] "aiguille"
msgstr[1] "aiguilles"

msgid "cough"
msgstr ""

#~ msgid "ague"
#~ msgstr "frisson"
"""


def rrf(cui, language, text, preferred=True, suppress="N"):
    return f"{cui}|{language}|P|L1|PF|S1|{'Y' if preferred else 'N'}|A1||||MSH|MH|D1|{text}|0|{suppress}||\n"


RRF = "".join(
    [
        rrf("C1", "ENG", "fever", preferred=False),
        rrf("C1", "ENG", "pyrexia", preferred=False),
        rrf("C1", "ENG", "fever"),
        rrf("C1", "ENG", "Fever NOS", suppress="O"),
        rrf("C1", "ENG", "long " * 200, preferred=False),
        rrf("C1", "FRE", "fièvre"),
        rrf("C1", "GER", "Fieber"),
        rrf("C2", "ENG", "cough"),
    ]
)
BILINGUAL = {
    "tbx 2": TBX2,
    "tbx 3": TBX3,
    "multiterm": MULTITERM,
    "skos turtle": TURTLE,
    "skos xml": RDF_XML,
    "jsonl": JSONL,
    "rrf": RRF,
}
FILES = BILINGUAL | {"obo": OBO, "po": PO}


def tbx(*entries):
    return f"<martif><text><body>{''.join(entries)}</body></text></martif>"


def concepts(*tagged):
    """JSON Lines from texts such as "en:fever fr:fièvre"."""
    terms = ([dict(zip(("language", "text"), t.split(":"), strict=True)) for t in c.split()] for c in tagged)
    return "".join(json.dumps({"terms": each}) + "\n" for each in terms)


@pytest.fixture
def entries_of(open_file):
    return lambda *arguments, **options: list(open_file(*arguments, **options).entries())


@pytest.mark.parametrize("kind", BILINGUAL)
def test_ids_synonyms_definitions_and_untranslated_entries_are_kept(open_file, kind):
    reading = open_file(BILINGUAL[kind], "en fr")
    assert reading.layout.format == kind.split()[0]
    assert reading.layout.rows == [["C1", "fever | pyrexia", "fièvre"], ["C2", "cough", ""]]
    fever, _ = reading.entries()
    assert [term.status for term in fever.terms_in("en")] == ["preferred", "admitted"]
    assert fever.definitions == ({} if kind == "rrf" else {"en": "Raised temperature."})


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encoding_and_line_ends_make_no_difference(entries_of, kind, encoding):
    saved = FILES[kind].replace("\n", "\r\n").encode(encoding)
    assert entries_of(saved, "en fr") == entries_of(FILES[kind], "en fr")


@pytest.mark.parametrize(
    ("encoding", "language", "term"), [("Shift_JIS", "ja", "発熱"), ("KOI8-R", "ru", "жар")]
)
def test_a_declared_encoding_is_used(terms_of, encoding, language, term):
    entry = f'<termEntry><langSet xml:lang="{language}"><tig><term>{term}</term></tig></langSet></termEntry>'
    content = f'<?xml version="1.0" encoding="{encoding}"?>{tbx(entry)}'
    assert terms_of(content.encode(encoding), language) == [term]
    assert terms_of(content.encode(), language) == [term]


@pytest.mark.parametrize("value", ["deprecatedTerm-admn-sts", "supersededTerm-admn-sts", "Forbidden"])
def test_a_banned_tbx_term_and_a_generated_id(entries_of, value):
    banned = f'<tig><term>ague</term><termNote type="administrativeStatus">{value}</termNote></tig>'
    section = f'<langSet xml:lang="en">{banned}<tig><term>fever</term></tig></langSet>'
    [entry] = entries_of(tbx(f'<termEntry id="tl-12">{section}</termEntry>'))
    assert entry.id is None
    assert [(t.text, t.status) for t in entry.terms] == [("ague", "deprecated"), ("fever", "preferred")]


def test_skos_ids_and_deprecation(entries_of):
    entries = entries_of(
        f'{SKOS}<urn:x:1> skos:prefLabel "ague"; <http://www.w3.org/2002/07/owl#deprecated> true .\n'
        '<urn:termloom:7> skos:prefLabel "fever" . [] skos:prefLabel "cough" .'
    )
    assert [(entry.id, entry.terms[0].status) for entry in entries] == [
        ("urn:x:1", "deprecated"),
        (None, "preferred"),
        (None, "preferred"),
    ]


def test_obo(entries_of):
    fever, phenol = entries_of(OBO, "fr")
    assert (fever.id, [term.text for term in fever.terms]) == ("X:1", ["fièvre", "pyrexie"])
    assert fever.definitions == {"fr": 'A "raised" temperature.'}
    assert [(term.text, term.status) for term in phenol.terms] == [("2-{[amino]methyl}phenol", "deprecated")]


def test_po(entries_of, terms_of):
    assert terms_of(PO, "en fr") == [("fever", "fièvre"), ('5" needle', "aiguille"), ("cough", "")]
    entries = entries_of(PO, "en fr")
    assert [term.text for entry in entries for term in entry.terms if term.draft] == ["aiguille"]
    assert [(entry.id, entry.location) for entry in entries] == [(None, f"line {n}") for n in (7, 11, 18)]


def test_a_long_po_file_whose_contexts_are_ids(entries_of):
    content = "".join(f'#, fuzzy\nmsgctxt "X{n}"\nmsgid "a{n}"\nmsgstr "b{n}"\n\n' for n in range(1100))
    entries = entries_of(content, "en fr")
    assert [entry.id for entry in entries] == [f"X{n}" for n in range(1100)]
    assert all(entry.terms_in("fr")[0].draft for entry in entries)
    with pytest.raises(FormatError, match="Line 5501 is not valid PO"):
        entries_of(content + "stray\n", "en fr")


@pytest.mark.parametrize(
    ("content", "languages", "side", "first"),
    [
        (PO, "fr en", None, ("fièvre", "fever")),
        (PO, "fr", None, "fièvre"),
        (PO, "en", "source", "fever"),
        ('msgid "fever"\nmsgstr "fièvre"', "en fr", None, ("fever", "fièvre")),
        ('msgid "fever"\nmsgstr "fièvre"', "en", None, "fever"),
        ('msgid "fever"\nmsgstr "fièvre"', "fr", "target", "fièvre"),
        (OBO, "fr", "target", "fièvre"),
        (OBO, "fr en", None, ("fièvre", "")),
        (f'{SKOS}<a> skos:prefLabel "fever"@en, "Fever" .', "en fr", None, ("fever", "")),
    ],
)
def test_unnamed_languages(terms_of, content, languages, side, first):
    assert terms_of(content, languages, side=side)[0] == first


def test_an_exact_region_wins(terms_of):
    content = concepts("pt-PT:cancro pt_BR:câncer", "pt-PT:sida", "por:febre")
    assert terms_of(content, "pt-BR") == ["câncer", "", "febre"]
    assert terms_of(content, "pt") == ["cancro", "sida", "febre"]
    assert terms_of(concepts("pt-PT:sida"), "pt-BR pt-PT") == [("", "sida")]


def test_another_region_is_taken_with_a_warning(open_file):
    layout = open_file(concepts("pt-PT:sida"), "pt-BR").layout
    assert layout.rows == [["", "sida"]]
    assert "pt-PT are taken instead" in layout.warnings[0]


def test_with_no_language_asked_all_are_kept(entries_of):
    assert {term.language for term in entries_of(RRF, "")[0].terms} == {"en", "fr", "de"}


def test_a_missing_language_is_named_with_those_found(open_file):
    reading = open_file(RRF, "ja")
    assert sorted(reading.layout.languages) == ["de", "en", "fr"]
    with pytest.raises(FormatError, match=r"no terms in ja\. It has terms in: de, en, fr"):
        list(reading.entries())
    assert "no terms in ja" in open_file(TBX2, "en ja").layout.warnings[0]


def test_a_file_with_a_bad_last_line_has_a_preview_and_no_entries(open_file):
    reading = open_file("".join(rrf(f"C{n}", "ENG", "fever") for n in range(1100)) + "broken\n")
    assert reading.layout.rows[0] == ["C0", "fever"]
    with pytest.raises(FormatError, match="Line 1101 has 0 fields"):
        reading.entries()


def test_xml_is_not_held_in_memory(open_file):
    section = '<langSet xml:lang="en"><tig><term>fever</term></tig></langSet>'
    entry = f"<termEntry>{section}<note>x</note>{' ' * 10_000}</termEntry>"
    content = tbx(entry * 600).encode()
    assert open_file(tbx(entry)).layout.rows
    tracemalloc.start()
    count = sum(1 for _ in open_file(content).entries())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 600
    assert peak < 4_000_000


@settings(max_examples=120, database=None, deadline=None, derandomize=True)
@given(
    st.sampled_from(list(FILES)),
    st.integers(0, 900),
    st.integers(0, 30),
    st.text('<>"&|\\\n@[{:é\0', max_size=3),
)
def test_a_damaged_file_is_read_or_refused(open_file, kind, place, cut, stray):
    content = FILES[kind][:place] + stray + FILES[kind][place + cut :]
    try:
        entries = list(open_file(content, "en fr", format=kind.split()[0], encoding="utf-8").entries())
    except FormatError as error:
        assert str(error).endswith(".")
    else:
        assert {term.language for entry in entries for term in entry.terms} in ({"en"}, {"fr"}, {"en", "fr"})

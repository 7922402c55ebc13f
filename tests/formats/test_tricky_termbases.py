"""Termbases, ontologies and encodings that could put a false pair into the dictionary."""

import pytest

from termloom.formats import ChoiceNeeded, FormatError, spool

RDF = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix : <urn:x:> .
"""


def tbx(*entries):
    return f"<martif><text><body>{''.join(entries)}</body></text></martif>"


def entry(start="", flags="", **terms):
    sections = (
        f'<langSet xml:lang="{tag}">{"".join(f"<tig>{each}</tig>" for each in groups)}</langSet>'
        for tag, groups in terms.items()
    )
    return f'<termEntry weblate-flags="{flags}">{start}{"".join(sections)}</termEntry>'


def term(text, **notes):
    return f"<term>{text}</term>" + "".join(f'<termNote type="{k}">{v}</termNote>' for k, v in notes.items())


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ({"forbidden": "true", "preferred": "false"}, "Geschenk, !Gift"),
        ({"forbidden": "false", "preferred": "true"}, "Gift, Geschenk"),
        ({"status": "New"}, "Geschenk, ?Gift"),
        ({"processStatus": "provisionallyProcessed"}, "Geschenk, ?Gift"),
        ({"processStatus": "finalized", "usageStatus": "Not recommended"}, "Geschenk, !Gift"),
        ({"normativeAuthorization": "supersededTerm"}, "Geschenk, !Gift"),
        ({"Bewertung": "veraltet"}, "Geschenk, !Gift"),
        ({"termType": "fullForm", "usageNote": "In a new sense."}, "Gift, Geschenk"),
    ],
)
def test_the_marks_of_a_term(summary, notes, expected):
    content = tbx(entry(en=[term("gift")], de=[term("Gift", **notes), term("Geschenk")]))
    assert summary(content, "en de") == f"gift = {expected}"


def test_the_marks_of_an_entry(summary):
    pair = {"en": [term("gift")], "de": [term("Gift")]}
    assert summary(tbx(entry(flags="terminology, forbidden", **pair)), "en de") == "gift = !Gift"
    working = '<admin type="elementWorkingStatus">workingElement</admin>'
    assert summary(tbx(entry(working, **pair)), "en de") == "?gift = ?Gift"


def test_an_unknown_status_is_asked_about(summary):
    group = '<termGrp><term>{}</term><descripGrp><descrip type="Status">{}</descrip></descripGrp></termGrp>'
    terms = group.format("Libelle", "Stufe 3") + group.format("Wasserwaage", "bevorzugt")
    content = f'<mtf><conceptGrp><languageGrp><language lang="DE"/>{terms}</languageGrp></conceptGrp></mtf>'
    with pytest.raises(ChoiceNeeded, match="statuses=Stufe 3=deprecated"):
        summary(content, "de")
    assert summary(content, "de", statuses=["stufe 3=deprecated"]) == "Wasserwaage, !Libelle"
    with pytest.raises(FormatError, match="WORD=MEANING"):
        summary(content, "de", statuses=["bad"])


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("zh-Hans", "软件; "),
        ("zh", "软件; "),
        ("zh-Hant", "軟體; 網路"),
        ("zh-HK", "軟體; 網路"),
        ("sr-Latn", "softver; "),
        ("sr-Cyrl", "софтвер; мрежа"),
        ("nb", "programvare; "),
        ("no", "programvare; "),
    ],
)
def test_scripts_count(summary, wanted, expected):
    first = {"zh-TW": "軟體", "zh-CN": "软件", "sr": "софтвер", "sr-Latn": "softver", "no": "programvare"}
    second = {"zh-TW": "網路", "sr": "мрежа", "nn": "nettverk"}
    entries = (entry(**{tag: [term(text)] for tag, text in each.items()}) for each in (first, second))
    assert summary(tbx(*entries), wanted) == expected


def test_the_languages_of_the_whole_file_count(summary):
    entries = [entry(**{"pt-PT": [term("sida")]})] * 1500 + [entry(**{"pt-BR": [term("aids")]})]
    assert summary(tbx(*entries), "pt-BR").strip("; ") == "aids"


def test_a_control_character_costs_only_its_entry(summary):
    texts = ["a&#x1;b", "c\x02d", "soft&#11;break", "fever"]
    assert summary(tbx(*(entry(en=[term(text)]) for text in texts)), "en") == "; ; soft break; fever"


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (
            ':a skos:notation "1"; skos:prefLabel "wheat"@en .'
            ':b skos:notation "1"; skos:prefLabel "goat"@en .'
            ':c skos:notation "2"; skos:prefLabel "rye"@en .',
            "urn:x:a: wheat =; urn:x:b: goat =; 2: rye =",
        ),
        (
            ':a xl:prefLabel :l, [ xl:literalForm "blé"@fr ]; xl:altLabel :m . :l xl:literalForm "wheat"@en .'
            ':m a xl:Label; xl:literalForm "bled"@fr; owl:deprecated true .',
            "urn:x:a: wheat = blé, !bled",
        ),
        (
            ':o a owl:Ontology; rdfs:label "Crops"@en . :p a owl:ObjectProperty; rdfs:label "part of"@en .'
            ':a a owl:Class; rdfs:label "wheat"@en, "blé"@fr; skos:altLabel "froment"@fr .'
            ':me rdfs:label "Ann" .',
            "urn:x:a: wheat = blé, froment",
        ),
    ],
    ids=["a notation in two schemes", "SKOS-XL", "OWL"],
)
def test_rdf(summary, statements, expected):
    assert summary(RDF + statements, "en fr") == expected


def test_an_ontology_may_abbreviate_addresses(summary):
    content = (
        '<!DOCTYPE rdf:RDF [<!ENTITY x "http://example.org/">]><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/'
        '22-rdf-syntax-ns#" xmlns="http://www.w3.org/2000/01/rdf-schema#"><Class rdf:about="&x;a">'
        "<label>wheat</label></Class></rdf:RDF>"
    )
    assert summary(content, "en") == "http://example.org/a: wheat"


def test_snomed_descriptions(summary):
    rows = [
        "id effectiveTime active moduleId conceptId languageCode typeId term caseSignificanceId".replace(
            " ", "|"
        ),
        "1|20020131|1|m|7|en|900000000000013009|Pyrexia|c",
        "2|20200131|0|m|7|en|900000000000013009|Ague|c",
        '4|20020131|1|m|8|en|900000000000013009|"Q" wave|c',
        "2|20020131|1|m|7|en|900000000000013009|Ague|c",
        "3|20020131|1|m|7|en|900000000000003001|Fever (finding)|c",
    ]
    assert summary("\r\n".join(rows).replace("|", "\t"), "en") == '7: Fever, Pyrexia, !Ague; 8: "Q" wave'


@pytest.mark.parametrize("trailer", [" !renamed", "! renamed", " {source=x}", ' {a="b!c", d="e"} ! renamed'])
def test_obo_trailers(summary, trailer):
    content = f"[Term]\nid: X:1{trailer}\nname: fever{trailer}\nis_obsolete: true{trailer}\n"
    assert summary(content, "en") == "X:1: !fever"


@pytest.mark.parametrize("content", ['<rss version="2.0">\n<channel/>', "<glossary>\n<entry>a</entry>"])
def test_other_xml_is_no_list_of_terms(summary, content):
    with pytest.raises(FormatError, match="is XML"):
        summary(content, "en")


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("tr", "cp1254", "basınç"),
        ("cs", "cp1250", "přetlak"),
        ("ru", "cp1251", "давление"),
        ("el", "cp1253", "πίεση"),
        ("lt", "cp1257", "slėgis"),
        ("he", "cp1255", "לחץ"),
        ("zh", "gbk", "压力"),
        ("zh-TW", "big5", "壓力"),
        ("ko", "cp949", "압력"),
    ],
)
def test_excels_code_page_for_the_language_is_read(summary, language, encoding, text):
    content = f"source;target\npressure;{text}\n".encode(encoding)
    assert summary(content, f"en {language}") == f"pressure = {text}"


@pytest.mark.parametrize(
    ("languages", "encoding", "text"),
    [
        ("en ru", "koi8-r", "давление"),
        ("en pl", "iso8859-2", "gorączka"),
        ("en fr", "mac-roman", "céphalée"),
        ("en fr", "cp850", "céphalée"),
        ("en fr", "cp1251", "давление"),
        ("en ja", "euc-jp", "発熱とめまい"),
        ("fr cs", "cp1250", "přetlak"),
    ],
)
def test_any_other_encoding_is_asked_for(summary, languages, encoding, text):
    content = f"source;target\nx;{text}\n".encode(encoding)
    with pytest.raises(ChoiceNeeded, match="choose its encoding"):
        summary(content, languages)
    assert summary(content, languages, encoding=encoding) == f"x = {text}"


def test_two_encodings_in_one_file_are_refused(summary):
    with pytest.raises(ChoiceNeeded, match="choose its encoding"):
        summary("fièvre\n".encode() + "céphalée\n".encode("cp1252"), "fr")


def test_a_file_too_long_for_memory_reads_the_same(summary, monkeypatch):
    content = "en,de\n" + "".join(f"term {n},Wort {n}\n" for n in range(4500))
    expected = summary(content, "en de")
    monkeypatch.setattr(spool, "MAX_IN_MEMORY", 2000)
    assert summary(content, "en de") == expected
    assert expected.count("=") == 4500

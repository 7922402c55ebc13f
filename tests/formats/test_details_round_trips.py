"""Fields, forbidden terms, marks, parents and languages come out of an export as they went in."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from termloom import projects
from termloom.errors import InvalidInput
from termloom.exports import exporting
from termloom.formats import ReadOptions, read
from termloom.formats import fields as names
from termloom.formats.fields import Field
from termloom.formats.writers import (
    DICTIONARY_FORMATS,
    FORMATS,
    Dictionary,
    ExportedConcept,
    ExportedTarget,
    Omissions,
)
from termloom.imports import taking_back
from tests.formats.test_round_trips import concepts, language_codes, quick, texts

TERMBASES = ["tbx", "tbx3", "skos", "jsonl"]


def fields(**given):
    return [{"name": name.replace("_", " "), "text": text} for name, text in given.items()]


def term(language, text, status=None, **its_fields):
    shown = {"language": language, "text": text} | ({"status": status} if status else {})
    return shown | ({"fields": fields(**its_fields)} if its_fields else {})


DISEASE = {
    "id": None,
    "terms": [term("en", "disease; any", "preferred"), term("fr", "maladie", "preferred")],
    "definitions": {},
}
STROKE = {
    "id": "C1",
    "terms": [
        term(
            "en", "stroke", "preferred", part_of_speech="noun", context="A <mild> one.", context_source="BMJ"
        ),
        term("fr", "AVC", "preferred", gender="masculine", term_type="sigle"),
        term("fr", "ictus", "admitted", register="rare|old"),
    ],
    "definitions": {"en": "Death of brain cells."},
    "forbidden": [term("en", "apoplexy"), term("fr", "attaque; cérébrale"), term("fr", "non")],
    "fields": fields(subject_field="neurology", note="[sic] Check.", Priority="1", cross_reference="C2"),
    "language_fields": {"en": fields(definition_source="WHO"), "fr": fields(note="Not in Québec.")},
    "parents": ["disease; any", "X:9"],
}
NIHSS = {
    "id": "C2",
    "terms": [term("en", "NIHSS", "preferred"), term("fr", "NIHSS", "preferred")],
    "definitions": {},
    "fields": fields(
        created_by="editor", created_on="2020-01-31", link="The scale <https://example.org/a?b&c>"
    ),
    "parents": ["C1"],
    "do_not_translate": True,
}


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


def content_of(shop, name, **scope):
    export = exporting.export(shop.session, shop.project, name, exporting.Scope(**scope))
    return b"".join(export.content), {each.what: each.number for each in export.omissions}


def started_from(shop, name, content, languages=("en", "fr")):
    shop.project = projects.create(shop.session, f"{name}-{languages[1]}", languages)
    shop.load("seed", content, f"terms{FORMATS[name].suffix}")
    return concepts(shop, shop.project)


@pytest.fixture
def termbase(shop):
    shop.load("seed", lines(DISEASE, STROKE, NIHSS), "terms.jsonl")
    return shop


@pytest.mark.parametrize("name", [*TERMBASES, "tsv", "csv", "xlsx"])
def test_a_termbase_comes_back_whole(termbase, name):
    content, left_out = content_of(termbase, name)
    assert (started_from(termbase, name, content), left_out) == ([DISEASE, STROKE, NIHSS], {})


@pytest.mark.parametrize(("name", "fields"), [("deepl", 15), ("babelon", 15), ("omegat", 14), ("tmx", 2)])
def test_a_list_of_pairs_counts_what_it_leaves_out(termbase, name, fields):
    content, left_out = content_of(termbase, name)
    expected = {"Fields": fields, "Forbidden terms": 3, "Links to parents": 3, "“Do not translate” marks": 1}
    assert expected.items() <= left_out.items()
    assert b"attaque" not in content


def test_tmx_has_a_unit_for_each_pair_and_reads_back(termbase):
    content, _ = content_of(termbase, "tmx")
    units = ElementTree.fromstring(content).findall("body/tu")
    assert [[seg.text for seg in unit.iter("seg")] for unit in units[1:3]] == [
        ["stroke", "AVC"],
        ["stroke", "ictus"],
    ]
    _, stroke, _ = started_from(termbase, "tmx", content)
    assert stroke == {key: STROKE[key] for key in ("id", "terms", "definitions", "fields")}


def test_tbx_basic_has_its_fields_by_name_and_all_others_in_notes(termbase):
    entry = ElementTree.fromstring(content_of(termbase, "tbx3")[0]).findall(".//{*}conceptEntry")[1]
    assert {each.get("type") for each in entry.iter()} == {
        None, "subjectField", "crossReference", "definition", "source", "administrativeStatus",
        "partOfSpeech", "context", "grammaticalGender",
    }  # fmt: skip
    assert "[term type] sigle" in [note.text for note in entry.iterfind(".//{*}note")]
    banned = [each for each in entry.iterfind(".//{*}termSec") if "deprecated" in each[1].text]
    assert [each[0].text for each in banned] == ["apoplexy", "attaque; cérébrale", "non"]


def test_skos_links_concepts_by_their_iris(termbase):
    quads = list(parse(content_of(termbase, "skos")[0], RdfFormat.TURTLE))
    subject = {
        quad.object.value: quad.subject for quad in quads if quad.predicate.value.endswith("#notation")
    }
    broader = [(quad.subject, quad.object) for quad in quads if quad.predicate.value.endswith("#broader")]
    narrower = [(quad.object, quad.subject) for quad in quads if quad.predicate.value.endswith("#narrower")]
    assert (subject["C2"], subject["C1"]) in set(broader) & set(narrower)


def test_open_terms_are_counted_alike_with_and_without_the_export(shop):
    shop.load("seed", "en,fr,Do not use,Note\nfever,fièvre,,a\ngout,,goût,\nflu,,,b\nrash,,,\n")
    taking_back.take_back(shop.session, shop.project, shop.load("source", "term,Note\nacne,c\nrash,d\n"))
    counted = exporting.omissions(shop.session, shop.project, DICTIONARY_FORMATS)
    for name, number in {"tbx": 1, "tsv": 2, "deepl": 2, "babelon": None}.items():
        left_out = {each.what: each.number for each in counted[name]}
        assert left_out == content_of(shop, name)[1]
        assert left_out.get("Open terms with fields or links") == number


def test_an_open_term_is_listed_on_request_or_for_its_forbidden_translation(shop):
    gout = {"id": "G", "terms": [term("en", "gout", "preferred")], "definitions": {}}
    flu = gout | {"id": "F", "terms": [term("en", "flu", "preferred")], "parents": ["G"]}
    gout["forbidden"] = [term("fr", "goût")]
    shop.load("seed", lines(gout, flu), "terms.jsonl")
    assert concepts(shop, shop.project) == [gout]
    assert content_of(shop, "tbx")[1] == {"Open terms with fields or links": 1}
    assert shop.exported() == []
    for name, (content, _) in {
        n: content_of(shop, n, with_open_terms=True) for n in ("tsv", "tbx", "skos")
    }.items():
        started_from(shop, name, content)
        found = map(json.loads, content_of(shop, "jsonl", with_open_terms=True)[0].splitlines())
        assert sorted(found, key=lambda each: each["id"]) == [flu, gout]
    with pytest.raises(InvalidInput, match="no place for open terms"):
        content_of(shop, "deepl", with_open_terms=True)


@pytest.mark.parametrize("name", [*TERMBASES, "tsv", "xlsx"])
def test_one_file_holds_all_languages(termbase, name):
    spanish = termbase.add_language("es")
    ictus = {"id": "C1", "terms": [term("en", "stroke"), term("es", "ictus", gender="masculine")]}
    gout = {"id": "C3", "terms": [term("en", "gout"), term("es", "gota"), term("es", "podagra")]}
    spanish.load("seed", lines(ictus | {"forbidden": [term("es", "golpe")]}, gout), "es.jsonl")
    expected = {each.project.languages: concepts(each, each.project) for each in (termbase, spanish)}
    content, left_out = content_of(termbase, name, siblings=(spanish.project,))
    if name not in TERMBASES:
        assert left_out == {"Fields of further translations": 1}
        del expected["en", "fr"][1]["terms"][2]["fields"]
    assert {languages: started_from(termbase, name, content, languages) for languages in expected} == expected


def test_a_table_of_several_languages_reads_back_in_every_language(open_file):
    for code in sorted(set(language_codes()) - {"fr", "qid"}):
        other = ExportedConcept(
            "", None, "a", translations=[ExportedTarget("c", "d")], forbidden_targets=[ExportedTarget("e")]
        )
        records = [ExportedConcept("tl-1", "X:1", "a", translations=[ExportedTarget("b")], others=[other])]
        dictionary = Dictionary("med", "med", ("en", "fr"), records, (code,))
        [entry] = open_file(b"".join(FORMATS["tsv"].file(dictionary, Omissions())), f"en {code}").entries()
        found = entry.id, [each.text for each in entry.terms], entry.definitions
        assert found == ("X:1", ["a", "c", "e"], {code: "d"}), code


field_names = st.sampled_from(
    [*names.CONCEPT_NAMES, *names.TERM_NAMES, *names.BOOKKEEPING_NAMES, "a] b", 'x="<y>"']
)
some_fields = st.lists(st.builds(Field, field_names, texts), max_size=4, unique=True).map(tuple)


@pytest.mark.parametrize("name", [*TERMBASES, "tsv"])
@quick
@given(of_concept=some_fields, of_language=some_fields, of_term=some_fields)
def test_any_field_reads_back_at_its_level(tmp_path_factory, name, of_concept, of_language, of_term):
    translations = [ExportedTarget("b", fields=of_term)]
    record = ExportedConcept(
        "tl-1", "X:1", "a", translations=translations, fields=of_concept, source_fields=of_language
    )
    path = tmp_path_factory.getbasetemp() / f"fields{FORMATS[name].suffix}"
    path.write_bytes(
        b"".join(FORMATS[name].file(Dictionary("med", "med", ("en", "fr"), [record]), Omissions()))
    )
    [entry] = read(path, ReadOptions(languages=("en", "fr"))).entries()
    found = entry.fields, entry.language_fields.get("en", ()), entry.terms[1].fields
    assert list(map(set, found)) == list(map(set, (of_concept, of_language, of_term)))

"""What is exported reads back the same, as far as its format can hold it."""

import json
from dataclasses import replace
from functools import cache
from itertools import product
from string import ascii_lowercase

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from termloom import projects
from termloom.exports import exporting
from termloom.formats import ReadOptions, clean, read
from termloom.formats.languages import find_language
from termloom.formats.placeholders import is_sign
from termloom.formats.table import headings, spreadsheet, workbook
from termloom.formats.writers import FORMATS, Dictionary, ExportedConcept, ExportedTarget, Omissions

AWKWARD = [
    "=1+1", "+ sign", "-ase", "@home", "'=guarded", "''-", "'", '5" needle', '"Morning glory" anomaly',
    '"quoted"', '"', '""', "1,25-dihydroxyvitamin D", "a;b", "a|b", "a\\|b", "\\", "NA", "null", "007", "5.0",
    "1e5", "2026-01-05", "TRUE", "#", "<b>&amp;</b>", "]]>", "<r><t>x</t></r>", "_x0041_", "{=A1}", "source",
    "sep=,", "œdème", "発熱", "حمّى", "𠮷",
]  # fmt: skip
IDS = ["HP:0000001", "1", "http://example.org/a#b", "http://example.org/a/../b", "urn:x:é", "urn://a:b:c"]

characters = st.characters(exclude_categories=["Cc", "Cs", "Cn"])
texts = st.one_of(
    st.sampled_from(AWKWARD), st.text("\"'\\|,;=-#<&a ", max_size=5), st.text(characters, max_size=12)
)
# In any but Termloom's own tables and JSON Lines, a dash or a question mark alone is an empty cell.
texts = texts.map(clean).filter(lambda text: text and not is_sign(text))
terms = st.lists(texts, min_size=1, max_size=3, unique=True)


def record(own_id, sources, targets, definition=None, target_definition=None):
    translations = [ExportedTarget(text, target_definition) for text in targets]
    return ExportedConcept("", own_id, sources[0], sources[1:], definition, translations)


dictionaries = st.lists(
    st.builds(record, st.none() | st.sampled_from(IDS) | texts, terms, terms, *[st.none() | texts] * 2),
    min_size=1,
    max_size=4,
    unique_by=(lambda each: each.id or object(), lambda each: each.source),
)
EVERY_AWKWARD_TEXT = [record(text, [text, f"{text}!"], [text, f"{text}?"], text, text) for text in AWKWARD]
EVERY_AWKWARD_TEXT += [record(each, [each], ["x"]) for each in IDS]

quick = settings(derandomize=True, database=None, deadline=None, max_examples=20)


def numbered(records):
    return [replace(each, key=f"tl-{number}") for number, each in enumerate(records)]


@pytest.fixture(scope="module")
def read_back(tmp_path_factory):
    """Write a file, and read it with no hint but its name: id, sources, targets and definitions by entry."""
    folder = tmp_path_factory.mktemp("round-trips")

    def read_back(name, records):
        path = folder / f"med{FORMATS[name].suffix}"
        dictionary = Dictionary("med", 'R&D "<terms>"', ("en", "fr"), numbered(records))
        path.write_bytes(b"".join(FORMATS[name].file(dictionary, Omissions())))
        return [
            (
                entry.id,
                *([term.text for term in entry.terms_in(language)] for language in ("en", "fr")),
                *map(entry.definitions.get, ("en", "fr")),
            )
            for entry in read(path, ReadOptions(languages=("en", "fr"))).entries()
        ]

    return read_back


@pytest.mark.parametrize("name", ["tbx", "tbx3", "skos", "jsonl"])
@quick
@given(records=dictionaries)
@example(records=EVERY_AWKWARD_TEXT)
def test_a_termbase_holds_whole_concepts(read_back, name, records):
    assert read_back(name, records) == [
        (each.id, each.sources, each.targets, each.definition, each.target_definition) for each in records
    ]


def rows_of(records):
    return [
        (each.id, each.sources, [target], each.definition, None)
        for each in records
        for target in each.targets
    ]


@pytest.mark.parametrize("name", ["tsv", "csv"])
@quick
@given(records=dictionaries)
@example(records=EVERY_AWKWARD_TEXT)
def test_a_table_holds_all_but_target_definitions(read_back, name, records):
    assert read_back(name, records) == rows_of(records)


# Each workbook is read by a new process, so there are few of them, and they are long.
@settings(quick, max_examples=2)
@given(parts=st.lists(dictionaries, min_size=5, max_size=5))
def test_a_workbook_holds_what_a_table_does(read_back, parts):
    records = [each for part in (*parts, EVERY_AWKWARD_TEXT) for each in part]
    assert read_back("xlsx", records) == rows_of(records)


@quick
@given(records=dictionaries)
@example(records=EVERY_AWKWARD_TEXT)
def test_babelon_and_its_template_hold_all_translations_between_them(read_back, records):
    records = numbered([*records, record("X:1", ["open"], [], "to do"), record("X:2", ["a"], ["b", "c"])])
    assert read_back("babelon", records) == [
        (r.id or r.key, [r.source], r.targets[:1], r.definition, r.definition and r.target_definition)
        for r in records
    ]
    assert read_back("babelon-synonyms", records) == [
        (each.id or each.key, [], [target], None, None) for each in records for target in each.targets[1:]
    ]


@quick
@given(records=dictionaries)
@example(records=EVERY_AWKWARD_TEXT)
def test_an_omegat_glossary_holds_the_pairs(read_back, records):
    records = [*records, record(None, ["fever"], ["fièvre"])]
    assert [(sources, targets) for _, sources, targets, _, _ in read_back("omegat", records)] == [
        ([each.source], [target]) for each in records for target in each.targets if each.source[0] != "#"
    ]


def concepts(shop, project):
    lines = b"".join(exporting.export(shop.session, project, "jsonl").content).splitlines()
    return [json.loads(line) for line in lines]


def as_json(own_id, sources, targets, definition):
    terms = [{"language": "en", "text": text} for text in sources]
    terms += [{"language": "fr", "text": text} for text in targets]
    return json.dumps({"id": own_id, "terms": terms, "definitions": {"en": definition}})


def test_an_export_starts_a_project_with_the_same_dictionary(shop):
    lines = [as_json(each.id, each.sources, each.targets, each.source) for each in EVERY_AWKWARD_TEXT]
    lines += [
        as_json("C1", ["cold"], ["froid"], ""),
        as_json("C2", ["cold"], ["rhume", "coryza"], "An infection."),
        as_json(None, ["chill"], ["froid"], ""),
    ]
    shop.load("seed", "\n".join(lines), "terms.jsonl")
    shop.decide("C2", "prefer", "coryza")
    original, expected = shop.project, concepts(shop, shop.project)
    assert len(expected) == len(lines)

    for name in "tsv", "csv", "xlsx", "tbx", "tbx3", "skos", "jsonl":
        export = exporting.export(shop.session, original, name)
        content = b"".join(export.content)
        shop.project = projects.create(shop.session, name, original.languages)
        shop.load("seed", content, export.file_name)
        assert (concepts(shop, shop.project), list(export.omissions)) == (expected, []), name


def language_codes():
    """Every code of two letters, and those of three that are also a word of some heading."""
    two = map("".join, product(ascii_lowercase, repeat=2))
    three = [word for word in (*headings._KINDS, *headings._SIDES, "yes") if len(word) == 3]
    return sorted(
        {tag for code in (*two, *three, "zh-Hant", "sr-Latn") if (tag := find_language(code))} - {"en"}
    )


@pytest.mark.parametrize("name", ["tsv", "csv", "xlsx"])
def test_a_table_reads_back_in_every_language(open_file, monkeypatch, name):
    records = numbered([record("one", ["a1"], ["b1", "-"]), record("two", ["a2", "a3"], ["n/a"])])
    content = b"".join(FORMATS[name].file(Dictionary("med", "med", ("en", "fr"), records), Omissions()))
    # The file is the same whatever the languages, so its workbook is unpacked once.
    monkeypatch.setattr(spreadsheet, "batches", unpacked_once())
    for code in language_codes():
        for source, target in ("en", code), (code, "en"):
            assert [
                (entry.id, *([term.text for term in entry.terms_in(each)] for each in (source, target)))
                for entry in open_file(content, f"{source} {target}").entries()
            ] == [row[:3] for row in rows_of(records)], (source, target)
        [term, *_] = next(open_file(content, code, side="target").entries()).terms
        assert term.text == "b1", code


def unpacked_once():
    unpack = cache(lambda *given: list(workbook.batches(*given)))
    return lambda *given: (batch for batch in unpack(*given))

"""A file as people save or type it gives the same terms as a clean one."""

import csv
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.formats import FormatError, clean, write_tsv

PAIRS = [("fever", "fièvre"), ("heart", "cœur"), ("headache", "céphalée")]
BODY = "fever,fièvre\nheart,cœur\nheadache,céphalée\n"
CLEAN = "source,target\n" + BODY
AWKWARD_TERMS = [
    *["1,25-dihydroxyvitamin D", "Diabetes mellitus, type 2", '5" needle', '"Morning glory" anomaly'],
    *["NA", "null", "007", "#", "-ase", "+ sign", "term", "t(9;22)"],
]

SAVED_AS = {
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]},
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": "Glossary, second draft\n\n" + CLEAN,
    "title in cells": "Glossary,\nExported,2026-01-05\n,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "Markdown fence": f"```csv\n{BODY}```\n",
    "empty rows": CLEAN.replace("\n", "\n\n,\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "no header": BODY,
    "no header, semicolons": BODY.replace(",", ";"),
    "stray spaces": CLEAN.replace(",", "\u00a0, "),
    "spaces around quotes": CLEAN.replace("fever,fièvre", ' "fever" , "fièvre" '),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    **{
        header: f"{header}\n{BODY}"
        for header in [
            *["SOURCE,Target", "en,fr", "en-GB,fr_FR", "eng,fra", "English,French", "Anglais,Français"],
            *[
                "Term,Translation",
                "en_label,fr_label",
                "Term (English),Term (French)",
                "sourceString,targetString",
            ],
            "English (United States),French (France)",
        ]
    },
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_seed_list_however_saved(terms_of, content):
    assert terms_of(content, "en fr") == PAIRS


def test_two_files_joined(terms_of):
    assert terms_of(CLEAN + "\ufeff" + CLEAN, "en fr") == PAIRS * 2


def test_shift_jis(terms_of):
    content = "en,ja\nfever,発熱\nheadache,頭痛\ndizziness,めまい\n".encode("cp932")
    assert terms_of(content, "ja") == ["発熱", "頭痛", "めまい"]


@pytest.mark.parametrize("term", ["Raë Rîlü-Soçlôsî", "été", "é", "à côté", "µg"])
def test_utf8_rich_in_accents_is_not_taken_for_another_encoding(terms_of, term):
    assert terms_of(term) == [term]


def test_an_accent_far_down_the_file(terms_of):
    assert terms_of(("fever\n" * 5000 + "Ménière disease\n").encode("cp1252"))[-1] == "Ménière disease"


def test_a_chosen_encoding(terms_of):
    assert terms_of("gorączka".encode("cp1250"), "pl", encoding="Windows-1250") == ["gorączka"]


@pytest.mark.parametrize("header", ["", "term\n", "My list, 2026\n\nLabel\n", "My list\nTerm\n"])
def test_terms_of_a_list_stay_whole(terms_of, header):
    assert terms_of(header + "\n".join(AWKWARD_TERMS)) == AWKWARD_TERMS


def test_a_list_with_a_comma_in_every_term_is_still_a_list(open_file, terms_of):
    terms = AWKWARD_TERMS[:2]
    assert terms_of("\n".join(terms)) == terms
    assert "Check the delimiter" in open_file("\n".join(terms)).layout.warnings[-1]


def test_terms_of_an_unquoted_tsv_stay_whole(terms_of):
    content = "".join(f"{term}\t{term}\n" for term in AWKWARD_TERMS)
    assert terms_of(content, "en fr") == [(term, term) for term in AWKWARD_TERMS]


@pytest.mark.parametrize(
    "pair", [("arm", "bras"), ("German measles", "rubéole"), ("term", "terme"), ("name", "nom")]
)
def test_a_first_pair_is_not_taken_for_a_header(terms_of, pair):
    assert terms_of(",".join(pair) + "\n" + BODY, "en fr") == [pair, *PAIRS]


def test_abbreviations_are_not_taken_for_languages(terms_of):
    assert terms_of(BODY + "MS,SM\n", "en fr") == [*PAIRS, ("MS", "SM")]


quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)
terms = st.text(alphabet="abcdeéœ発 ,;\"'#|\\=1", min_size=1, max_size=12).map(clean).filter(bool)


@quick
@given(st.lists(st.tuples(terms, terms), min_size=1), st.sampled_from("\t,;"), st.booleans())
def test_what_csv_writes_is_read_back(terms_of, pairs, delimiter, quote_all):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([("source", "target"), *pairs])
    assert terms_of(file.getvalue(), "en fr", semicolons="text") == pairs


@quick
@given(st.lists(terms, min_size=1))
def test_an_exported_lexicon_is_read_back(terms_of, lexicon):
    assert terms_of("".join(write_tsv(["term"], ([term] for term in lexicon)))) == lexicon


@quick
@given(st.lists(st.tuples(st.text('a\t\r\n" '), st.text('a\t\r\n" '))))
def test_csv_reads_back_what_is_written(rows):
    file = io.StringIO("".join(write_tsv(["a", "b"], rows)), newline="")
    assert [tuple(row) for row in csv.reader(file, delimiter="\t")] == [("a", "b"), *rows]


fragments = st.sampled_from(
    ["term", "id", "en", "fr", "source", "é", "1", '"', ",", ";", "\t", "\n", " ", "\0"]
)


@settings(quick, max_examples=150)
@given(
    st.binary() | st.lists(fragments).map("".join),
    st.sampled_from(["", "en", "en fr"]),
    st.none() | st.booleans(),
)
def test_any_file_gives_terms_or_a_message(open_file, content, languages, header):
    try:
        reading = open_file(content, languages, header=header)
        assert len(reading.layout.roles) == len(reading.layout.column_names)
        entries = list(reading.entries())
        assert any(entry.terms for entry in entries)
    except FormatError:
        pass

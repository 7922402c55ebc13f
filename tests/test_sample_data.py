"""The files of the sample project agree with each other."""

import csv
import re
from pathlib import Path

import pytest

import termloom
from termloom.formats import ReadOptions, read

SAMPLE = Path(termloom.__file__).parent / "sample"


def rows(name):
    with (SAMPLE / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def column(name, heading):
    return [row[heading] for row in rows(name)]


@pytest.mark.parametrize(("name", "heading"), [("source", "id"), ("source", "term"), ("target", "term")])
def test_ids_and_terms_are_distinct(name, heading):
    values = column(name, heading)
    assert all(values)
    assert len({value.casefold() for value in values}) == len(values)


def test_no_synonym_names_two_concepts():
    synonyms = [synonym for cell in column("source", "synonyms") if cell for synonym in cell.split("|")]
    names = column("source", "term") + synonyms
    assert len(set(names)) == len(names)


def test_each_source_term_is_either_a_seed_or_open():
    assert sorted(column("seed", "source") + column("answers", "source")) == sorted(column("source", "term"))


def test_each_translation_is_in_the_lexicon_and_serves_one_term():
    translations = column("seed", "target") + [target for target in column("answers", "target") if target]
    assert len(set(translations)) == len(translations)
    assert set(translations) <= set(column("target", "term"))


def test_some_terms_on_each_side_have_no_partner():
    translations = column("seed", "target") + column("answers", "target")
    assert translations.count("") >= 30
    assert len(set(column("target", "term")) - set(translations)) >= 100


def test_seeds_are_mixed_with_open_terms():
    first_terms = set(column("source", "term")[:40])
    assert 10 <= len(first_terms & set(column("seed", "source"))) <= 30


@pytest.mark.parametrize(
    ("name", "languages", "heading"),
    [("source", ("en",), "term"), ("target", ("fr",), "term"), ("seed", ("en", "fr"), "source")],
)
def test_the_files_are_read_as_written_and_without_warnings(name, languages, heading):
    reading = read(SAMPLE / f"{name}.tsv", ReadOptions(languages=languages))
    assert [entry.terms_in(languages[0])[0].text for entry in reading.entries()] == column(name, heading)
    assert reading.layout.warnings == []


def mentions(text, term):
    """Whether the text holds the term, allowing a plural -s on each word."""
    return (
        re.search(r"\b" + "s? ".join(map(re.escape, term.split())) + r"s?\b", text, re.IGNORECASE) is not None
    )


def test_the_corpora_mention_open_terms_with_their_translations():
    english, french = (
        (SAMPLE / f"{side}-corpus.txt").read_text(encoding="utf-8") for side in ("source", "target")
    )
    answers = {row["source"]: row["target"] for row in rows("answers") if row["target"]}
    shared = {
        source for source, target in answers.items() if mentions(english, source) and mentions(french, target)
    }
    assert len(shared) >= 100
    assert set(list(answers)[:20]) <= shared


def test_the_bridge_holds_distinct_word_pairs_and_no_answer():
    pairs = [(row["source"], row["target"]) for row in rows("bridge")]
    assert len(set(pairs)) == len(pairs) >= 250
    assert all(len(word.split()) == 1 for pair in pairs for word in pair)
    assert not set(pairs) & {(row["source"], row["target"]) for row in rows("answers")}

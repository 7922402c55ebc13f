import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.formats import MAX_TERM_LENGTH, FormatError, clean, clean_term, language_tag


def test_clean_composes_accents_and_collapses_white_space():
    assert clean("\u200b Fie\u0300vre\u00a0\t jaune\u3000\n") == "Fièvre jaune"


def test_clean_keeps_characters_that_are_part_of_spelling():
    for term in ["％FEV1.0", "m²", "œdème", "می\u200cخواهم", "bron\u00adchite"]:
        assert clean(term) == term


@settings(derandomize=True, database=None)
@given(st.text())
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


def test_a_term_may_reach_the_limit():
    assert len(clean_term("a" * MAX_TERM_LENGTH)) == MAX_TERM_LENGTH


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a\0b", "0000"), ("\x1b[0m", "001B"), ("a\ud800", "D800"), ("a" * 501, "501 characters")],
)
def test_what_cannot_be_a_term(text, cause):
    with pytest.raises(FormatError, match=cause):
        clean_term(text)


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        *[(text, "fr") for text in ["fr", " FR ", "fra", "fre", "French", "français"]],
        ("fr_FR", "fr-FR"),
        ("zh-hant", "zh-Hant"),
        ("日本語", "ja"),
    ],
)
def test_language_tags(text, tag):
    assert language_tag(text) == tag


@pytest.mark.parametrize("text", ["", "xx", "und", "fever", "German measles", "fr-", "12", "en-a", "a\0"])
def test_what_is_no_language(text):
    with pytest.raises(FormatError, match="not a language"):
        language_tag(text)

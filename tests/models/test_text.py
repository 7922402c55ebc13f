import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom_models.text.terms import consonants, fold, in_context, ngrams, word_keys, words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Œdème  aigu", "oedeme AIGU"),
        ("ＡＣＴＨ", "acth"),
        ("ｶﾞｽ", "ガス"),
        ("Straße", "STRASSE"),
        ("Όγκος", "ογκοσ"),
        ("İris", "ırıs"),
        ("l’œil", "l'oeil"),
        ("كَبِد", "كبد"),
    ],
)
def test_fold_ignores_case_accents_and_width(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("ガス", "カス"), ("कुल", "कल"), ("ป่า", "ปา"), ("간", "가")])
def test_fold_keeps_marks_that_make_another_letter(one, other):
    assert fold(one) != fold(other)


def test_words_break_at_changes_of_script_but_not_at_vowel_signs():
    assert word_keys("第5指のX線") == ["第", "5", "指", "no", "x", "線"]
    assert len(words("मधुमेह रोग")) == 2


def test_han_is_cut_into_characters_and_pairs():
    assert [ngrams(word, 4) for word in in_context(word_keys("胸膜 ab"))] == [
        ("胸", "胸膜"),
        ("膜",),
        ("<ab>",),
    ]


def test_a_loanword_keeps_its_consonants():
    assert consonants(word_keys("ピコリン")[0]) == consonants("picolin")


@settings(derandomize=True, database=None, deadline=None)
@given(st.text())
def test_any_text_has_words_with_pieces(text):
    assert [word.key for word in words(text)] == word_keys(text) != []
    assert all(ngrams(word, 3) for word in in_context(word_keys(text)))


def test_the_light_modules_load_no_scientific_stack():
    code = "import sys, termloom_models.text, termloom_models.task; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "sklearn"} & set(loaded)

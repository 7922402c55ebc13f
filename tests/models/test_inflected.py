import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom_models.corpora.inflected import InflectedText, Phrase


def found(language, term, text):
    return [text[start:end] for start, end in InflectedText(text, language).spans_of(Phrase(term, language))]


@pytest.mark.parametrize(
    ("language", "term", "text", "expected"),
    [
        ("en", "missing tooth", "Two missing teeth.", "missing teeth"),
        ("en", "brachydactyly", "BRACHYDACTYLIES", "BRACHYDACTYLIES"),
        ("en", "X-linked ichthyosis", "an X linked ichthyosis", "X linked ichthyosis"),
        ("en", "MRI", "two MRIs", "MRIs"),
        ("en", "dry eye", "DRY EYES", "DRY EYES"),
        ("en", "Crohn's disease", "Crohn’s dis\u00adease", "Crohn’s dis\u00adease"),
        ("en", "loss of the sense of smell", "loss of the sense of smell", "loss of the sense of smell"),
        ("fr", "œil sec", "les yeux secs", "yeux secs"),
        ("fr", "hypoacousie", "d'hypoacousies", "hypoacousies"),
        ("de", "hoher Blutdruck", "bei hohem Blutdruck", "hohem Blutdruck"),
        ("ru", "головная боль", "с головной болью", "головной болью"),
        ("ja", "頭痛", "激しい頭痛がある", "頭痛"),
        ("ko", "두통", "심한 두통이 있다", "두통"),
        ("th", "ปวดหัว", "ฉันปวดหัวมาก", "ปวดหัว"),
    ],
)
def test_a_term_is_found_in_its_other_forms(language, term, text, expected):
    assert found(language, term, text) == [expected]


@pytest.mark.parametrize(
    ("language", "term", "text"),
    [
        ("en", "AIDS", "hearing aids"),
        ("en", "aid", "AIDS"),
        ("en", "hepatitis A", "in hepatitis a patient"),
        ("en", "organ", "organization"),
        ("en", "general", "generation"),
        ("en", "ear", "heart"),
        ("en", "hypertension", "hypotension"),
        ("en", "type 2", "type 2.5"),
        ("en", "chest pain", "the chest. Pain"),
        ("en", "chest pain", "the chest\n\nPain"),
        ("en", "loss of the sense of smell", "loss of the sense of taste"),
        ("fr", "côte", "côté"),
        ("ja", "ガン", "オルガン"),
        ("ko", "통증", "근육통증"),
    ],
)
def test_another_word_is_not_taken_for_it(language, term, text):
    assert found(language, term, text) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(categories=["L", "Nd"]), min_size=1, max_size=12))
def test_any_word_is_found_where_it_stands(word):
    assert any(each.strip() == word for each in found("en", word, f"🙂 ({word})"))

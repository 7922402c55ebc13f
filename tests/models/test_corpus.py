import io
import json
import random
from collections import Counter

import numpy as np
import pytest

from termloom_models.corpora.concordance import concordance
from termloom_models.corpora.corpus import Corpus
from termloom_models.corpora.extraction import extract_terms

CONTENT = ["liver", "kidney", "blood", "tumour", "lung", "bone"]


def random_lines(seed):
    chance = random.Random(seed)
    return [chance.choices([*CONTENT, "the", "of", "12", ","], k=chance.randrange(12)) for _ in range(30)]


def counted(corpus, window=7):
    cells = corpus.cooccurrences(window).tocoo()
    return {
        (corpus.lemmas[r], corpus.lemmas[c]): n
        for r, c, n in zip(cells.row, cells.col, cells.data, strict=True)
    }


def of_lines(lines):
    return Corpus.of("en", [" ".join(line) + "\n" for line in lines])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("window", [3, 7])
def test_counts_match_a_direct_count(seed, window):
    lines, expected = random_lines(seed), Counter()
    for words in ([word for word in line if word in CONTENT] for line in lines):
        places = range(len(words))
        expected.update((words[i], words[j]) for i in places for j in places if 0 < abs(i - j) <= window // 2)
    assert counted(of_lines(lines), window) == expected


@pytest.mark.parametrize("seed", range(3))
def test_stored_parts_join_to_the_whole(seed):
    lines, parts = random_lines(seed), []
    for part in lines[:10], lines[10:]:
        of_lines(part).save(file := io.BytesIO())
        file.seek(0)
        parts.append(Corpus.load(file))
    assert counted(Corpus.join(parts)) == counted(of_lines(lines))


@pytest.mark.parametrize(
    ("language", "text", "term", "found"),
    [
        ("fr", "Les Tumeurs malignes sont rares.", "tumeur maligne", "Tumeurs malignes"),
        ("fr", "Sous l’énergie éolienne.", "énergie éolienne", "énergie éolienne"),
        ("en", "Two breast-cancers, one cell.", "breast cancer", "breast-cancers"),
        ("en", "First aid, hearing aids and AIDS.", "AIDS", "AIDS"),
        ("en", "AIDS needs aid.", "aid", "aid"),
        ("en", "All had ALL, all of them.", "ALL", "ALL"),
        ("en", "Its dna is long.", "DNA", "dna"),
        ("en", "TWO PATIENTS", "patient", "PATIENTS"),
        ("de", "Die Häute. Sie hauen zu.", "Haut", "Häute"),
        ("de", "Sie hauen auf die Haut.", "hauen", "hauen"),
        ("de", "Die Haut juckt.", "haut", "Haut"),
        ("no", "To sykdommer.", "sykdom", "sykdommer"),
        ("hr", "Dvije bolesti.", "bolest", "bolesti"),
        ("sr", "Две болести.", "болест", "болести"),
        ("ja", "患者は急性気管支炎と診断された。", "急性気管支炎", "急性気管支炎"),
        ("zh", "患者被诊断为急性支气管炎。", "支气管炎", "支气管炎"),
        ("hi", "रोगी को उच्च रक्तचाप है।", "उच्च रक्तचाप", "उच्च रक्तचाप"),
    ],
)
def test_a_term_is_found_and_marked_as_written(language, text, term, found):
    frequency, [snippet] = concordance(Corpus.of(language, [text]), term)
    assert (frequency, snippet.term, "".join(snippet)) == (1, found, text)


def test_a_corpus_that_was_stored_under_other_rules_is_lemmatised_again():
    corpus = Corpus.of("en", ["AIDS care"])
    texts = json.dumps(["en", corpus.forms, ["aid", "care", "\n"]]).encode()
    np.savez(file := io.BytesIO(), texts=np.frombuffer(texts, np.uint8), tokens=corpus.tokens)
    file.seek(0)
    assert counted(Corpus.load(file)) == counted(corpus) == {("aids", "care"): 1, ("care", "aids"): 1}


def test_a_term_is_no_part_of_a_word_and_crosses_no_punctuation():
    corpus = Corpus.of("en", ["The delivery. Breast, cancer."])
    assert [concordance(corpus, term)[0] for term in ("liver", "breast cancer", "")] == [0, 0, 0]


def test_a_snippet_of_a_very_long_line_is_short():
    _, [snippet] = concordance(Corpus.of("en", ["word " * 5000 + "liver" + " word" * 5000]), "liver")
    assert len("".join(snippet)) < 120


def test_no_punctuation_stands_beside_an_ellipsis():
    _, [snippet] = concordance(Corpus.of("en", ["So it is. a b c d e f g liver a b c d e f g, h"]), "liver")
    assert "".join(snippet) == "…a b c d e f g liver a b c d e f g…"


def test_the_context_of_a_phrase_leaves_out_its_own_words():
    corpus = Corpus.of("en", ["Screening finds breast cancer in women."])
    counts, frequencies = corpus.contexts(["breast cancer", "absent"])
    assert {corpus.lemmas[lemma] for lemma in counts.indices} & {"breast", "cancer", "woman"} == {"woman"}
    assert frequencies.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("language", "term"),
    [
        *(
            ("en", term)
            for term in ("type 2 diabetes", "vitamin A", "T cell", "X-ray", "COVID-19", "side effects")
        ),
        ("fr", "diabète de type 2"),
    ],
)
def test_extraction_keeps_the_letters_numbers_and_stop_words_of_a_term(language, term):
    assert [each.term for each in extract_terms(Corpus.of(language, [f"{term}.\n"] * 5), 5)] == [term]


def test_extraction_takes_no_clause_or_mere_count_for_a_term():
    english = extract_terms(Corpus.of("en", ["A patient, figure 2. " * 3]), 9)
    japanese = extract_terms(Corpus.of("ja", ["患者は肺炎。" * 3]), 9)
    assert {each.term for each in english + japanese} == {"patient", "figure", "患者", "肺炎"}


def test_extraction_prefers_whole_terms_and_drops_fragments():
    text = "Le cancer du sein, les cancers du sein ; un Cancer du sein. La tumeur et la biopsie, une tumeur."
    terms = extract_terms(Corpus.of("fr", [text]), 10)
    assert [(term.term, term.frequency) for term in terms] == [("cancer du sein", 3), ("tumeur", 2)]

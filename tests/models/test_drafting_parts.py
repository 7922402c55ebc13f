import random
from itertools import product
from math import exp

import numpy as np
import pytest

from termloom_models.drafting.boundaries import mend_boundaries
from termloom_models.drafting.examples import Source
from termloom_models.drafting.habits import Habits
from termloom_models.drafting.ngrams import NgramModel
from termloom_models.drafting.tokens import END, tokenise
from termloom_models.drafting.word_alignment import _forward_backward
from termloom_models.drafting.word_parts import WordParts


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("L’artère (LCR)", "l' artère ( lcr )"),
        ("Crohn's 1,25-diol", "crohn 's 1,25 - diol"),
        ("第２趾のジストロフィー", "第 2 趾 の ジストロフィー"),
        ("e\u0301paule", "épaule"),
        ("गुर्दे की पथरी", "गुर्दे की पथरी"),
    ],
)
def test_tokens_keep_all_but_habit(text, tokens):
    assert tokenise(text) == tuple(tokens.split())


@pytest.mark.parametrize(
    ("known", "source", "expected"),
    [
        ("Aplasie / hypoplasie", "Cyst/tumor", "Kyste / tumeur"),
        ("aplasie/hypoplasie", "Cyst/tumor", "kyste/tumeur"),
        ("Tracé : EMG", "Cyst: EMG", "Kyste : EMG"),
        ("Chronische Blutung", "Acute inflammation", "Akute Entzündung"),
        ("Kyste", "Alpha granule", "α-granule"),
    ],
)
def test_text_is_written_as_the_pairs_are(known, source, expected):
    habits = Habits([("Some term", known)])
    assert "".join(habits.write(tokenise(expected), Source(source, ()))) == expected


def test_an_ngram_models_probabilities_add_up_in_every_context():
    rng = random.Random(3)
    model = NgramModel([tuple(rng.choices("abcd", k=rng.randrange(6))) for _ in range(40)], 3)
    for history in product("abcdx", repeat=3):
        state = model.follow(model.start, history)[1]
        known = sum(exp(model.follow(state, [token])[0]) for token in [*"abcd", END])
        # What is left goes in equal parts to the 55 tokens that it allows for and has not seen.
        assert known + 55 * exp(model.follow(state, ["new"])[0]) == pytest.approx(1)


def test_link_probabilities_are_those_of_counting_every_alignment():
    rng, steps, states = np.random.default_rng(0), 4, 3
    real, null, bonds = rng.random((steps, 1, states)), rng.random((steps, 1, 1)), rng.random((steps, 1, 1))
    bonds[0] = 0
    moves = rng.dirichlet(np.ones(states), states)
    expected, total = np.zeros((steps, states)), 0
    for start, *links in product(range(states), *[[*range(states), None]] * steps):
        state, odds = start, 1
        for step, link in enumerate(links):
            bond = bonds[step, 0, 0]
            if link is None:
                odds *= null[step, 0, 0] * (1 - bond)
            else:
                move = moves[state, link] * (1 - bond) + bond * (link == state) if step else link == state
                state, odds = link, odds * move * real[step, 0, link]
        total += odds
        for step, link in enumerate(links):
            if link is not None:
                expected[step, link] += odds
    found = _forward_backward(real, null, moves, bonds, np.ones((steps, 1, 1), bool))[0]
    assert found[:, 0] == pytest.approx(expected / total)


def test_a_word_gives_back_the_character_that_it_took_from_its_neighbour():
    wrong = (["iris", "melanoma"], tuple("虹彩黒色腫"), [[0], [0], [0], [1], [1]])
    mend_boundaries([wrong, (["iris"], tuple("虹彩"), [[0], [0]])])
    assert wrong[2] == [[0], [0], [1], [1], [1]]


def test_a_compound_is_translated_by_its_parts():
    words = [("gastritis", "胃炎"), ("gastralgia", "胃痛"), ("neuritis", "神経炎"), ("myalgia", "筋痛")]
    assert WordParts(words).join("neuralgia")[0][0] == "神経痛"

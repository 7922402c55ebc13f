"""The shortlist in large lexicons, and the evidence that tells close candidates apart."""

import io

import numpy as np
import pytest
from scipy import sparse

from termloom_models import Task, fit, load
from termloom_models.methods.default import cross_fitting
from termloom_models.methods.default.shortlist import (
    FREE_CANDIDATES,
    TAKEN_CANDIDATES,
    Availability,
    Shortlists,
    choose,
)
from termloom_models.methods.default.view_set import ViewSet
from termloom_models.numerics import index
from tests.models.invented import invent_pairs, task_of, top1

PAIRS = invent_pairs()


def features_after_learning(pairs, term, candidates):
    """Each feature's values for the term's candidates."""
    sources, targets = [source for source, _ in pairs], [*candidates, *(target for _, target in pairs)]
    rows = np.arange(len(pairs))
    learn = ViewSet.of_lexicons(sources, targets).study(rows, rows + len(candidates))
    view_set = learn(np.ones(len(pairs), np.float32))
    found = view_set.shortlist(
        [term], Availability.to_new_terms(np.zeros(len(targets), bool), len(candidates), 1)
    )
    in_order = found.features[found.valid][np.argsort(found.targets[found.valid])]
    names = [f"{name}.{feature}" for name, view in view_set.views.items() for feature in view.features]
    return dict(zip(names, in_order.T, strict=True))


def test_a_probe_reads_the_rare_pieces_first(monkeypatch):
    vectors = sparse.csr_array(np.array([[1, 0], [1, 0], [1, 2]], np.float32))
    queries = sparse.csr_array(np.array([[1, 1], [0, 0], [1, 0]], np.float32))
    targets = index.Index(vectors)
    np.testing.assert_array_equal(targets.probe(queries).toarray(), targets.search(queries))
    monkeypatch.setattr(index, "MAX_POSTINGS", 1)
    assert targets.probe(queries).toarray().tolist() == [[0, 0, 2], [0, 0, 0], [1, 1, 1]]


def test_a_large_lexicon_is_ranked_through_the_index_and_the_first_cut(monkeypatch):
    monkeypatch.setattr(index, "MAX_EXACT_TARGETS", 10)
    monkeypatch.setattr(cross_fitting, "MIN_SEEDS_FOR_NARROWING", 10)
    model = fit(task_of(PAIRS[:280], 150, targets=sorted(target for _, target in PAIRS)))
    assert top1(model, PAIRS[150:]) >= 0.9

    file = io.BytesIO()
    model.save(file)
    file.seek(0)
    terms = ["ⴰⴱⴳ", *(source for source, _ in PAIRS[280:])]
    loaded = load(file)
    assert [loaded.suggest([term], 5)[0] for term in terms] == model.suggest(terms, 5)


def test_the_alignment_sees_word_order():
    source, target = PAIRS[-1]
    features = features_after_learning(PAIRS[:-1], source, [target, " ".join(reversed(target.split()))])
    reversed_order, same_order = features["alignment.displacement"]
    assert same_order < 0.1 < reversed_order


def test_a_word_that_translators_drop_is_not_missed():
    pairs = [
        (f"{source} shape" if i % 3 else source, target) for i, (source, target) in enumerate(PAIRS[:-1])
    ]
    source, target = PAIRS[-1]
    extra = next(word for word in PAIRS[0][0].split() if word not in source)
    dropped, lost = (
        features_after_learning(pairs, f"{source} {word}", [target])["stems.source_surprise"][0]
        for word in ("shape", extra)
    )
    assert dropped < lost / 2


def test_a_twin_of_a_seed_echoes_its_target():
    (source, target), (_, unrelated) = PAIRS[:2]
    features = features_after_learning(PAIRS, f"{source} x", [f"{target} y", unrelated])
    twin, other = features["analogies.source_best_analogy"]
    assert twin > 0.7 > other


def test_the_report_says_when_it_understates():
    assert fit(task_of(PAIRS[:60], 12)).report.understated
    assert not fit(task_of(PAIRS[:60], 30)).report.understated


def test_explanations_leave_out_function_words():
    pairs = [(s.replace(" ", " of ", 1), t.replace(" ", " de ", 1)) for s, t in PAIRS[:40]] + PAIRS[40:80]
    model = fit(Task(("en", "fr"), [s for s, _ in pairs], [t for _, t in pairs], pairs))
    matches = model.explain(*pairs[0])
    assert len(matches) == len(PAIRS[0][0].split())
    assert ("of", "de") not in matches


@pytest.mark.parametrize("seed", range(30))
def test_a_shortlist_holds_the_best_free_and_the_best_taken_targets(seed):
    chance = np.random.default_rng(seed)
    count = chance.choice([1, 3, 25, 200])
    lexicon_size, is_taken = chance.integers(1, count + 1), chance.random(count) < chance.random()
    is_taken[lexicon_size:] = True
    own, scores = (
        (chance.random((5, count)) < 0.1) & is_taken,
        chance.permutation(5 * count).reshape(5, -1) / 1000,
    )
    offered = Availability(is_taken, lexicon_size, sparse.csr_array(own))
    kept, targets, counts = offered.contenders(scores.astype(np.float32), 1)
    places, valid, taken = choose(kept, *(each & counts for each in offered.among(targets)), count)

    assert places.shape == (5, Shortlists.width(count))
    for row, found in enumerate(np.take_along_axis(targets, places, 1)):
        best = [t for t in np.argsort(-scores[row]) if t < lexicon_size or own[row, t]]
        free = [t for t in best if own[row, t] or not is_taken[t]]
        assert found[valid[row] & ~taken[row]].tolist() == free[:FREE_CANDIDATES]
        assert (
            found[valid[row] & taken[row]].tolist() == [t for t in best if t not in free][:TAKEN_CANDIDATES]
        )

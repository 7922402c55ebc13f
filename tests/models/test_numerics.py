"""Each numerical routine against a slow or independent one, on seeded random input."""

import sys
import warnings
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from sklearn.cross_decomposition import PLSSVD
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier

from termloom_models import TrainingError
from termloom_models.methods.default.competition import compete
from termloom_models.numerics import forest
from termloom_models.numerics.arrays import best_columns
from termloom_models.numerics.forest import boosted_trees, random_trees
from termloom_models.numerics.plsr import fit_plsr
from termloom_models.numerics.pvp import choose_prototypes, orthonormaliser
from termloom_models.views import piece_translation


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


def test_best_columns_equal_a_full_sort(rng):
    scores = rng.random((9, 40))
    for count in 1, 7, 50:
        assert np.array_equal(best_columns(scores, count), np.argsort(-scores)[:, :count])


def test_prototypes_are_those_of_the_papers_loop(rng):
    vectors = rng.random((30, 20)) * (rng.random((30, 20)) < 0.4)
    left, chosen = list(range(30)), []
    for _ in range(10):
        centroid = vectors[left].mean(axis=0)
        chosen.append(max(left, key=lambda row: np.count_nonzero(vectors[row] * centroid)))
        left.remove(chosen[-1])
    assert choose_prototypes(sparse.csr_array(vectors), 10).tolist() == chosen


def test_the_cholesky_basis_is_gram_schmidt(rng):
    prototypes = rng.random((6, 15))
    expected = []
    for vector in prototypes:
        rest = vector - sum((vector @ done) * done for done in expected)
        expected.append(rest / np.linalg.norm(rest))
    basis = orthonormaliser(sparse.csr_array(prototypes), ridge=0)
    np.testing.assert_allclose(basis.T @ prototypes, expected, atol=1e-4)


def test_plsr_predicts_a_linear_map_and_whitens_it(rng):
    x = rng.normal(size=(200, 6))
    y = x @ rng.normal(size=(6, 9))
    x_map, y_map = fit_plsr(x, y, components=20, ridge=1e-9)
    np.testing.assert_allclose(x @ x_map, y @ y_map, atol=1e-5)
    np.testing.assert_allclose((y @ y_map).T @ (y @ y_map), np.eye(6), atol=1e-5)


def test_plsr_keeps_the_directions_that_scikit_learn_finds(rng):
    x, y = (side - side.mean(axis=0) for side in rng.normal(size=(2, 80, 7)))
    weights = PLSSVD(3, scale=False).fit(x, y).x_weights_
    x_map, _ = fit_plsr(x, y, components=3, ridge=0.1)
    np.testing.assert_allclose(weights @ weights.T @ x_map, x_map, atol=1e-8)


def slow_model_one(pairs):
    forward = backward = {(s, t): 1.0 for sources, targets in pairs for s in sources for t in targets}
    for _ in range(piece_translation.ITERATIONS):
        ahead, back, source_totals, target_totals = Counter(), Counter(), Counter(), Counter()
        for sources, targets in pairs:
            for s in sources:
                for t in targets:
                    ahead[s, t] += forward[s, t] / (
                        piece_translation.NULL_WEIGHT + sum(forward[o, t] for o in sources)
                    )
                    back[s, t] += backward[s, t] / (
                        piece_translation.NULL_WEIGHT + sum(backward[s, o] for o in targets)
                    )
        counts = {cell: (ahead[cell] * back[cell]) ** 0.5 for cell in ahead}
        for (s, t), count in counts.items():
            source_totals[s] += count
            target_totals[t] += count
        forward = {
            (s, t): c / (source_totals[s] + piece_translation.SMOOTHING) for (s, t), c in counts.items()
        }
        backward = {
            (s, t): c / (target_totals[t] + piece_translation.SMOOTHING) for (s, t), c in counts.items()
        }
    return forward, backward


def test_piece_translations_equal_plain_loops_over_the_pairs_not_held_out(rng):
    sources, targets = rng.random((2, 25, 12)) < 0.3
    kept = rng.random(25) < 0.7
    pairs = piece_translation.Cooccurrences(
        *(sparse.csr_array(s.astype(np.float32)) for s in (sources, targets))
    )
    forward, backward = pairs.learn(kept.astype(np.float32))
    slow = slow_model_one(
        [(np.flatnonzero(sources[i]), np.flatnonzero(targets[i])) for i in np.flatnonzero(kept)]
    )
    for table, cells in zip((forward.table, backward.table.T), slow, strict=True):
        expected = np.array([[cells.get((s, t), 0) for t in range(12)] for s in range(12)])
        np.testing.assert_allclose(
            table.toarray(), expected * (expected >= piece_translation.MIN_PROBABILITY), atol=2e-3
        )


def test_trees_as_arrays_predict_what_scikit_learn_does(rng):
    rows, unseen = rng.normal(size=(2, 300, 5)).round(1).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] + rng.normal(size=300) / 3 > 0
    random = ExtraTreesClassifier(5, min_samples_leaf=3, random_state=0).fit(rows, labels)
    boosted = HistGradientBoostingClassifier(max_iter=5).fit(rows, labels)
    np.testing.assert_allclose(
        random_trees(random).total(unseen) / 5, random.predict_proba(unseen)[:, 1], atol=1e-5
    )
    np.testing.assert_allclose(
        boosted_trees(boosted, rows).total(unseen), boosted.decision_function(unseen), atol=1e-5
    )


@pytest.mark.parametrize("change", ["renamed", "rescaled"])
def test_a_change_in_scikit_learns_private_trees_stops_the_training(rng, change):
    rows = rng.normal(size=(100, 3)).astype(np.float32)
    boosted = HistGradientBoostingClassifier(max_iter=5).fit(rows, rows[:, 0] > 0)
    if change == "renamed":
        del boosted._predictors
    else:
        answers = boosted.decision_function(rows)
        boosted.decision_function = lambda rows: answers / 2
    with pytest.raises(TrainingError, match="cannot read the trees of scikit-learn"):
        boosted_trees(boosted, rows)


def test_forests_grown_side_by_side_warn_of_nothing_and_leave_the_filters_alone(monkeypatch):
    monkeypatch.setattr(forest, "BOOSTED_TREES", 1)
    rows = np.random.default_rng(0).normal(size=(30, 100)).astype(np.float32)
    interval = sys.getswitchinterval()
    with warnings.catch_warnings(record=True) as caught:
        filters = list(warnings.filters)
        sys.setswitchinterval(1e-5)  # so that the threads surely cross
        try:
            forest.grow_forests(rows, rows[:, 0] > 0, np.ones((6, 30), bool), 1)
        finally:
            sys.setswitchinterval(interval)
        assert warnings.filters == filters
    assert not caught


@pytest.mark.parametrize(
    ("concepts", "is_open", "contested"),
    [([0, 1], [True, True], True), ([0, 0], [True, True], False), ([0, 1], [False, True], False)],
)
def test_only_open_terms_of_other_concepts_are_rivals(concepts, is_open, contested):
    affinity = np.array([[6.0, -5.0], [3.0, 2.5]])
    targets = np.array([[0, 1], [0, 1]])
    rivalry, _ = compete(targets, affinity, np.exp(affinity), np.array(concepts), np.array(is_open), 2)
    odds = np.exp(affinity) / (1 + rivalry.claims)
    assert odds[1].argmax() == (1 if contested else 0)

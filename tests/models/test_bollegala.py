"""The paper's method: each step against a slow or independent one on seeded input, then the whole."""

import io

import numpy as np
import pytest
from scipy import sparse
from sklearn.cross_decomposition import PLSRegression
from sklearn.tree import DecisionTreeClassifier

from termloom_models import Task, TrainingError, fit, load
from termloom_models.method import Method
from termloom_models.methods.bollegala import model as bollegala
from termloom_models.methods.bollegala import pair_forest
from termloom_models.methods.bollegala.cross_lingual import random_wrong_pairs
from termloom_models.methods.bollegala.frequent_ngrams import FrequentNgrams
from termloom_models.methods.bollegala.mapping import CrossLingualMap
from termloom_models.methods.bollegala.random_forest import grow_tree, mark_labels
from termloom_models.methods.bollegala.reductions import fit_reducer
from termloom_models.numerics.forest import Trees
from tests.models.invented import CYRILLIC, invent_pairs, task_of

PAIRS = invent_pairs(CYRILLIC, count=200)
SOURCES = [source for source, _ in PAIRS]
REDUCTIONS = ["pvp", "l2", "svd", "nmf", "none"]


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr(pair_forest, "TREES", 20)


def sparse_vectors(rng, shape=(30, 40)):
    return (rng.random(shape) * (rng.random(shape) < 0.4)).astype(np.float32)


def reduced(vectors, *options):
    return fit_reducer(sparse.csr_array(vectors), *options).reduce(sparse.csr_array(vectors))


def slow_pvp(vectors, dimensions, gram_schmidt):
    left, basis = list(vectors.astype(float)), []
    for _ in range(dimensions):
        centroid = np.mean(left, axis=0)
        prototype = left.pop(np.argmax([np.count_nonzero(vector * centroid) for vector in left]))
        if gram_schmidt:
            prototype = prototype - sum((prototype @ done) * done for done in basis)
            prototype /= np.linalg.norm(prototype)
        basis.append(prototype)
    return [[vector @ direction for direction in basis] for vector in vectors]


def test_features_are_the_most_frequent_ngrams_and_binary():
    features = FrequentNgrams.of(["Banana", "nab"], count=3)
    assert features.ngrams == ["na", "an", "ana"]
    assert features.vectors(["NANA", "nab", "x"]).toarray().tolist() == [[1, 1, 1], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("gram_schmidt", [True, False])
def test_pvp_equals_the_papers_steps(rng, gram_schmidt):
    vectors = sparse_vectors(rng)
    expected = slow_pvp(vectors, 12, gram_schmidt)
    np.testing.assert_allclose(reduced(vectors, "pvp", 12, gram_schmidt), expected, atol=1e-3)


def test_a_repeated_prototype_adds_nothing(rng):
    vectors = np.repeat(sparse_vectors(rng, (4, 40)), 2, axis=0)
    projected = reduced(vectors, "pvp", 8)
    np.testing.assert_allclose(projected @ projected.T, vectors @ vectors.T, atol=1e-3)


def test_l2_differs_from_pvp_only_when_features_are_not_binary(rng):
    vectors = sparse_vectors(rng)
    assert not np.allclose(reduced(vectors, "l2", 10), reduced(vectors, "pvp", 10))
    assert np.array_equal(reduced(np.ceil(vectors), "l2", 10), reduced(np.ceil(vectors), "pvp", 10))


def test_svd_keeps_one_side_of_each_singular_direction(rng):
    vectors = sparse_vectors(rng)
    left, values, _ = np.linalg.svd(vectors)
    for found, exact in zip(reduced(vectors, "svd", 5).T, (left * values).T, strict=False):
        heavier = max(np.maximum(exact, 0), np.maximum(-exact, 0), key=np.linalg.norm)
        np.testing.assert_allclose(found, heavier, atol=1e-3)


def test_nmf_rebuilds_vectors_made_of_a_few_parts(rng):
    vectors = sparse_vectors(rng, (40, 3)) @ sparse_vectors(rng, (3, 30))
    reducer = fit_reducer(sparse.csr_array(vectors), "nmf", 5)
    weights = reducer.reduce(sparse.csr_array(vectors))
    assert weights.min() >= 0
    assert np.linalg.norm(weights @ reducer.state["parts"].T - vectors) < 0.1 * np.linalg.norm(vectors)


@pytest.mark.parametrize("components", [1, 4, 8])
def test_the_map_predicts_what_scikit_learn_does(rng, components):
    x, unseen = rng.normal(size=(2, 60, 8)) + 3
    y = x @ rng.normal(size=(8, 11)) + rng.normal(size=(60, 11))
    expected = PLSRegression(components, scale=False).fit(x, y).predict(unseen)
    np.testing.assert_allclose(CrossLingualMap.fit(x, y, components).predict(unseen), expected, atol=1e-6)


def test_the_map_stops_when_the_data_has_no_more_components(rng):
    x, y = rng.normal(size=(2, 3, 20)).astype(np.float32)
    np.testing.assert_allclose(CrossLingualMap.fit(x, y, 10).predict(x), y, atol=1e-4)


def test_the_map_of_sources_that_are_all_alike_predicts_the_mean():
    x, y = np.ones((2, 4), np.float32), np.eye(2, dtype=np.float32)
    np.testing.assert_allclose(CrossLingualMap.fit(x, y, 10).predict(x), 0.5)


def test_a_tree_splits_as_scikit_learns_does(rng):
    rows = rng.normal(size=(600, 6)).round(1).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] + rows[:, 2] + rng.normal(size=600) > 0
    sample, table = rng.integers(600, size=600), rows.T.copy()
    mark_labels(table, labels)
    tree = Trees.join([grow_tree(table, labels, sample, 6, rng)])
    assert np.array_equal(tree.total(rows[sample]), labels[sample])
    # Deeper down, nodes are so small that splits tie.
    expected = DecisionTreeClassifier(max_depth=2, random_state=0).fit(rows[sample], labels[sample]).tree_
    for ours, theirs in (0, 0), (1, expected.children_left[0]), (2, expected.children_right[0]):
        assert tree.features[ours] == expected.feature[theirs]
        assert tree.thresholds[ours] == pytest.approx(expected.threshold[theirs], abs=1e-5)


def test_both_ways_of_scoring_equal_a_walk_of_each_joined_pair(rng):
    sources, targets = sparse_vectors(rng, (40, 7)), sparse_vectors(rng, (35, 4))
    forest = pair_forest.PairForest.grow(
        sources, targets, rng.integers(20, size=(100, 2)), rng.random(100) < 0.5, lambda fraction: None
    )
    joined = np.array([[*source, *target] for source in sources for target in targets])
    expected = forest.trees.total(joined).reshape(40, 35) / pair_forest.TREES
    np.testing.assert_allclose(forest.score_all(sources, forest.index(targets)), expected)
    chosen = rng.permutation(35)[:9]
    np.testing.assert_allclose(forest.score_some(sources[3], targets, chosen), expected[3, chosen])


def test_wrong_pairs_are_never_seeds():
    assert random_wrong_pairs(np.array([[0, 0], [0, 1], [1, 1]]), 2, 2).tolist() == [[1, 0]] * 3


@pytest.mark.parametrize("max_pool", [1000, 10], ids=["every pair", "shortlist"])
def test_unseen_terms_rank_above_chance_whatever_else_is_asked(monkeypatch, max_pool):
    monkeypatch.setattr(bollegala, "MAX_POOL", max_pool)
    monkeypatch.setattr(bollegala, "SHORTLIST", 50)
    model = fit(task_of(PAIRS, 160), method="bollegala")
    lists = model.suggest(SOURCES[160:], 200)
    ranks = [[c.term for c in found].index(t) for found, (_, t) in zip(lists, PAIRS[160:], strict=True)]
    assert np.median(ranks) < 70  # 100 by chance; so few seeds and trees give no more
    assert all(len(found) == 200 and found == sorted(found, key=lambda c: -c.score) for found in lists)
    assert model.suggest([SOURCES[170]], 5) == [lists[10][:5]]
    assert not model.report.calibrated


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_training_repeats_and_a_saved_model_ranks_the_same(reduction):
    task = task_of(PAIRS[:30], 20, rejected=[PAIRS[0], PAIRS[25], ("other", "not in the lexicon")])
    files = io.BytesIO(), io.BytesIO()
    for file in files:
        model = fit(task, method=Method("bollegala", reduction=reduction))
        model.save(file)
    assert files[0].getvalue() == files[1].getvalue()
    loaded = load(io.BytesIO(files[0].getvalue()))
    assert loaded.suggest(SOURCES[:40], 5) == model.suggest(SOURCES[:40], 5)
    assert loaded.report.seed_pairs == 19
    for source, target in PAIRS[0], PAIRS[25]:
        assert {c.term for c in loaded.suggest([source], 30)[0]} == set(task.targets) - {target}


@pytest.mark.parametrize("reduction", REDUCTIONS)
@pytest.mark.parametrize("seeds", [[("a", "胃"), ("b", "肺")], [("e", "u"), ("é", "ü")]])
def test_two_seeds_and_one_target_are_enough(reduction, seeds):
    task = Task(("en", "ja"), ["a", "a", "c"], ["胃", "胃"], seeds)
    lists = fit(task, method=Method("bollegala", reduction=reduction)).suggest(["a", "c", ""], 3)
    assert [[c.term for c in found if 0 <= c.score <= 1] for found in lists] == [["胃"]] * 3


@pytest.mark.parametrize("seeds", [[], [("a", "x")], [("a", "x"), ("a", "y")]])
def test_too_few_seeds_are_refused(seeds):
    with pytest.raises(TrainingError, match="at least two seed pairs"):
        fit(Task(("en", "fr"), ["a"], ["x"], seeds), method="bollegala")


def test_too_large_a_task_is_refused():
    seeds = [(f"s{number}", f"t{number}") for number in range(10_001)]
    with pytest.raises(TrainingError, match="10,001 seed pairs, and the limit is 10,000"):
        fit(Task(("en", "fr"), ["a"], ["x"], seeds), method="bollegala")

"""The methods that compare contexts, on two corpora that are sampled from one invented grammar."""

import io
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA, FastICA, TruncatedSVD

from termloom_models import Task, TrainingError, fit, load
from termloom_models.corpora.corpus import Corpus
from termloom_models.method import Method
from termloom_models.methods.bollegala import pair_forest
from termloom_models.methods.bollegala.frequent_contexts import FrequentContexts
from termloom_models.methods.word_spaces.combination import choose_weights
from termloom_models.methods.word_spaces.contexts import BilingualContexts
from termloom_models.methods.word_spaces.extended_bridge import links_within
from termloom_models.methods.word_spaces.spaces import ReducedSpace, build_space, reduce

SYLLABLES = ["".join(letters) for letters in product("bdgkz", "aiou", "kpz")]
PAIRS = [(f"qx{syllable}k", f"vw{syllable}k") for syllable in SYLLABLES]
TERMS, BRIDGE = PAIRS[:12], PAIRS[12:]
SOURCES, TARGETS = (list(side) for side in zip(*PAIRS, strict=True))
BOLLEGALA = Method("bollegala", features="context")
SPACES = [
    Method(name, dimensions=30)
    for name in ("standard", "lsa", "pca", "ica", "standard+ica", "lsa+pca+ica", "word-spaces")
]


def sample_corpus(language, words, seed):
    """A word is followed by one of three others, the same three in every language."""
    followers = np.random.default_rng(0).integers(len(words), size=(len(words), 3))
    rng, lines = np.random.default_rng(seed), []
    for line in ([first] for first in list(range(len(words))) * 20):
        for choice in rng.integers(3, size=4):
            line.append(followers[line[-1], choice])
        lines.append(" ".join(words[number] for number in line) + "\n")
    return Corpus.of(language, lines)


@pytest.fixture(scope="module", autouse=True)
def small_forest():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pair_forest, "TREES", 20)
        yield


@pytest.fixture(scope="module")
def task():
    corpora = sample_corpus("en", SOURCES, 1), sample_corpus("fr", TARGETS, 2)
    return Task(("en", "fr"), [*SOURCES, "unseen"], ["jamaisvu", *TARGETS], corpora=corpora, bridge=BRIDGE)


@pytest.fixture(scope="module", params=[*SPACES, BOLLEGALA], ids=str)
def model(request, task):
    return fit(replace(task, rejected=[PAIRS[-1]]), method=request.param)


def right_answers(model, pairs, top):
    rankings = model.suggest([source for source, _ in pairs], top)
    return sum(target in dict(ranking) for (_, target), ranking in zip(pairs, rankings, strict=True))


def saved(model):
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()


@pytest.mark.parametrize("method", SPACES, ids=str)
def test_finds_translations_that_the_bridge_lacks(task, method):
    assert right_answers(fit(task, method=method), TERMS, top=1) >= 9


def test_ica_copes_with_fewer_terms_than_dimensions(task):
    few = replace(task, sources=SOURCES[:20], targets=TARGETS[:20])
    assert right_answers(fit(few, method="ica"), TERMS, top=1) >= 9


def test_bollegalas_map_carries_new_contexts_and_its_forest_learns_the_bridge(task):
    """From so few pairs the forest does not generalise, so new terms are checked at the step before it."""
    model = fit(task, method=BOLLEGALA)
    similarity, mean = model.similarity, model.similarity.mapping.y_mean
    sources = similarity.source_reducer.reduce(model.source_features.vectors(SOURCES[: len(TERMS)]))
    targets = similarity.target_reducer.reduce(model.target_features.vectors(TARGETS))
    distances = cdist(similarity.mapping.predict(sources) - mean, targets - mean, "cosine")
    ranks = (distances <= distances.diagonal()[:, None]).sum(axis=1)
    assert np.sum(ranks <= 5) >= 9  # 1 by chance
    assert right_answers(model, BRIDGE, top=5) >= len(BRIDGE) / 2  # a twelfth by chance


def test_terms_without_a_context_score_zero(model):
    known, unseen, unlisted = model.suggest([SOURCES[0], "unseen", "in no lexicon"], 100)
    assert dict(known)["jamaisvu"] == 0 < known[0].score <= 1
    assert {candidate.score for candidate in unseen + unlisted} == {0}


def test_a_rejected_pair_is_never_suggested(model):
    assert set(dict(model.suggest([SOURCES[-1]], 100)[0])) == {"jamaisvu", *TARGETS[:-1]}


def test_a_loaded_model_ranks_alike_whichever_terms_are_asked_for(model):
    loaded = load(io.BytesIO(saved(model)))
    assert [loaded.suggest([term], 10)[0] for term in SOURCES[:8]] == model.suggest(SOURCES, 10)[:8]


@pytest.mark.parametrize("method", [SPACES[-1], BOLLEGALA], ids=str)
def test_the_order_of_the_bridge_changes_nothing(task, method):
    assert saved(fit(task, method=method)) == saved(fit(replace(task, bridge=BRIDGE[::-1]), method=method))


@pytest.mark.parametrize("method", [SPACES[0], BOLLEGALA], ids=str)
def test_seeds_stand_in_for_the_bridge(task, method):
    with_seeds = fit(replace(task, bridge=[], seeds=BRIDGE), method=method)
    assert with_seeds.suggest(SOURCES, 5) == fit(task, method=method).suggest(SOURCES, 5)


@pytest.mark.parametrize("method", [SPACES[0], BOLLEGALA], ids=str)
def test_too_few_known_pairs_are_refused(task, method):
    with pytest.raises(TrainingError, match="occur in both corpora"):
        fit(replace(task, bridge=[BRIDGE[0], ("unseen", "jamaisvu")]), method=method)


@pytest.mark.parametrize("method", ["default", "standard", BOLLEGALA], ids=str)
def test_a_bridge_with_swapped_columns_is_named_as_the_cause(task, method):
    with pytest.raises(TrainingError, match="48 would the other way round: its columns are swapped"):
        fit(replace(task, bridge=[(target, source) for source, target in BRIDGE]), method=method)


def test_a_bridge_between_other_languages_is_refused(task):
    with pytest.raises(TrainingError, match=r"Only 0 of .* Check the languages"):
        fit(replace(task, bridge=[("Hund", "perro"), ("Katze", "gato")]), method="standard")


def test_a_lexicon_that_the_corpus_lacks_is_refused(task):
    with pytest.raises(TrainingError, match="No target term"):
        fit(replace(task, targets=["jamaisvu"]), method="lsa")


@pytest.mark.parametrize("method", ["standard", "ica", "lsa+pca", "word-spaces", BOLLEGALA], ids=str)
def test_a_few_lines_of_text_will_do(method):
    corpora = tuple(
        Corpus.of(language, [" ".join(words[:4]) + "\n", " ".join(words[4:8])])
        for language, words in (("en", SOURCES), ("fr", TARGETS))
    )
    task = Task(("en", "fr"), SOURCES[:1], [TARGETS[4], TARGETS[0]], corpora=corpora, bridge=PAIRS[1:8])
    assert fit(task, method=method).suggest(SOURCES[:1], 1)[0][0].term == TARGETS[0]


def test_a_link_has_no_part_in_comparing_its_own_words(task):
    source, target = TERMS[0]
    without, linked = (
        dict(fit(replace(task, bridge=bridge), method="standard").suggest([source], 100)[0])[target]
        for bridge in (BRIDGE, [*BRIDGE, TERMS[0]])
    )
    assert linked == without > 0


def test_phrases_give_the_word_links_that_they_determine(task):
    phrases = [(f"{SOURCES[0]} {source}", f"{target} de {TARGETS[0]}") for source, target in PAIRS[1:4]]
    source, target = task.corpora
    links = {(source.lemmas[s], target.lemmas[t]) for s, t in links_within(phrases, task.corpora)}
    assert links == set(PAIRS[:4])


def test_the_standard_space_gives_the_weighted_jaccard_index(task):
    comparison = BilingualContexts.of(task, 7)
    sources, targets = (side.toarray() for side in comparison.vectors("ll", both_ways=False))
    expected = np.minimum(sources[:, None], targets).sum(2) / np.maximum(sources[:, None], targets).sum(2)
    scores = build_space("standard", comparison, None, 300).similarities(np.arange(len(sources)))
    np.testing.assert_allclose(scores, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("lsa", TruncatedSVD(4, algorithm="arpack")),
        ("pca", PCA(4)),
        ("ica", FastICA(4, whiten="unit-variance", random_state=0)),
    ],
)
def test_reductions_give_the_angles_that_scikit_learn_does(name, reference):
    rng = np.random.default_rng(0)
    vectors = (rng.random((200, 4)) @ rng.random((4, 40)) + rng.random((200, 40)) / 20).astype(np.float32)
    reduced = reduce(sparse.csr_array(vectors), name, 4)
    np.testing.assert_allclose(
        pdist(reduced, "cosine"), pdist(reference.fit_transform(vectors), "cosine"), atol=1e-3
    )


def space_of(sources, targets):
    filled = {"has_source": sources.any(axis=1), "has_target": targets.any(axis=1)}
    return ReducedSpace({"sources": sources, "targets": targets} | filled)


def test_the_space_that_ranks_known_pairs_well_gets_more_weight():
    terms = np.eye(30)
    spaces = {"lsa": space_of(terms, np.roll(terms, 1, axis=0)), "pca": space_of(terms, terms)}
    held_out = np.column_stack([np.arange(30)] * 2)
    assert choose_weights(spaces, held_out, use_all=True) == {"lsa": 0.4, "pca": 0.6}
    assert choose_weights(spaces, held_out[:3], use_all=True) == {"lsa": 0.5, "pca": 0.5}


def test_a_target_that_suits_every_source_loses_its_lead():
    sources = np.column_stack([np.full(20, 0.72), 0.694 * np.eye(20)])
    space, rows = space_of(sources, np.eye(21)), np.arange(20)
    assert (space.similarities(rows).argmax(axis=1) == 0).all()
    assert (space.without_hubs().similarities(rows).argmax(axis=1) == rows + 1).all()


def test_context_features_are_the_unigrams_and_bigrams_of_two_tokens_a_side():
    corpus = Corpus.of("en", ["far red old cat in town today\n", "dog sleep\n"])
    cat, dog, bird = FrequentContexts.of(corpus, ["cat", "dog"], []).vectors(["cat", "dog", "bird"]).toarray()
    # The cat has red, old, in, town, "red old" and "in town". No window crosses a line break.
    np.testing.assert_allclose(cat[cat > 0], [np.log(7 / 6)] * 6, rtol=1e-6)
    np.testing.assert_allclose(dog[dog > 0], [np.log(7)], rtol=1e-6)
    assert not bird.any()

"""Drafts through the library's interface. The French pairs are model-written."""

import io
import random
from dataclasses import replace

import pytest

from termloom_models import Candidate, Draft, Task, TrainingError, fit, load
from termloom_models.corpora.corpus import Corpus
from termloom_models.drafting.composer import Composer
from termloom_models.drafting.examples import Study
from termloom_models.drafting.grammar import Grammar
from termloom_models.drafting.judge import Judge
from termloom_models.drafting.material import Material
from termloom_models.evaluation import evaluate, hold_out
from tests.models.invented import CYRILLIC, DEVANAGARI, HAN, LATIN, invent_pairs, task_of, top1

THAI = [consonant + vowel for consonant in "กขคงจชดตนบปมรลสห" for vowel in "าิีุู"]
ORGANS = {
    "liver": "du foie",
    "spleen": "de la rate",
    "skin": "de la peau",
    "kidney": "du rein",
    "stomach": "de l’estomac",
    "ear": "de l’oreille",
    "tongue": "de la langue",
    "lung": "du poumon",
    "CNS": "du SNC",
}
FINDINGS = {
    "Abnormality": "Anomalie",
    "Cyst": "Kyste",
    "Tumor": "Tumeur",
    "Atrophy": "Atrophie",
    "Swelling": "Gonflement",
    "Absence": "Absence",
}
UNSEEN = {
    "Cyst of the stomach": "Kyste de l’estomac",
    "Tumor of the spleen": "Tumeur de la rate",
    "Atrophy of the CNS": "Atrophie du SNC",
}
FRENCH = [
    (f"{finding} of the {organ}", f"{head} {tail}")
    for finding, head in FINDINGS.items()
    for organ, tail in ORGANS.items()
    if f"{finding} of the {organ}" not in UNSEEN
]


def drafting(pairs, **changes):
    return fit(replace(Task(("en", "fr"), list(UNSEEN), [], pairs), **changes), drafts=True)


def first(model, term):
    return model.suggest([term], 1)[0][0]


@pytest.fixture(scope="module")
def french():
    return drafting(FRENCH)


@pytest.fixture(scope="module")
def with_lexicon():
    targets = [target for _, target in FRENCH[:5]] + ["tumeur de la rate", "Toux"]
    return drafting(FRENCH[:45], targets=targets, rejected=[("Atrophy of the CNS", "atrophie du snc")])


@pytest.mark.parametrize(
    ("syllables", "joiner"),
    [(LATIN, " "), (DEVANAGARI, " "), (HAN, ""), (THAI, "")],
    ids=["latin", "devanagari", "han", "thai"],
)
def test_new_terms_are_composed_in_any_script(syllables, joiner):
    pairs = invent_pairs(syllables, joiner=joiner, count=130)
    assert top1(fit(task_of(pairs, 110, targets=[]), drafts=True), pairs[110:]) >= 0.7


def test_terms_are_drafted_from_a_script_without_spaces():
    pairs = [(target, source) for source, target in invent_pairs(HAN, joiner="", count=130)]
    assert top1(fit(task_of(pairs, 110, targets=[]), drafts=True), pairs[110:]) >= 0.7


def test_an_unseen_word_is_spelt_as_its_kind_are():
    pairs = invent_pairs(CYRILLIC, cognates=True, count=150)
    spelling = dict(zip(LATIN, CYRILLIC, strict=True))
    expected = spelling["ka"] + spelling["lo"] + spelling["mi"] + CYRILLIC[0]
    assert first(fit(task_of(pairs, 150, targets=[]), drafts=True), "kalomi").term == expected


def test_drafts_have_the_projects_articles_capitals_and_apostrophes(french):
    assert {term: first(french, term).term for term in UNSEEN} == UNSEEN
    plain = drafting(
        [(source, target[0].lower() + target[1:].replace("’", "'")) for source, target in FRENCH]
    )
    assert first(plain, "Cyst of the stomach").term == "kyste de l'estomac"


def test_a_code_is_kept_as_it_is_written(french):
    assert "IgG4" in first(french, "Absence of IgG4").term


def test_a_draft_names_the_pairs_that_it_was_built_from(french):
    draft = first(french, "Cyst of the stomach")
    assert draft.origin == "draft"
    assert [part[:2] for part in draft.parts] == [("Cyst", "kyste"), ("stomach", "estomac")]
    assert all(part.pair in FRENCH and part.source in part.pair[0] for part in draft.parts)
    assert draft.pairs == [part.pair for part in draft.parts]
    assert french.explain("Cyst of the stomach", draft.term) == [("Cyst", "kyste"), ("stomach", "estomac")]


def test_a_draft_unpacks_as_any_candidate_does(french):
    term, score = draft = first(french, "Cyst of the stomach")
    assert isinstance(draft, Draft)
    assert draft == Candidate(term, score)


def test_a_term_with_an_unknown_word_is_doubted(french):
    assert first(french, "Cyst of the stomach").score > 0.7
    assert first(french, "Cyst of the gallbladder").score < 0.5


def test_drafts_and_lexicon_terms_come_in_one_list(with_lexicon):
    missing, listed = with_lexicon.suggest(["Cyst of the stomach", "Tumor of the spleen"], 10)
    assert (missing[0].term, missing[0].origin) == ("Kyste de l’estomac", "draft")
    assert "lexicon" in {candidate.origin for candidate in missing}
    assert (listed[0].term, listed[0].origin) == ("tumeur de la rate", "lexicon")
    assert "Tumeur de la rate" not in [candidate.term for candidate in listed]


def test_a_rejected_translation_is_not_drafted_again(with_lexicon):
    assert "Atrophie du SNC" not in [
        draft.term for draft in with_lexicon.suggest(["Atrophy of the CNS"], 50)[0]
    ]


def test_scores_depend_neither_on_the_other_terms_nor_on_the_length_of_the_list(with_lexicon):
    together = with_lexicon.suggest(list(UNSEEN), 100)
    assert [with_lexicon.suggest([term], 3)[0] for term in UNSEEN] == [found[:3] for found in together]


@pytest.mark.parametrize("name", ["french", "with_lexicon"])
def test_a_saved_model_drafts_the_same(name, request):
    model, file = request.getfixturevalue(name), io.BytesIO()
    model.save(file)
    loaded = load(io.BytesIO(file.getvalue()))
    terms = [*UNSEEN, "Atrophic tongues"]
    assert loaded.suggest(terms, 10) == model.suggest(terms, 10)
    assert first(loaded, terms[0]).parts == first(model, terms[0]).parts
    assert loaded.report == model.report


def test_the_order_of_the_pairs_makes_no_difference(french):
    assert drafting(FRENCH[::-1]).suggest(list(UNSEEN), 10) == french.suggest(list(UNSEEN), 10)


def test_a_handful_of_pairs_is_enough():
    pairs = [
        ("Renal cyst", "Kyste rénal"),
        ("Renal pain", "Douleur rénale"),
        ("Hepatic cyst", "Kyste hépatique"),
    ]
    model = drafting([*pairs, ("Pain", "Douleur")])
    assert first(model, "Hepatic pain").term == "Douleur hépatique"
    assert first(model, "Renal pain") == ("Douleur rénale", 1.0)
    assert not model.report.calibrated


def test_with_nothing_to_learn_from_training_says_so():
    with pytest.raises(TrainingError, match="known pairs"):
        drafting([])


def test_without_pairs_the_lexicon_is_still_ranked():
    model = drafting([], targets=["Atrophie du SNC", "Toux"])
    assert [candidate.origin for candidate in model.suggest(["Atrophy of the CNS"], 5)[0]] == ["lexicon"] * 2
    assert model.next_words("Atrophy of the CNS", "A") == []


def test_the_bridge_dictionary_supplies_a_word_that_no_pair_has():
    model = drafting(FRENCH, sources=["Cyst of the knee"], bridge=[("knee", "genou")])
    assert first(model, "Cyst of the knee").term.endswith("genou")


def test_the_corpus_shows_how_a_new_word_is_spelt():
    corpora = Corpus.of("en", ["The pancreas."]), Corpus.of("fr", ["Le pancréas. Un pancréas."])
    drafts = drafting(FRENCH, corpora=corpora).suggest(["Cyst of the pancreas"], 10)[0]
    assert any(draft.term.endswith("pancréas") for draft in drafts)


@pytest.mark.parametrize(
    ("typed", "words", "rest"),
    [
        ("", "Kyste", "Kyste de l’estomac"),
        ("ky", "ste", "ste de l’estomac"),
        ("Kyste", " de l’estomac", " de l’estomac"),
        ("Kyste ", "de l’estomac", "de l’estomac"),
        ("Kyste de l'", "estomac", "estomac"),
        ("Kyste de l'es", "tomac", "tomac"),
        ("Gros kyste ", "de l’estomac", "de l’estomac"),
        ("Kystes de l'", "estomac", "estomac"),
        ("Kyste du pou", "mon", "mon"),
    ],
)
def test_the_next_words_are_offered(french, typed, words, rest):
    assert french.next_words("Cyst of the stomach", typed)[0] == (words, rest)


def test_the_next_word_is_offered_in_a_script_without_spaces():
    pairs = invent_pairs(HAN, joiner="", count=111)
    source, target = pairs[110]
    model = fit(task_of(pairs, 110, targets=[]), drafts=True)
    assert model.next_words(source, target[:3])[0] == (target[3:6], target[3:])


def test_any_text_can_be_learnt_from_and_drafted():
    rng = random.Random(5)
    bits = [*"ab (),-'’/1é骨のИİß\u0301\u200d¨", "  ", "of", "l'", "ADN", "ｶﾞ", "ﬁn", "word" * 12, "abcde"]

    def text():
        return "".join(rng.choices(bits, k=rng.randrange(9)))

    for size in 1, 1, 2, 2, 3, 5, 8, 40:
        model = drafting([(text(), text()) for _ in range(size)])
        for term in ["", "a " * 20, "a " * 500, *(text() for _ in range(12))]:
            drafts = model.suggest([term], 20)[0]
            assert all(draft.term and 0 <= draft.score <= 1 for draft in drafts)
            assert all(offer.rest.startswith(offer.words) for offer in model.next_words(term, text()))


def test_evaluation_measures_drafts_alone_and_their_scores_can_be_believed():
    rng = random.Random(2)
    # A third of the translations have their words in an order that cannot be foreseen.
    pairs = [
        (s, " ".join(t.split()[::-1]) if rng.random() < 1 / 3 else t) for s, t in invent_pairs(count=300)
    ]
    split = hold_out(task_of(pairs, 300, targets=[]), 0.4, drafts=True)
    assert not split.task.targets
    assert all(split.answers.values())
    figures = evaluate(split)
    assert 0.4 < figures.top[1] < 0.75 < figures.top[5]
    assert figures.saved > figures.top[1]
    assert figures.ece < 0.15


def test_a_draft_that_contradicts_its_term_is_doubted():
    grades = [(f"Grade {n} cyst", f"Kyste de grade {n}") for n in (1, 2, 4, 5)]
    wrong = [(f"Grade 3 {finding.lower()}", f"{head} de grade 2") for finding, head in FINDINGS.items()]
    model = drafting([*grades, *(pair for pair in wrong if "tumor" not in pair[0]), ("Tumor", "Tumeur")])
    unchecked = model.drafter.draft("Grade 3 tumor")[0]
    assert unchecked.term == "Tumeur de grade 2"
    assert model.contradiction("Grade 3 tumor", unchecked.term).source_parts == ["3"]
    assert dict(model.suggest(["Grade 3 tumor"], 10)[0])[unchecked.term] < unchecked.score / 4


@pytest.mark.parametrize("in_lexicon", [False, True])
def test_a_draft_with_a_wrong_unit_scores_no_more_than_a_term_with_one(in_lexicon):
    pairs = [
        (f"{finding} {n} mm", f"{head} {n} cm") for finding, head in FINDINGS.items() for n in range(2, 12)
    ]
    source, target = pairs.pop(3)
    targets = [target, *dict(pairs).values()] if in_lexicon else []
    scores = dict(drafting(pairs, sources=[source], targets=targets).suggest([source], 100)[0])
    assert 0 < scores[target] <= 0.05


@pytest.fixture(scope="module")
def with_engines():
    """Each pair has a word of its own, which only the good engine knows."""
    rng = random.Random(4)
    words = [("".join(rng.choices(LATIN, k=4)), "".join(rng.choices(CYRILLIC, k=4))) for _ in range(90)]
    pairs = [(f"big {source}", f"{target} гранд") for source, target in words]
    good = {source: [target] for source, target in pairs[:40] + pairs[80:85]}
    bad = {source: [f"гранд {rng.choice(CYRILLIC)}", " "] for source, _ in pairs[:40] + pairs[80:85]}
    return fit(task_of(pairs, 80, targets=[], outside_drafts={"good": good, "bad": bad}), drafts=True), pairs


def test_each_engines_worth_is_learnt_from_the_seeds(with_engines):
    model, pairs = with_engines
    for source, target in pairs[80:85]:
        best, *others = model.suggest([source], 20)[0]
        assert (best.term, best.origin, best.engine) == (target, "draft", "good")
        assert best.score > 0.7
        assert [draft.score < 0.05 for draft in others if draft.engine == "bad"] == [True]


def test_a_term_that_no_engine_was_asked_about_keeps_its_own_drafts(with_engines):
    model, pairs = with_engines
    assert {draft.engine for draft in model.suggest([pairs[89][0]], 20)[0]} == {None}


def test_outside_drafts_are_saved_with_the_model(with_engines):
    (model, pairs), file = with_engines, io.BytesIO()
    model.save(file)
    loaded = first(load(io.BytesIO(file.getvalue())), pairs[80][0])
    assert (loaded, loaded.engine) == (first(model, pairs[80][0]), "good")


def test_an_engine_adds_to_a_draft_that_it_agrees_with_and_follows_the_projects_habits(french):
    texts = {"Cyst of the stomach": ["kyste de l'estomac"], "Cyst of the eye": ["kyste de l'œil"]}
    model = drafting(FRENCH, outside_drafts={"chat": texts})
    agreed = first(model, "Cyst of the stomach")
    assert (agreed.term, agreed.engine, agreed.engines) == ("Kyste de l’estomac", None, ("chat",))
    assert agreed.score > first(french, "Cyst of the stomach").score
    assert "Kyste de l’œil" in dict(model.suggest(["Cyst of the eye"], 10)[0])


def test_an_engine_can_draft_before_there_are_any_pairs():
    model = drafting([], outside_drafts={"chat": {"Cough": ["Toux"]}})
    assert [(draft.term, draft.engine) for draft in model.suggest(["Cough"], 5)[0]] == [("Toux", "chat")]


def test_drafts_leave_the_order_of_the_lexicons_terms_and_never_lower_their_scores(with_lexicon):
    term = "Cyst of the stomach"
    alone = with_lexicon.ranker.suggest([term], 3)[0]
    joined = dict(with_lexicon.suggest([term], 30)[0])
    assert all(joined[target] >= score for target, score in alone)
    assert joined[alone[0].term] == max(joined[target] for target, _ in alone)


def test_the_report_has_the_drafts_own_accuracy_beside_a_lexicon_too(french):
    beside_lexicon = drafting(FRENCH, targets=[target for _, target in FRENCH]).report
    assert french.report.draft_top1 == french.report.top1 > 0.8
    assert beside_lexicon.draft_top1 == pytest.approx(french.report.top1, abs=0.1)


def test_a_draft_that_a_wrong_link_ends_on_a_small_word_is_unlikely():
    material = Material.of(Task(("en", "fr"), [], [], FRENCH))
    study = Study.of(material.pairs)
    grammar = Grammar.of(study)
    for example in study.examples:
        if example.source.words[-1] == "spleen":
            example.origins[:] = [[0], [], [1], []]  # "spleen" is linked to "la", and not to "rate"
    composer = Composer(study._replace(loose=frozenset({"de", "la"})), material, grammar)
    composed = composer.compose(composer.read("Tumor of the spleen"))

    def best(weights):
        rows, chances = Judge.of({"confidence": weights}).best_first(composed.features)
        assert composed.tokens[rows[0]][-1] == "la"
        return chances[0]

    assert best({}) < best({"open end": 0}) / 3

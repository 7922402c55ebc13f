import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from termloom import projects
from termloom.decisions import log, recording, undoing
from termloom.decisions.answers import Answer
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict, Forbidden, InvalidInput
from termloom.lexicon import lookup, searching
from termloom.store import Project, Side, State, User, Verdict


def verdicts_in_log(shop):
    return [decision.verdict for decision in shop.session.scalars(log.decisions(shop.project))]


def test_an_accept_records_what_was_seen(small):
    decision = small.decide("fever", "accept", "fièvre", model_id=7, rank=2)
    assert (decision.source_text, decision.target_text, decision.rank) == ("fever", "fièvre", 2)
    assert small.state("fever") is State.TRANSLATED
    assert small.exported() == [("fever", "fièvre")]


def test_the_accepted_term_is_preferred_over_a_synonym_until_another_is_chosen(small):
    small.decide("fever", "synonym", "pyrexie")
    small.decide("fever", "accept", "fièvre")
    assert small.translations("fever") == ["fièvre", "pyrexie"]
    for choice in "pyrexie", "fièvre", "pyrexie":
        small.decide("fever", "prefer", choice)
        assert small.translations("fever")[0] == choice


def test_a_reject_removes_a_seed_and_its_undo_brings_it_back(small):
    small.load("seed", "source,target\nfever,fièvre\n")
    rejection = small.decide("fever", "reject", "fièvre")
    assert (small.exported(), small.state("fever")) == ([], State.OPEN)
    small.undo(rejection)
    assert small.exported() == [("fever", "fièvre")]
    assert verdicts_in_log(small) == ["reject", "undo"]


def test_none_of_these_leaves_a_colleagues_translation(small):
    small.decide("fever", "accept", "fièvre")
    small.decide("fever", "none", by=small.annotator)
    assert small.translations("fever") == ["fièvre"]


def test_a_term_kept_untranslated_is_exported_as_itself(small):
    small.decide("fever", "keep")
    assert small.exported() == [("fever", "fever")]


def test_a_typed_translation_leaves_the_lexicon_with_its_undo(small):
    typo = small.decide("fever", "accept", " fièvree ")
    assert small.terms("target", "fievre") == ["fièvre", "fièvree"]
    small.undo(typo)
    assert small.terms("target", "fievre") == ["fièvre"]
    assert [
        term.text for term in searching.best_terms(small.session, small.project, Side.TARGET, "FIEV", 9)
    ] == ["fièvre"]


def test_repeats_change_nothing(small):
    first = small.decide("fever", "accept", "fièvre", submission="a")
    assert small.decide("fever", "accept", "fièvre") == first
    assert small.undo(first) == small.undo(first)
    # A retry that arrives after the undo must not bring the decision back.
    assert small.decide("fever", "accept", "fièvre", submission="a") == first
    assert (verdicts_in_log(small), small.exported()) == (["accept", "undo"], [])


def test_a_change_of_mind_is_no_repeat(small):
    for verdict in "accept", "reject", "accept":
        small.decide("fever", verdict, "fièvre")
    assert small.translations("fever") == ["fièvre"]


def test_parallel_repeats_make_one_decision(small, database):
    concept_id = small.concept("fever").id

    def submit(_):
        with database.session() as session:
            project, user = session.get(Project, small.project.id), session.get(User, small.admin.id)
            concept = lookup.concept(session, project, concept_id)
            return recording.record(session, project, user, concept, Answer(Verdict.ACCEPT, "nouveau")).id

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(submit, range(16)))) == 1
    assert small.terms("target", "nouveau") == ["nouveau"]


def test_refusals(small):
    with pytest.raises(InvalidInput, match="needs a target"):
        small.decide("fever", "accept", "  ")
    decision = small.decide("fever", "accept", "fièvre")
    with pytest.raises(Forbidden):
        undoing.undo(small.session, small.project, small.annotator, decision.id, Voice.ANNOTATOR)
    projects.change(small.session, small.project, projects.Changes(archived=True))
    with pytest.raises(Conflict, match="archived"):
        small.decide("cough", "accept", "toux")


@pytest.mark.parametrize("seed", range(5))
def test_undoing_in_reverse_passes_through_every_earlier_state(small, seed):
    small.load("seed", "source,target\nfever,fièvre\n")
    chance = random.Random(seed)
    verdicts = [verdict for verdict in Verdict if verdict is not Verdict.UNDO]
    states_before = {}
    for verdict in chance.choices(verdicts, k=20):
        state = (
            small.state("fever"),
            set(small.translations("fever")),
            small.translations("fever")[:1],
        )
        target = chance.choice(["fièvre", "pyrexie", "toux"]) if verdict.has_target else None
        states_before.setdefault(small.decide("fever", verdict, target), state)
    for decision, state in reversed(states_before.items()):
        small.undo(decision)
        translations = small.translations("fever")
        assert (small.state("fever"), set(translations), translations[:1]) == state

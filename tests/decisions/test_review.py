import pytest

from termloom import projects
from termloom.accounts import users
from termloom.annotation import queue, review
from termloom.candidates import offers, unmatched
from termloom.decisions import log
from termloom.decisions.outdated import Outdated
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict
from termloom.lexicon import comments, searching
from termloom.store import Relation, Review, Side, State
from termloom.training import snapshot
from tests.support.ranked import ranked


@pytest.fixture
def team(small):
    small.second = users.create(small.session, "second", None)
    return small


def setting(shop, **changes):
    projects.change(shop.session, shop.project, projects.Changes(**changes))


def rule(shop, *answer):
    return shop.decide(*answer, voice=Voice.RULING, replaces_own=True)


def standing(shop, source):
    status = shop.status(source)
    return status.state, status.review, shop.translations(source)


def learnt(shop):
    task = snapshot.take(shop.session, shop.project).task
    return [*task.seeds, *task.rejected, *task.unanswerable]


def test_where_review_is_needed_only_a_reviewer_approves(team):
    setting(team, needs_review=True)
    team.decide("fever", "accept", "pyrexie", by=team.annotator)
    assert (standing(team, "fever"), learnt(team)) == ((State.IN_REVIEW, Review.PROPOSAL, []), [])
    ruling = rule(team, "fever", "accept", "fièvre")
    assert standing(team, "fever") == (State.TRANSLATED, None, ["fièvre"])
    team.undo(ruling)
    assert standing(team, "fever") == (State.IN_REVIEW, Review.PROPOSAL, [])
    team.decide("cough", "accept", "toux", voice=Voice.REVIEWER)
    assert team.translations("cough") == ["toux"]


@pytest.mark.parametrize("change", [("reject", "fièvre"), ("keep",), ("reopen",), ("accept", "pyrexie")])
def test_an_annotator_can_only_propose_to_change_a_ruling(team, change):
    team.decide("fever", "unsure", by=team.annotator)
    assert standing(team, "fever") == (State.IN_REVIEW, Review.UNSURE, [])
    rule(team, "fever", "accept", "fièvre")
    team.decide("fever", *change, by=team.annotator)
    assert standing(team, "fever") == (State.TRANSLATED, Review.PROPOSAL, ["fièvre"])
    rule(team, "fever", "accept", "fièvre")
    assert standing(team, "fever") == (State.TRANSLATED, None, ["fièvre"])


def test_a_blind_answer_reaches_nobody_and_no_model(team):
    setting(team, blind_percent=100)
    fever = team.concept("fever")
    team.decide("fever", "reject", "toux", by=team.annotator)
    team.decide("fever", "accept", "hyperthermie", by=team.annotator)
    comments.add(team.session, team.project, team.annotator, fever, "It is hyperthermie.")

    assert (standing(team, "fever"), learnt(team)) == ((State.OPEN, None, []), [])
    assert searching.best_terms(team.session, team.project, Side.TARGET, "hyper", 5) == []
    for reader, seen in (team.second, 0), (team.annotator, 2):
        assert len(team.session.scalars(log.decisions(team.project, reader)).all()) == seen
        assert [e.kind for e in team.timeline("fever", reader)].count("decision") == seen
        assert bool(comments.on(team.session, team.project, fever, reader)) == bool(seen)


def test_two_blind_answers_that_agree_count(team):
    setting(team, blind_percent=100)
    team.decide("cough", "accept", "toux", by=team.annotator)
    setting(team, blind_percent=0)
    assert queue.next_term(team.session, team.project, team.second).label == "cough"
    second = team.decide("cough", "accept", "toux", by=team.second)
    assert standing(team, "cough") == (State.TRANSLATED, None, ["toux"])
    assert learnt(team) == [("cough", "toux")]
    team.undo(second)
    assert standing(team, "cough") == (State.OPEN, None, [])


def test_agreement_does_not_replace_a_needed_review(team):
    setting(team, blind_percent=100, needs_review=True)
    for person in team.annotator, team.second:
        team.decide("cough", "accept", "toux", by=person)
        team.decide("fever", "none", by=person)
    assert standing(team, "cough") == (State.IN_REVIEW, Review.PROPOSAL, [])
    assert standing(team, "fever") == (State.NO_MATCH, None, [])


def test_a_disagreement_goes_to_review_even_if_a_reviewer_is_party_to_it(team):
    setting(team, blind_percent=100)
    team.decide("fever", "accept", "pyrexie", by=team.annotator)
    team.decide("fever", "synonym", "pyrexie", voice=Voice.REVIEWER)
    assert team.translations("fever") == ["pyrexie"]

    team.decide("S3", "accept", "froid", by=team.annotator)
    team.decide("S3", "synonym", "toux", voice=Voice.REVIEWER)
    team.decide("S3", "accept", "rhume", voice=Voice.REVIEWER)
    assert standing(team, "S3") == (State.IN_REVIEW, Review.DISAGREEMENT, [])
    assert queue.next_to_review(team.session, team.project, team.admin) == team.concept("S3")
    rule(team, "S3", "reject", "toux")
    assert review.sizes(team.project)[review.Pile.ALL] == 1
    rule(team, "S3", "accept", "rhume")
    assert standing(team, "S3") == (State.TRANSLATED, None, ["rhume"])


def test_the_parties_to_a_disagreement_do_not_see_each_others_answer(team):
    setting(team, blind_percent=100)
    team.decide("fever", "accept", "pyrexie", by=team.annotator)
    team.decide("fever", "accept", "fièvre", by=team.second)
    for reader, seen in (team.second, 1), (team.admin, 2):
        history = team.timeline("fever", reader)
        assert [event.kind for event in history].count("decision") == seen


def test_a_term_sent_back_is_open_again(team):
    team.decide("fever", "unsure", by=team.annotator)
    rule(team, "fever", "reopen")
    team.decide("fever", "accept", "fièvre", by=team.annotator)
    assert standing(team, "fever") == (State.TRANSLATED, None, ["fièvre"])


def test_going_back_replaces_ones_own_doubt(team):
    team.decide("fever", "unsure", by=team.annotator)
    team.decide("fever", "accept", "fièvre", by=team.annotator, replaces_own=True)
    assert standing(team, "fever") == (State.TRANSLATED, None, ["fièvre"])


def test_a_near_match_is_kept_but_is_no_translation(team):
    team.decide("acute bronchitis", "broader", "bronchite")
    [pair] = team.entry("S5").near
    assert (pair.term.text, pair.relation) == ("bronchite", Relation.BROADER)
    assert standing(team, "S5") == (State.NEAR_MATCH, None, [])
    assert snapshot.take(team.session, team.project).task.seeds == []


@pytest.mark.parametrize(
    ("proposal", "translations"),
    [
        ([("synonym", "pyrexie")], ["fièvre", "pyrexie"]),
        ([("prefer", "pyrexie")], ["pyrexie", "fièvre"]),
        ([("reject", "fièvre"), ("accept", "pyrexie")], ["pyrexie"]),
        ([("reopen",), ("accept", "pyrexie")], ["pyrexie"]),
    ],
)
def test_accepting_a_proposed_target_makes_the_proposed_change(team, proposal, translations):
    rule(team, "fever", "accept", "fièvre")
    for change in proposal:
        team.decide("fever", *change, by=team.annotator)
    ruling = rule(team, "fever", "accept", "pyrexie")
    assert standing(team, "fever") == (State.TRANSLATED, None, translations)
    team.undo(ruling)
    assert standing(team, "fever") == (State.TRANSLATED, Review.PROPOSAL, ["fièvre"])


def test_a_reviewer_is_offered_the_preferred_targets_before_the_synonyms(team):
    setting(team, blind_percent=100)
    team.decide("fever", "synonym", "pyrexie", by=team.annotator)
    team.decide("fever", "accept", "fièvre", by=team.annotator)
    team.decide("fever", "close", "rhume", by=team.second)
    offer = offers.for_reviewer(team.session, [], team.history("fever").outcome())
    assert [candidate.text for candidate in offer] == ["fièvre", "rhume", "pyrexie"]


def test_agreeing_on_a_synonym_does_not_approve_the_rest_of_a_blind_answer(team):
    setting(team, blind_percent=100)
    team.decide("fever", "accept", "fièvre", by=team.annotator)
    agreeing = team.decide("fever", "synonym", "fièvre", by=team.second, version=0)
    team.decide("fever", "accept", "toux", by=team.second, version=agreeing.revision)
    assert standing(team, "fever") == (State.TRANSLATED, Review.PROPOSAL, ["fièvre"])


def test_those_who_disagree_cannot_read_each_others_answer_until_it_is_settled(team):
    setting(team, blind_percent=100)
    fever = team.concept("fever")
    comments.add(team.session, team.project, team.annotator, fever, "It is pyrexie.")
    team.decide("fever", "accept", "pyrexie", by=team.annotator)
    team.decide("fever", "accept", "fièvre", by=team.second)

    def seen_by(reader):
        said = team.session.scalars(log.decisions(team.project, reader))
        return "pyrexie" in [each.target_text for each in said], bool(
            comments.on(team.session, team.project, fever, reader)
        )

    assert [seen_by(team.second), seen_by(team.admin)] == [(False, False), (True, True)]
    rule(team, "fever", "accept", "fièvre")
    assert seen_by(team.second) == (True, True)


def test_an_undo_cannot_change_what_a_reviewer_settled(team):
    team.load("seed", "source,target\nfever,toux\n")
    rejection = team.decide("fever", "reject", "toux", by=team.annotator)
    team.undo(team.decide("fever", "unsure", by=team.annotator))
    rule(team, "fever", "accept", "fièvre")
    with pytest.raises(Conflict, match="reviewer has since settled"):
        team.undo(rejection)
    assert team.translations("fever") == ["fièvre"]


def test_an_overruled_proposal_does_not_come_back_with_its_term(team):
    setting(team, needs_review=True)
    team.decide("fever", "accept", "toux", by=team.annotator)
    rule(team, "fever", "none")
    strong = {team.concept("fever").id: ranked(team, "fièvre", 0.9)}
    unmatched.bring_back(team.session, team.project, strong)
    team.session.commit()
    assert standing(team, "fever") == (State.OPEN, None, [])
    team.decide("fever", "none", voice=Voice.REVIEWER)
    assert standing(team, "fever") == (State.NO_MATCH, None, [])


def test_a_blind_round_ends_when_an_import_translates_the_term(team):
    setting(team, blind_percent=100, needs_review=True)
    team.decide("fever", "reject", "rhume", by=team.annotator)
    team.load("seed", "source,target\nfever,toux\n")
    team.decide("fever", "reject", "toux", by=team.annotator)
    assert standing(team, "fever") == (State.TRANSLATED, Review.PROPOSAL, ["toux"])


def test_an_answer_to_a_term_that_a_release_has_changed_is_refused(team):
    team.load("source", "id\tterm\nS1\thay fever\n", release=True)
    with pytest.raises(Outdated) as refusal:
        team.decide("S1", "accept", "fièvre", version=0)
    assert ("fever", "hay fever") in [
        (each.change.before, each.change.after) for each in refusal.value.news[:1]
    ]

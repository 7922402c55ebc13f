"""An answer says what the person saw, and an action of several steps is one unit."""

import pytest

from termloom.annotation import card
from termloom.decisions import outdated
from termloom.decisions.outdated import Outdated
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict
from termloom.lexicon import comments
from termloom.reports import agreement, progress
from termloom.store import Review, State, Term


def shown_to(shop, source, user, voice=Voice.ANNOTATOR):
    def suggest(concept):
        return shop.suggester.for_card(shop.session, shop.project, concept)

    return card.of(shop.session, shop.project, user, shop.concept(source), voice, suggest)


def press(shop, seen, verdict, target=None, by=None, voice=Voice.ANNOTATOR):
    given = {"version": seen.version, "shown": seen.shown, "model_id": seen.model and seen.model.id}
    return shop.decide(
        seen.concept.own_id, verdict, target, by or shop.annotator, replaces_own=True, voice=voice, **given
    )


def answer(shop, source, verdict, target=None, by=None, voice=Voice.ANNOTATOR):
    return press(shop, shown_to(shop, source, by or shop.annotator, voice), verdict, target, by, voice)


@pytest.mark.parametrize("late", [("none",), ("unsure",), ("accept", "toux"), ("reject", "hyperthermie")])
@pytest.mark.parametrize("same_person", [True, False])
def test_an_answer_to_an_outdated_view_destroys_nothing(small, late, same_person):
    other_tab = shown_to(small, "S1", small.annotator)
    typed = answer(small, "S1", "accept", "hyperthermie", small.annotator if same_person else small.admin)
    with pytest.raises(Outdated) as refusal:
        press(small, other_tab, *late)
    small.session.commit()
    assert [each.change for each in refusal.value.news] == [typed]
    assert (small.translations("S1"), small.status("S1").review) == (["hyperthermie"], None)


def test_what_changes_nothing_for_the_answer_does_not_stop_it(small):
    seen = shown_to(small, "S1", small.annotator)
    small.decide("S1", "skip")
    small.decide("S1", "reject", "toux")
    small.revise(small.concept("S1"), definition="Heat.")
    press(small, seen, "accept", "fièvre")
    press(small, seen, "accept", "fièvre", small.admin)
    assert small.translations("S1") == ["fièvre"]


def test_two_blind_answers_given_at_once_do_not_learn_of_each_other(small):
    small.set(blind_percent=100)
    seen = shown_to(small, "S1", small.annotator)
    small.decide("S1", "accept", "pyrexie")
    press(small, seen, "accept", "fièvre")
    with pytest.raises(Outdated) as refusal:
        press(small, seen, "none")
    assert [each.change.target_text for each in refusal.value.news] == ["fièvre"]


def test_the_second_of_two_reviewers_is_told(small):
    small.decide("S1", "unsure", by=small.annotator)
    second = small.member("second", "reviewer")
    seen = shown_to(small, "S1", second, Voice.RULING)
    answer(small, "S1", "accept", "fièvre", small.admin, Voice.RULING)
    with pytest.raises(Outdated):
        press(small, seen, "accept", "pyrexie", second, Voice.RULING)
    assert small.exported() == [("fever", "fièvre")]


@pytest.mark.parametrize("earlier", [["fièvre"], ["fièvre", "pyrexie"]])
def test_undoing_a_replacement_brings_back_what_it_replaced(small, earlier):
    for text in earlier:
        small.decide("S1", "accept", text, small.annotator)
    replacement = answer(small, "S1", "accept", "toux")
    assert small.translations("S1") == ["toux"]
    small.undo(replacement)
    assert small.translations("S1") == earlier


def test_a_digit_on_a_second_translation_makes_it_the_preferred_one(small):
    for text in "fièvre", "pyrexie":
        small.decide("S1", "accept", text, small.annotator)
    answer(small, "S1", "accept", "pyrexie")
    assert small.translations("S1") == ["pyrexie", "fièvre"]


def test_a_mended_slip_keeps_the_rank_that_the_model_gave(small):
    small.train()
    first, second, *_ = (each.text for each in shown_to(small, "S5", small.annotator).candidates)
    answer(small, "S5", "accept", second)
    assert [each.text for each in shown_to(small, "S5", small.annotator).candidates[:2]] == [second, first]
    mended = answer(small, "S5", "accept", first)
    assert (mended.rank, mended.shown[:2]) == (1, [second, first])
    assert progress.places(small.session, small.project).share_first == 1


@pytest.mark.parametrize("verdict", [("reopen",), ("reject", "fièvre")])
def test_a_reviewer_who_sets_an_agreement_aside_starts_a_new_round(small, verdict):
    small.set(blind_percent=100)
    second = small.member("second")
    old = [answer(small, "S1", "accept", "fièvre", person) for person in (small.annotator, second)]
    agreed = agreement.measure(small.session, small.project)
    small.decide("S1", *verdict, voice=Voice.REVIEWER)
    answer(small, "S1", "accept", "pyrexie")
    status = small.status("S1")
    assert (status.state, status.review, status.first_opinion_by) == (State.OPEN, None, small.annotator.id)
    if verdict[0] == "reject":
        with pytest.raises(Conflict, match="rest on this one"):
            small.undo(old[0])
    answer(small, "S1", "accept", "pyrexie", second)
    assert small.translations("S1") == ["pyrexie"]
    assert agreement.measure(small.session, small.project) == agreed


@pytest.mark.parametrize("guard", ["review switched on", "agreed blind"])
def test_changing_ones_own_pair_is_a_proposal_where_others_have_a_say(small, guard):
    if guard == "agreed blind":
        small.set(blind_percent=100)
        small.decide("S1", "accept", "fièvre")
    accepted = answer(small, "S1", "accept", "fièvre")
    if guard == "review switched on":
        small.set(needs_review=True)
        with pytest.raises(Conflict, match="without a reviewer"):
            small.undo(accepted)
    answer(small, "S1", "accept", "pyrexie")
    assert (small.translations("S1"), small.status("S1").review) == (["fièvre"], Review.PROPOSAL)
    answer(small, "S1", "accept", "fièvre")
    if guard == "review switched on":
        assert small.status("S1").review is None
    answer(small, "S1", "accept", "pyrexie")
    answer(small, "S1", "accept", "pyrexie", small.member("reviewer", "reviewer"), Voice.RULING)
    assert (small.translations("S1"), small.status("S1").review) == (["pyrexie"], None)


def test_an_annotators_edit_of_a_settled_pair_is_a_proposal(small):
    small.decide("S1", "accept", "fievr", voice=Voice.RULING)
    small.decide("S2", "accept", "toux", voice=Voice.RULING)
    small.decide("S5", "accept", "bronchite aiguë", voice=Voice.RULING)
    exported = small.exported()
    assert small.correct(small.target("fievr"), "état fébrile", by=small.annotator)
    assert small.retire(small.target("toux"), by=small.annotator)
    assert small.correct(small.concept("S5").terms[0], "bronchitis", by=small.annotator)
    assert small.exported() == exported
    assert [small.status(id).review for id in ("S1", "S2", "S5")] == [Review.PROPOSAL] * 2 + [Review.UNSURE]
    [wish] = comments.on(small.session, small.project, small.concept("S5"))
    assert wish.text == "Please correct “acute bronchitis” to “bronchitis”."

    assert shown_to(small, "S1", small.admin, Voice.RULING).candidates[0].text == "état fébrile"
    answer(small, "S1", "accept", "état fébrile", small.admin, Voice.RULING)
    assert small.translations("S1") == ["état fébrile"]
    assert not small.correct(small.target("rhume"), "coryza", by=small.annotator)


def test_a_page_that_stays_does_not_pass_over_a_rejection_that_it_lacks(small):
    seen = shown_to(small, "S1", small.annotator)
    own = press(small, seen, "reject", "toux")
    assert outdated.version_after(small.session, small.project, own, seen.version) == own.revision
    small.decide("S1", "reject", "fièvre")
    later = small.decide("S1", "synonym", "hyperthermie", small.annotator, version=own.revision)
    assert outdated.version_after(small.session, small.project, later, own.revision) == own.revision


@pytest.mark.parametrize("side", ["source", "target"])
def test_a_term_is_not_retired_from_a_page_that_lacks_its_new_pair(small, side):
    seen = small.project.revision
    small.decide("S1", "accept", "fièvre")
    term = small.target("fièvre") if side == "target" else small.concept("S1").terms[0]
    with pytest.raises(Outdated):
        small.revise(term.concept, small.annotator, retired={term.id: True}, version=seen)
    assert small.translations("S1") == ["fièvre"]
    small.revise(term.concept, small.annotator, definition="Heat.", version=seen)


def test_an_answer_that_another_tab_has_replaced_is_not_reported_as_undone(small):
    first = answer(small, "S1", "accept", "fièvre")
    second = answer(small, "S1", "accept", "hyperthermie")
    with pytest.raises(Conflict, match="has replaced this one"):
        small.undo(first)
    assert small.timeline("S1")[:2] == [second, first]


def test_the_correction_of_a_blind_answer_stays_hidden_too(small):
    small.set(blind_percent=100)
    other = small.member("other")
    seen = shown_to(small, "S1", other)
    typed = answer(small, "S1", "accept", "fievre typée")
    small.correct(small.session.get(Term, typed.term_id), "fièvre tapée", small.annotator)
    assert [each.kind for each in small.timeline("S1", other)] == ["import"]
    assert press(small, seen, "accept", "toux", other).blind


def test_an_agreed_pair_is_changed_only_through_a_reviewer(small):
    small.set(blind_percent=100)
    other = small.member("other")
    answer(small, "S1", "accept", "fièvre")
    small.undo(answer(small, "S1", "accept", "fièvre", other))
    assert small.translations("S1") == []
    answer(small, "S1", "accept", "fièvre", other)
    assert small.correct(small.target("fièvre"), "banane", small.annotator)
    assert answer(small, "S1", "reject", "fièvre", other).proposed
    assert small.translations("S1") == ["fièvre"]


def test_a_pair_that_a_reviewer_removed_comes_back_only_through_a_reviewer(small):
    answer(small, "S1", "accept", "toux")
    small.decide("S1", "reject", "toux", voice=Voice.REVIEWER)
    assert answer(small, "S1", "accept", "toux").proposed
    assert small.translations("S1") == []


def test_only_the_edit_of_a_settled_term_waits_and_a_second_one_replaces_it(small):
    small.decide("S1", "accept", "fièvre", voice=Voice.RULING)
    term = small.target("fièvre")
    small.revise(term.concept, new_synonym="pyrexi")
    spellings = {small.target("pyrexi").id: "pyrexies", term.id: "Fièvr"}
    assert small.revise(term.concept, small.annotator, spellings=spellings)
    assert small.target("pyrexies").concept == term.concept
    small.correct(term, "Fièvre", small.annotator)
    assert [each.target_text for each in small.history("S1").outcome().waiting] == ["fièvre", "Fièvre"]


@pytest.fixture
def misspelt(small):
    """An annotator has proposed to correct the settled translation of two terms."""
    small.load("target", "id\tterm\nT1\trume\n")
    for source in "S3", "S4":
        small.decide(source, "accept", "rume", voice=Voice.RULING)
    assert small.correct(small.target("rume"), "rhume banal", small.annotator)
    return small


def targets_of(shop, source):
    return [(each.term.concept.own_id, each.term.text) for each in shop.entry(source).exact]


@pytest.mark.on("sqlite", "postgres")
def test_an_approved_correction_respells_the_term_itself_until_it_is_undone(misspelt):
    ruling = answer(misspelt, "S3", "accept", "rhume banal", misspelt.admin, Voice.RULING)
    assert targets_of(misspelt, "S3") == targets_of(misspelt, "S4") == [("T1", "rhume banal")]
    assert misspelt.status("S3").review is None
    misspelt.undo(ruling)
    assert (targets_of(misspelt, "S3"), misspelt.status("S3").review) == ([("T1", "rume")], Review.PROPOSAL)


def test_a_correction_goes_with_the_ruling_that_is_replaced_and_comes_back_with_it(misspelt):
    answer(misspelt, "S3", "accept", "rhume banal", misspelt.admin, Voice.RULING)
    second_thought = answer(misspelt, "S3", "accept", "rume", misspelt.admin, Voice.RULING)
    assert targets_of(misspelt, "S3") == [("T1", "rume")]
    misspelt.undo(second_thought)
    assert targets_of(misspelt, "S3") == [("T1", "rhume banal")]


def test_a_correction_stays_once_it_is_approved_for_another_term_too(misspelt):
    first = answer(misspelt, "S3", "accept", "rhume banal", misspelt.admin, Voice.RULING)
    shown = shown_to(misspelt, "S4", misspelt.admin, Voice.RULING).candidates
    assert [each.text for each in shown] == ["rhume banal"]
    answer(misspelt, "S4", "accept", "rhume banal", misspelt.admin, Voice.RULING)
    misspelt.undo(first)
    assert (targets_of(misspelt, "S4"), misspelt.status("S4").review) == ([("T1", "rhume banal")], None)

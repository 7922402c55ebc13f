from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from termloom import projects
from termloom.accounts import users
from termloom.annotation import queue, reservations, sheets
from termloom.annotation.queue import Leftovers
from termloom.decisions import recording
from termloom.decisions.answers import Answer
from termloom.details import hierarchy, values
from termloom.details.by_hand import DetailChanges
from termloom.store import Concept, Order, Project, Reservation, State, Status, User, Verdict, now
from tests.support.ranked import numbered

pytestmark = pytest.mark.on("sqlite", "postgres")


def next_id(shop, user):
    concept = queue.next_term(shop.session, shop.project, user)
    return concept and concept.own_id


def test_the_surest_term_comes_first(small):
    small.train()
    assert next_id(small, small.admin) == "S5"


@pytest.mark.parametrize("order", [Order.SUREST, Order.INSTRUCTIVE])
def test_a_reopened_term_has_its_place_again_at_once(shop, order):
    numbered(shop, 9)
    shop.session.execute(update(Status).values(teaching_place=Status.concept_id))
    shop.set(queue_order=order)
    decided = [shop.decide(f"S{number}", "none") for number in range(5)]
    assert next_id(shop, shop.member("first")) == "S5"
    shop.undo(decided[0])
    shop.undo(decided[4])
    assert [next_id(shop, shop.member(name)) for name in ("second", "third", "fourth")] == ["S0", "S4", "S6"]


def test_a_term_is_held_for_one_person_until_its_reservation_expires(small):
    assert [next_id(small, user) for user in (small.admin, small.annotator, small.admin)] == [
        "S1",
        "S2",
        "S1",
    ]
    small.session.execute(update(Reservation).values(expires_at=now()))
    small.decide("S2", "none", by=small.annotator)
    assert next_id(small, small.annotator) == "S1"
    assert next_id(small, small.admin) == "S3"


def test_skipped_terms_come_last_and_only_for_who_skipped_them(small):
    order = []
    for _ in range(6):
        order.append(next_id(small, small.admin))
        small.decide(order[-1], "skip")
    assert order == ["S1", "S2", "S3", "S4", "S5", "S1"]
    assert next_id(small, small.admin) == "S2"
    assert next_id(small, small.annotator) == "S1"


def test_each_person_chooses_their_order_and_search(small):
    small.train()
    queue.choose(small.session, small.project, small.admin, Order.FILE)
    queue.choose(small.session, small.project, small.annotator, Order.FILE, "COLD")
    assert [next_id(small, user) for user in (small.admin, small.annotator)] == ["S1", "S3"]


def test_an_empty_queue_says_why(small):
    queue.choose(small.session, small.project, small.annotator, Order.FILE, "co")
    small.decide("S2", "unsure", by=small.annotator)
    projects.change(small.session, small.project, projects.Changes(blind_percent=100))
    small.decide("S3", "none", by=small.annotator)
    reservations.hold(small.session, small.project, small.admin, small.concept("S4"))
    assert next_id(small, small.annotator) is None
    assert queue.leftovers(small.session, small.project, small.annotator) == Leftovers(
        outside_search=2, with_others=1, for_second_annotator=1, in_review=1
    )
    assert (
        reservations.hold(small.session, small.project, small.annotator, small.concept("S4")) == small.admin
    )


def test_terms_that_wait_for_a_second_answer_come_first_in_file_order(small):
    projects.change(small.session, small.project, projects.Changes(blind_percent=100))
    small.decide("S4", "none", by=small.annotator)
    small.decide("S2", "none", by=small.member("later"))
    assert next_id(small, small.member("third")) == "S2"


def test_an_accept_lowers_its_target_for_other_terms_at_once(small):
    small.train()
    assert small.candidates("S5")[0].text == "bronchite aiguë"
    decision = small.decide("cough", "accept", "bronchite aiguë")
    first, *others = small.candidates("S5")
    [taken] = [candidate for candidate in others if candidate.taken_by]
    assert (first.text, taken.text) == ("bronchiolite aiguë", "bronchite aiguë")
    small.undo(decision)
    assert small.candidates("S5")[0].text == "bronchite aiguë"


def test_a_term_without_a_match_comes_back_once_for_a_strong_new_candidate(small):
    small.load("source", "hepatomegaly\n")
    small.train()
    for term in "hepatomegaly", "acute bronchitis":
        small.decide(term, "none")
    small.load("target", "hépatomégalie\n")
    small.train()
    assert small.state("acute bronchitis") is State.NO_MATCH
    assert small.state("hepatomegaly") is State.OPEN
    small.decide("hepatomegaly", "none")
    small.train()
    assert small.state("hepatomegaly") is State.NO_MATCH


def test_twenty_annotators_share_no_term_but_the_blind_ones(shop):
    shop.load("source", "".join(f"term {number}\n" for number in range(60)))
    projects.change(shop.session, shop.project, projects.Changes(blind_percent=25))
    user_ids = [users.create(shop.session, f"person {number}", None).id for number in range(20)]

    def work(user_id):
        given = []
        with shop.database.session() as session:
            project, user = session.scalar(select(Project)), session.get(User, user_id)
            while concept := queue.next_term(session, project, user):
                decision = recording.record(session, project, user, concept, Answer(Verdict.NONE))
                given.append((concept.id, user_id, decision.blind))
        return given

    with ThreadPoolExecutor(20) as pool:
        given = [turn for turns in pool.map(work, user_ids) for turn in turns]
    # The last blind terms may have been left for someone who had already gone.
    given += work(shop.annotator.id)
    blind = {concept_id for concept_id, _, is_blind in given if is_blind}
    assert 5 < len(blind) < 25
    for concept_id in shop.session.scalars(select(Concept.id)).all():
        people = [user_id for id, user_id, _ in given if id == concept_id]
        assert len(people) == len(set(people)) == (2 if concept_id in blind else 1)


def test_a_sheet_keeps_its_terms_from_the_queue(small):
    small.train()
    assert len(sheets.next_sheet(small.session, small.project, small.admin)) == 5
    assert next_id(small, small.annotator) is None
    assert {next_id(small, small.admin), next_id(small, small.annotator)}.isdisjoint({None})


def test_a_target_that_an_import_takes_ranks_lower_before_any_retraining(small):
    small.train()
    small.load("seed", "source,target\ncough,bronchite aiguë\n")
    assert small.candidates("S5")[0].text == "bronchiolite aiguë"


def test_a_term_that_lost_its_translation_says_which(small):
    small.decide("fever", "accept", "fièvre")
    small.retire(small.target("fièvre"), True)
    assert small.history("fever").retired_translations() == [small.target("fièvre").id]


def test_a_branch_is_looked_up_again_after_an_import_or_an_edit_but_not_after_decisions(small, monkeypatch):
    def decide_next():
        if id := next_id(small, small.admin):
            small.decide(id, "none")
        return id

    small.load("source", "id\tterm\tparent\nS2\tcough\t\nS4\tcold\tS2\nS6\tcroup\tS2\nS7\tpertussis\tS6\n")
    queue.choose(small.session, small.project, small.admin, Order.FILE, branch="S2")
    assert [decide_next(), decide_next()] == ["S2", "S4"]
    with monkeypatch.context() as patch:
        patch.delattr(hierarchy, "branch")
        assert [decide_next(), decide_next(), decide_next()] == ["S6", "S7", None]
    small.revise(small.concept("S1"), details=DetailChanges(added=[values.parent("S7")]))
    assert [decide_next(), decide_next()] == ["S1", None]
    small.add_language("de").load("source", "id\tterm\tparent\nS8\twheezing\tS1\n")
    assert [decide_next(), decide_next()] == ["S8", None]


@pytest.mark.parametrize(("search", "found"), [("cold", "S4"), ("fever", None), ("absent", None)])
def test_a_search_and_a_branch_hold_together(small, search, found):
    small.revise(small.concept("S4"), details=DetailChanges(added=[values.parent("S2")]))
    queue.choose(small.session, small.project, small.admin, Order.FILE, search, "S2")
    assert next_id(small, small.admin) == found


def test_a_retired_term_takes_no_target_from_the_others(shop):
    numbered(shop, 2)
    shop.decide("S1", "accept", "terme 0")
    shop.retire(shop.concept("S1").terms[0])
    assert shop.candidates("S0", 1)[0].score == 0.99

from sqlalchemy import update

from termloom.curation import queue
from termloom.store import Reservation, now


def next_id(shop, user):
    concept = queue.next_term(shop.session, shop.project, user)
    return concept and concept.own_id


def test_the_surest_term_comes_first(small):
    small.train()
    assert next_id(small, small.admin) == "S5"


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

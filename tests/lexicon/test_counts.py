import pytest

from termloom.bulk import accepting
from termloom.candidates import unmatched
from termloom.imports.taking_back import take_back
from termloom.lexicon import browsing, editing
from termloom.lexicon.browsing import Show
from termloom.projects import counts
from termloom.store import Side
from termloom.store.paging import Window
from tests.support.ranked import check_sample, numbered, ranked

pytestmark = pytest.mark.on("sqlite", "postgres")

LISTS = [(Side.SOURCE, show) for show in Show] + [(Side.TARGET, Show.ALL), (Side.TARGET, Show.RETIRED)]


def page(shop, side, show, window, search=""):
    found = browsing.entries(shop.session, shop.project, side, search, show, window)
    return [entry.concept.id for entry in found.items], found.total


def test_pages_from_either_end_make_up_the_list(small):
    for side in Side:
        whole, total = page(small, side, Show.ALL, Window())
        assert total == len(whole) > 4
        for offset in range(total + 3):
            assert page(small, side, Show.ALL, Window(offset, 2)) == (whole[offset : offset + 2], total)


def test_stored_counts_follow_every_kind_of_change(shop):
    numbered(shop, 14)
    by_admin = shop.session, shop.project, shop.admin

    def counted(change=None):
        # Every term has an "e", and a search is counted afresh.
        for side, show in LISTS:
            assert page(shop, side, show, Window()) == page(shop, side, show, Window(), search="e e")
        return change

    counted()
    counted(shop.undo(counted(shop.decide("S0", "accept", "typed"))))
    counted(editing.add_concept(*by_admin, Side.SOURCE, "one more"))
    counted(shop.retire(shop.target("autre"), True))
    counted(take_back(shop.session, shop.project, counted(shop.load("seed", "fever\tfièvre\n"))))
    drawn = accepting.draw(*by_admin, 0.9, 10)
    counted(check_sample(shop, drawn))
    counted(accepting.accept(*by_admin, drawn.id))
    counted(accepting.undo(*by_admin, drawn.id))


def test_a_term_that_a_model_brings_back_is_counted_as_open(small):
    small.decide("fever", "none")
    assert counts.of(small.project).done == 1
    best = {small.concept("fever").id: ranked(small, "fièvre", 0.9)}
    unmatched.bring_back(small.session, small.project, best)
    small.session.commit()
    assert counts.of(small.project).done == 0

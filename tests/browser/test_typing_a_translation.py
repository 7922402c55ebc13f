import pytest
from playwright.sync_api import expect

from tests.support.desk import ANSWERS, SEARCHES, SlowNetwork, log


@pytest.fixture
def small(small):
    small.load("target", "Gynécomastie\n")
    return small


@pytest.mark.parametrize("typed", ["Coma", "FIEV", "fièvre", "sux 10"])
def test_enter_saves_what_was_typed(desk, small, typed):
    desk.results_for(typed)
    desk.press("Enter")
    expect(desk.status).to_contain_text("Saved")
    assert log(small) == [("accept", typed)]


def test_enter_saves_a_result_that_was_chosen(desk, small):
    desk.results_for("Coma")
    desk.hurry("ArrowDown", "Enter")
    expect(desk.status).to_contain_text("Saved")
    assert log(small) == [("accept", "Gynécomastie")]


def test_typing_on_takes_the_choice_back_and_enter_waits_for_no_results(desk, small):
    desk.results_for("Com")
    SlowNetwork(desk.page, SEARCHES)
    desk.hurry("ArrowDown", "a", "Enter")
    expect(desk.status).to_contain_text("Saved")
    assert log(small) == [("accept", "Coma")]
    expect(desk.search).to_have_value("")


def test_reaching_for_a_result_that_is_not_there_saves_nothing(desk, small):
    desk.stop_time()
    desk.type("fiev")
    desk.hurry("ArrowDown", "Enter")
    expect(desk.hint).to_contain_text("Ignored")
    desk.page.clock.resume()
    desk.ready()
    assert log(small) == []


def test_a_translation_typed_offline_is_kept_and_sent_again(desk, small):
    desk.page.context.set_offline(True)
    desk.type("bronchite vive")
    desk.hurry("Enter")
    expect(desk.trouble).to_contain_text("Not saved yet")
    expect(desk.page.locator("#search.pending")).to_have_value("bronchite vive")
    desk.page.context.set_offline(False)
    expect(desk.status).to_contain_text("Saved")
    assert log(small) == [("accept", "bronchite vive")]


def test_a_typed_synonym_joins_the_candidates_without_any_results(desk, small):
    SlowNetwork(desk.page, SEARCHES)
    desk.type(' <b>"vive"  $& ')
    desk.hurry("Shift+Enter", "Escape")
    expect(desk.page.locator("#candidates .approved .target")).to_have_text('<b>"vive" $&')
    desk.page.get_by_role("button", name='Reject <b>"vive" $&').click()
    expect(desk.page.locator("#candidates .rejected")).to_be_visible()
    assert log(small) == [("synonym", '<b>"vive" $&'), ("reject", '<b>"vive" $&')]


def test_the_results_mark_what_was_just_rejected_or_added(desk):
    assert desk.candidates()[:2] == ["bronchite aiguë", "bronchiolite aiguë"]
    desk.press("x")
    desk.press("Space")
    desk.ready()
    results = desk.results_for("bronch")
    expect(results.filter(has_text="bronchite aiguë").get_by_text("Rejected")).to_be_visible()
    expect(results.filter(has_text="bronchiolite aiguë").get_by_text("Accepted")).to_be_visible()


def test_a_new_term_does_not_interrupt_typing(desk, small):
    network = SlowNetwork(desk.page, ANSWERS)
    desk.press("1")
    desk.type("tou")
    network.let_through(1)
    expect(desk.status).to_contain_text("Saved")
    desk.press("x")
    expect(desk.search).to_have_value("toux")
    assert log(small) == [("accept", "bronchite aiguë")]

"""Keys that come faster than the screen or the network."""

from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.support.desk import ANSWERS, SlowNetwork, log

OUTDATED_NOTE = """<p id="outdated" class="note warn">Someone translated this term.
  <button data-verdict="synonym" data-text="bronchite aiguë">Add it anyway</button></p>"""


@pytest.fixture
def network(desk):
    return SlowNetwork(desk.page, ANSWERS)


def fields_of(route):
    return {name: value for name, [value] in parse_qs(route.request.post_data).items()}


def test_x_twice_rejects_one_row(desk, small):
    desk.stop_time()
    desk.hurry("x")
    expect(desk.status).to_contain_text("Saved")
    desk.page.clock.run_for(300)
    desk.hurry("x")
    expect(desk.hint).to_contain_text("Ignored")
    desk.page.clock.resume()
    desk.ready()
    assert log(small) == [("reject", "bronchite aiguë")]


def test_a_double_click_or_a_second_undo_counts_once(desk, small):
    desk.stop_time()
    desk.page.get_by_role("button", name="Reject bronchite aiguë").dblclick()
    expect(desk.hint).to_contain_text("already rejected")
    desk.page.clock.run_for(1000)
    desk.press("Space")
    desk.ready()
    desk.hurry("u")
    expect(desk.status).to_contain_text("Undone")
    desk.hurry("u")
    expect(desk.hint).to_contain_text("Ignored")
    assert [verdict for verdict, _ in log(small)] == ["reject", "synonym", "undo"]


def test_answers_wait_in_line_on_a_slow_network(desk, small, network):
    first, second, *_ = desk.candidates()
    desk.stop_time()
    desk.hurry("ArrowDown", "Space", "1")
    expect(desk.page.locator(".pending .target")).to_have_text([first, second])
    expect(desk.page.locator(".approved")).to_have_count(0)
    desk.hurry("2")
    expect(desk.hint).to_contain_text("the next term is not here yet")
    desk.page.clock.resume()
    network.let_through(2)
    assert desk.term() != "acute bronchitis"
    assert log(small) == [("synonym", second), ("accept", first)]


def test_undo_follows_an_answer_that_is_on_its_way(desk, small, network):
    desk.hurry("1", "u")
    network.let_through(1)
    expect(desk.status).to_contain_text("Undone")
    assert (desk.term(), small.exported()) == ("acute bronchitis", [])


def test_next_term_follows_a_synonym_that_is_on_its_way(desk, small, network):
    desk.hurry("Space", "ArrowRight")
    network.let_through(1)
    assert desk.term() != "acute bronchitis"
    assert log(small) == [("synonym", "bronchite aiguë")]


def test_a_key_with_nothing_to_act_on_says_so(desk, small):
    desk.stop_time()
    for key, reason in ("9", "no candidate 9"), ("u", "nothing to undo"), ("o", "does nothing"):
        desk.press(key)
        expect(desk.hint).to_contain_text(reason)
    assert log(small) == []


def test_each_answer_carries_the_version_that_the_one_before_made(desk, network):
    desk.page.locator("#desk").evaluate(
        "desk => Object.assign(desk.dataset, {version: 'v1', shown: 'these'})"
    )
    desk.hurry("x", "2")
    reject = network.next_request()
    reject.fulfill(body='<p id="status" data-version="v2"></p>')
    sent = [fields_of(route) for route in (reject, network.next_request())]
    assert [(fields["version"], fields["shown"]) for fields in sent] == [("v1", "these"), ("v2", "these")]


def test_an_outdated_card_drops_the_line_and_hands_typed_text_back(desk, small, network):
    card = desk.page.locator("#desk").evaluate("desk => desk.outerHTML")
    card = card.replace('id="desk"', 'id="desk" data-outdated')
    card = card.replace('<ol id="candidates"', OUTDATED_NOTE + '<ol id="candidates"')
    desk.hurry("Space")
    desk.type("vive")
    desk.hurry("Shift+Enter", "Escape")
    desk.type("forte")
    desk.hurry("Enter")
    network.next_request().fulfill(body=card, content_type="text/html; charset=utf-8")

    expect(desk.trouble).to_contain_text("dropped: synonym “vive”, accept “forte”")
    expect(desk.page.locator("[aria-live=assertive]")).to_contain_text("Someone translated this term.")
    expect(desk.search).to_have_value("forte")
    assert desk.candidates()[-1] == "vive"
    expect(desk.page.locator(".approved, .pending")).to_have_count(0)
    assert network.held == []

    desk.page.get_by_role("button", name="Add it anyway").click()
    network.let_through(1)
    expect(desk.page.locator("#outdated")).to_have_count(0)
    expect(desk.page.locator("#candidates .approved .target")).to_have_text("bronchite aiguë")
    assert log(small) == [("synonym", "bronchite aiguë")]


def test_a_refusal_drops_the_line_and_says_so(desk, small, network):
    desk.hurry("Space", "2")
    network.next_request().fulfill(status=409, body='<p class="note">It has been retired.</p>')
    expect(desk.trouble).to_have_text(
        "Not saved. It has been retired. Your next steps were dropped: accept “bronchiolite aiguë”."
    )
    assert (desk.term(), network.held) == ("acute bronchitis", [])
    expect(desk.page.locator(".approved, .pending")).to_have_count(0)
    expect(desk.page.get_by_role("button", name="Skip")).to_be_visible()

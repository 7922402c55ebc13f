from playwright.sync_api import expect

from tests.support.desk import Desk, log
from tests.support.in_process import serving
from tests.support.ports import reserved_port


def test_reject_synonym_accept_back_and_undo(desk, small):
    first, second, third, *_ = listed = desk.candidates()
    for key in "ArrowDown", "x", "Space":
        desk.press(key)
    assert desk.candidates() == listed
    desk.press("1")
    assert desk.term() != "acute bronchitis"
    assert log(small) == [("reject", second), ("synonym", third), ("accept", first)]
    expect(desk.page.locator("#tally")).to_contain_text("1 of 5")

    desk.press("ArrowLeft")
    assert (desk.term(), desk.candidates()[:2]) == ("acute bronchitis", [first, third])
    for _ in range(3):
        desk.press("u")
    assert desk.candidates() == listed
    assert small.exported() == []


def test_going_back_replaces_a_slip(desk, small):
    for key in "2", "ArrowLeft", "2":
        desk.press(key)
    desk.ready()
    assert small.exported() == [("acute bronchitis", "bronchite aiguë")]


def test_a_key_pressed_twice_decides_one_term(desk, small):
    desk.stop_time()
    desk.press("1")
    expect(desk.status).to_contain_text("Saved")
    desk.hurry("1")
    expect(desk.hint).to_contain_text("only just appeared")
    desk.page.clock.resume()
    desk.ready()
    assert len(log(small)) == 1


def test_digits_work_by_position_and_not_while_composing(desk, small):
    desk.page.dispatch_event("body", "keydown", {"key": "1", "code": "Digit1", "isComposing": True})
    desk.page.dispatch_event("body", "keydown", {"key": "é", "code": "Digit2"})
    expect(desk.status).to_contain_text("Saved")
    assert log(small) == [("accept", "bronchiolite aiguë")]


def test_an_answer_outlasts_a_server_that_is_down(small, app, installation, open_page):
    small.train()
    with reserved_port() as port:
        with serving(app, port) as installation.url:
            desk = Desk(open_page(small.annotator, "/projects/med/annotate"))
            desk.ready()
        desk.press("1")
        expect(desk.page.get_by_role("alert").filter(has_text="Not saved yet")).to_be_visible()
        expect(desk.page.locator(".pending")).to_contain_text("bronchite aiguë")
        with serving(app, port):
            expect(desk.status).to_contain_text("Saved")
    assert log(small) == [("accept", "bronchite aiguë")]


def test_a_lost_reply_does_not_decide_twice(desk, small):
    def lose_reply(route):
        route.fetch()
        route.abort()

    desk.page.route("**/annotate/*", lose_reply, times=1)
    desk.press("s")
    expect(desk.status).to_contain_text("skipped")
    assert log(small) == [("skip", None)]


def test_the_mouse_finishes_the_queue(desk, small):
    desk.page.get_by_role("button", name="Accept bronchite aiguë").click()
    for _ in range(4):
        desk.ready()
        desk.page.get_by_role("button", name="None of these").click()
    expect(desk.heading).to_have_text("Every term is done")

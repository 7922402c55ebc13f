from playwright.sync_api import expect

from termloom import projects
from termloom.annotation import queue
from termloom.lexicon import comments
from termloom.store import Order
from tests.support.desk import Desk


def test_two_people_disagree_and_a_reviewer_settles_it(served, small, open_page):
    small.train()
    changes = projects.Changes(blind_percent=100, retrain_after_decisions=0)
    projects.change(small.session, small.project, changes)
    second = small.member("second")
    for person in small.annotator, second:
        queue.choose(small.session, small.project, person, Order.FILE, "fever")

    first_desk = Desk(open_page(small.annotator, "/projects/med/annotate"))
    first_desk.press("m")
    first_desk.page.keyboard.type("The <b>clinical</b> word\n")
    expect(first_desk.page.locator("#comments")).to_contain_text("The <b>clinical</b> word")
    first_desk.press(str(first_desk.candidates().index("pyrexie") + 1))
    expect(first_desk.heading).to_have_text("No open term has “fever”")

    second_desk = Desk(open_page(second, "/projects/med/annotate"))
    assert second_desk.term() == "fever"
    expect(second_desk.page.locator(".approved, .opinions, #comments li")).to_have_count(0)
    second_desk.press(str(second_desk.candidates().index("fièvre") + 1))
    expect(second_desk.status).to_contain_text("Saved")
    assert small.translations("fever") == []

    reviewer = Desk(open_page(small.admin, "/projects/med"))
    reviewer.page.get_by_role("link", name="Review 1").click()
    assert reviewer.candidates()[:2] == ["pyrexie", "fièvre"]
    expect(reviewer.page.locator(".opinions")).to_contain_text("second: accepted fièvre")
    expect(reviewer.page.locator("#comments")).to_contain_text("clinical")
    reviewer.press("o")
    expect(reviewer.heading).to_have_text("Nothing to settle")
    reviewer.page.wait_for_selector("#screen[data-ready]")
    reviewer.page.keyboard.press("u")
    reviewer.press("m")
    reviewer.page.keyboard.type("Typed, and never sent")
    reviewer.page.keyboard.press("Escape")
    reviewer.press("2")
    expect(reviewer.heading).to_have_text("Nothing to settle")
    assert small.translations("fever") == ["fièvre"]
    assert (
        comments.on(small.session, small.project, small.concept("fever"))[-1].text == "Typed, and never sent"
    )

"""The browser's own Back and Reload, and a finger that bounces."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from termloom.accounts import credentials, members
from termloom.store import Credential, Invitation
from tests.support.desk import Desk

pytestmark = pytest.mark.usefixtures("served")


@pytest.fixture
def findings(shop):
    pairs = "".join(f"type {n} fracture\tfracture de type {n + 4}\n" for n in (1, 2, 3))
    shop.load("seed", f"source\ttarget\n{pairs}")


def click_again(page, button, once_gone):
    """A double click, whose second half comes when the next row has taken the place of the first."""
    box = button.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.up()
    expect(once_gone).to_be_visible()
    # A notice may have moved the rows.
    button.hover()
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.evaluate("fetch('/healthz')")
    return posts


def test_back_after_logging_out_shows_no_token(shop, open_page):
    page = open_page(shop.admin, "/account")
    page.get_by_label("What it is for").fill("script")
    page.get_by_role("button", name="Create a token").click()
    secret = page.locator(".secret").inner_text()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()
    with page.expect_response(lambda response: "next=%2Faccount" in response.url):
        page.go_back()
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()
    assert secret not in page.content()


def test_reloading_a_page_with_a_secret_makes_no_other(shop, open_page):
    def stored():
        return [shop.session.scalars(select(table.digest)).all() for table in (Credential, Invitation)]

    page = open_page(shop.admin)
    for path, button in (
        ("/account", "Create a token"),
        ("/projects/med/people", "Make a link"),
        (f"/users/{shop.annotator.id}", "Make a password link"),
    ):
        page.goto(path)
        if path == "/account":
            page.get_by_label("What it is for").fill("script")
        page.get_by_role("button", name=button).click()
        secret, before = page.locator(".secret").inner_text().rpartition("/")[2], stored()
        assert any(credentials.digest(secret) in digests for digests in before)
        page.reload()
        expect(page.locator(".secret")).to_have_count(0)
        assert stored() == before


def test_back_shows_the_present_findings_and_the_present_term(findings, small, open_page):
    page = open_page(small.admin, "/projects/med/checks")
    page.get_by_role("button", name="Dismiss").first.click()
    expect(page.get_by_role("link", name="Dismissed (1)")).to_be_visible()
    page.get_by_role("link", name="Termloom").click()
    page.wait_for_url("/")
    page.go_back()
    expect(page.get_by_role("button", name="Dismiss")).to_have_count(2)

    # Its namesake would follow it under the same heading.
    small.decide("S4", "keep")
    small.train()
    desk = Desk(open_page(small.annotator, "/projects/med/annotate"))
    answered = desk.term()
    desk.press("1")
    expect(desk.status).to_contain_text("Saved")
    expect(desk.heading).not_to_have_text(answered)
    present = desk.term()
    desk.page.get_by_role("link", name="Termloom").click()
    desk.page.wait_for_url("/")
    desk.page.go_back()
    assert desk.term() == present


def test_a_page_that_the_browser_kept_alive_is_loaded_again(shop, open_page):
    """Playwright turns the back/forward cache off, so the test sends the events that it would."""
    page = open_page(shop.admin, "/projects/med/people")
    shop.member("newcomer")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    expect(page.locator("#members")).to_be_hidden()
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.locator("#members")).to_contain_text("newcomer")


def test_a_double_click_or_a_held_key_hits_one_row(findings, shop, open_page):
    shop.member("second")
    page = open_page(shop.admin, "/projects/med/people")
    remove = page.get_by_role("button", name="Remove").first
    assert click_again(page, remove, page.get_by_text("Removed annotator")) == []
    assert [member.user.name for member in members.of(shop.session, shop.project)] == ["second"]

    page.goto("/projects/med/checks")
    dismiss = page.get_by_role("button", name="Dismiss")
    assert click_again(page, dismiss.first, page.get_by_role("link", name="Dismissed (1)")) == []

    dismiss.first.focus()
    page.keyboard.down("Enter")
    expect(page.get_by_role("link", name="Dismissed (2)")).to_be_visible()
    expect(dismiss).to_be_focused()
    page.keyboard.down("Enter")
    page.evaluate("fetch('/healthz')")
    page.reload()
    expect(dismiss).to_have_count(1)

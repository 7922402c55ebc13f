from playwright.sync_api import expect

from termloom.bulk import accepting
from tests.support.ranked import numbered


def test_the_sample_is_drawn_at_the_threshold_that_was_just_typed(served, shop, open_page):
    numbered(shop, 30)
    page = open_page(shop.admin, "/projects/med/bulk")
    # The count for the new threshold never arrives.
    page.route("**/bulk?*", lambda route: None)
    page.get_by_label("Lowest score").fill("97.1")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.get_by_role("button", name="Discard")).to_be_visible()
    drawn = accepting.pending(shop.session, shop.project)
    assert (drawn.threshold, drawn.covered) == (0.971, 20)


def test_the_count_follows_the_typing(served, shop, open_page):
    numbered(shop, 30)
    page = open_page(shop.admin, "/projects/med/bulk")
    page.get_by_label("Lowest score").fill("98.6")
    expect(page.get_by_text("too few for a sample")).to_be_visible()
    page.keyboard.press("Backspace")
    page.keyboard.type("0")
    expect(page.locator("#covered")).to_have_text("11")
    expect(page.get_by_label("Terms to check")).to_have_value("10")
    expect(page.locator("tr[aria-current]")).to_contain_text("98%")

from playwright.sync_api import expect

from tests.support.ranked import numbered


def test_a_sheet_is_worked_through_by_keyboard(served, shop, open_page):
    numbered(shop, 3)
    page = open_page(shop.admin, "/projects/med/sheet")
    for key in "ArrowDown", "x", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Accept 2, reject 1")).to_be_visible()
    assert shop.exported() == []
    page.keyboard.press("Enter")
    expect(page.get_by_text("Accepted 2 and rejected 1.")).to_be_visible()
    assert shop.exported() == [("term 0", "terme 0"), ("term 2", "terme 2")]

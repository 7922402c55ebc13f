import re

import pytest
from playwright.sync_api import expect

from termloom.details import values
from tests.support.desk import log
from tests.support.dictionary_page import add_detail, details_of, fill


@pytest.fixture
def page(served, open_page, shop):
    return open_page(fill(shop).admin, "/projects/med/dictionary")


def test_a_translation_is_edited_in_place_by_keyboard(page, shop):
    add_detail(shop, "S3", values.forbidden("toux aigue!"))
    page.get_by_role("button", name="Edit toux aigue").press("Enter")
    page.keyboard.type("!\n")
    expect(page.get_by_text("is forbidden")).to_be_visible()
    page.keyboard.press("Backspace")
    page.keyboard.type("s\n")
    expect(page.get_by_role("button", name="Edit toux aigues")).to_be_focused()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Edit toux aigue", exact=True)).to_be_visible()


def test_the_rows_of_a_search_get_a_field_and_are_filtered_by_it(page, shop):
    page.get_by_label("Search").fill("acute")
    expect(page.locator("#entries tbody tr")).to_have_count(2)
    page.get_by_label("Select all on this page").check()
    page.get_by_role("button", name="Set a field").click()
    page.locator("#set-field [name=name]").fill("ward")
    page.locator("#set-field [name=text]").fill("emergency")
    page.keyboard.press("Enter")
    page.get_by_label("Apply to acute fever").uncheck()
    expect(page.locator("#summary")).to_contain_text("1 row is left out")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="Back to the dictionary").click()
    page.get_by_text("Filter by field").click()
    page.locator("#filtered-field").select_option("ward")
    expect(page.locator("#entries tbody tr")).to_have_text([re.compile("acute cough.*emergency", re.DOTALL)])
    assert details_of(shop, "S2").all == ()


def test_an_annotator_reads_the_guidelines_and_keeps_to_a_branch(small, desk):
    small.set(guidelines="Use the singular.")
    add_detail(small, "S5", values.parent("S2"))
    desk.page.reload()
    desk.press("g")
    expect(desk.page.get_by_text("Use the singular.")).to_be_visible()
    desk.hurry("1", "Escape")
    with desk.page.expect_navigation():
        desk.page.get_by_role("button", name="Work on this branch only").click()
    with desk.page.expect_navigation():
        desk.page.get_by_label("Only the branch cough").click()
    expect(desk.page.get_by_label("Only the branch")).to_have_count(0)
    assert log(small) == []

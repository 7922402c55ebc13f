from playwright.sync_api import expect

from tests.support.memories import SEGMENTS, tmx


def test_from_a_dropped_memory_to_an_annotated_term(served, open_page, shop):
    page = open_page(shop.admin, "/projects/med")
    file = {"name": "past.tmx", "mimeType": "text/xml", "buffer": tmx(SEGMENTS).encode()}
    page.locator("#add-files input[type=file]").set_input_files(file)
    expect(page.get_by_label("The file holds")).to_have_value("memory")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Back").wait_for()
    shop.run_latest()
    page.get_by_role("link", name="Continue").click()
    page.get_by_role("button", name="Extract term pairs").click()
    page.wait_for_url("**/memory/terms")
    shop.run_latest()

    page.locator("[data-extracted='blood test'] [data-mend=term]").fill("blood sample")
    page.get_by_label("Leave out discharge letter").check()
    page.get_by_role("button", name="Add to the source lexicon").click()
    page.wait_for_url("**/imports/*")
    shop.run_latest()
    assert {"blood sample", "blood test", "discharge letter"} & {*shop.terms("source")} == {"blood sample"}

    shop.train()
    page.goto(f"/projects/med/annotate?concept={shop.concept('hearing aid').id}")
    expect(page.get_by_text("Used 3 of 4 times in the memory")).to_be_visible()
    shown = page.locator(".in-memory details[open] .segments").first
    expect(shown.locator("mark")).to_have_text(["hearing aid", "prothèse auditive"])
    page.keyboard.press("ArrowDown")
    expect(shown.locator("mark")).to_have_text(["hearing aid", "appareil auditif"])

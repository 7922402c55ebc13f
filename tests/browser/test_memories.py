from playwright.sync_api import expect

from termloom.lexicon import extraction
from termloom.store import ExtractionKind
from tests.support.memories import SEGMENTS, tmx


def test_from_a_dropped_memory_to_an_annotated_term(served, open_page, shop):
    page = open_page(shop.admin, "/projects/med")
    file = {"name": "past.tmx", "mimeType": "text/xml", "buffer": tmx(SEGMENTS).encode()}
    page.locator("#add-files input[type=file]").set_input_files(file)
    expect(page.get_by_label("The file holds")).to_have_value("memory")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Back").wait_for()
    shop.run_latest()
    page.get_by_role("button", name="Extract term pairs").click()
    page.wait_for_url("**/memory/terms")
    shop.run_latest()

    page.locator("[data-extracted='blood test'] [data-mend=term]").fill("blood sample")
    page.get_by_label("Leave out discharge letter").check()
    page.get_by_role("button", name="Queue them for annotators").click()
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


def test_marks_outlast_the_page_and_a_rank_sets_the_cut_off(served, open_page, shop):
    shop.load("memory", tmx(SEGMENTS), "past.tmx")
    shop.run(extraction.request(shop.session, shop.project, ExtractionKind.MEMORY))
    page = open_page(shop.admin, "/projects/med/corpora/memory/terms")
    rows = page.locator("[data-rank]")
    terms = [rows.nth(number).get_attribute("data-extracted") for number in range(3)]

    def saved(word):
        return page.expect_response(lambda response: word in (response.request.post_data or ""))

    page.get_by_label("Translation 1", exact=True).fill(" ")
    expect(page.locator(".cut-off")).to_contain_text("cannot be empty")
    with saved("autrement"):
        rows.nth(1).get_by_role("checkbox").check()
        rows.nth(2).get_by_role("checkbox").check()
        page.get_by_label("Translation 1", exact=True).fill("autrement")
    expect(page.locator(".cut-off")).not_to_contain_text("cannot be empty")
    page.reload()
    expect(rows.locator(":checked")).to_have_count(2)

    rows.nth(2).get_by_role("checkbox").uncheck()
    rows.nth(2).get_by_role("button").click()
    expect(page.locator("[data-rank]:not(.beyond)")).to_have_count(3)
    page.get_by_role("button", name="Approve them").click()
    page.wait_for_url("**/imports/*")
    shop.run_latest()
    exported = dict(shop.exported())
    assert exported.keys() == {terms[0], terms[2]}
    assert exported[terms[0]] == "autrement"

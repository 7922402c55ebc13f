from playwright.sync_api import expect

from termloom.folders import SAMPLE
from termloom.lexicon import extraction
from termloom.store import ExtractionKind


def test_ticks_outlast_a_longer_list_and_removal_asks_first(served, open_page, shop, request):
    shop.load("target-corpus", (SAMPLE / "target-corpus.txt").read_bytes(), "notes.txt")
    shop.run(extraction.request(shop.session, shop.project, ExtractionKind.TARGET))
    request.getfixturevalue("worker")
    page = open_page(shop.admin, "/projects/med/corpora/target/terms")
    ticks = page.get_by_role("checkbox")
    ticks.first.check()
    page.get_by_role("button", name="Show more").click()
    expect(ticks).to_have_count(200)
    ticks.nth(100).check()
    page.get_by_label("Cut-off").fill("102")
    listed = ticks.evaluate_all("boxes => boxes.map(box => box.value)")
    page.get_by_role("button", name="Add to the target lexicon").click()
    expect(page.get_by_text("Concepts added")).to_be_visible()
    assert set(shop.terms("target")) == {*listed[1:100], listed[101]}

    page.get_by_role("link", name="Corpora").click()
    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Removed notes.txt")).to_be_visible()
    assert "Remove notes.txt?" in questions[0]

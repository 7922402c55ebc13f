from playwright.sync_api import expect

from termloom.imports import uploads

GLOSSARY = "en,fr,status\nvalve,vanne,A\ngift,poison,B\npump,-,\n"


def upload(page, card, name, content):
    page.locator(card).locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def test_a_preview_asks_before_it_goes_on_and_lists_the_odd_rows(served, open_page, shop, request):
    page = open_page(shop.admin, "/projects/med")
    upload(page, "#add-files", "glossary.csv", GLOSSARY.encode())
    expect(page.get_by_text("What does “A” mean")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    page.get_by_role("link", name="Approved").click()
    page.get_by_role("link", name="Forbidden or obsolete").click()
    expect(page.locator("#odd-rows")).to_contain_text("line 3: “poison” is not to be used")
    expect(page.locator("#odd-rows")).to_contain_text("line 4: “-” is taken as an empty cell")
    request.getfixturevalue("worker")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Pairs added")).to_be_visible()
    assert shop.exported() == [("valve", "vanne")]


def test_the_encoding_of_a_corpus_can_be_chosen(served, open_page, shop, request):
    text = "Une céphalée sévère.".encode("mac-roman")
    request.getfixturevalue("worker")
    page = open_page(shop.admin, "/projects/med/corpora")
    upload(page, "#target-corpus", "notes.txt", text)
    expect(
        page.locator("#target-corpus").get_by_role("alert").filter(has_text="choose its encoding")
    ).to_be_visible()
    page.locator("#target-corpus").get_by_label("Encoding").select_option("mac-roman")
    upload(page, "#target-corpus", "notes.txt", text)
    expect(page.locator("#target-corpus")).to_contain_text("3 words")


def test_a_release_retires_only_when_the_count_is_ticked(served, open_page, shop):
    shop.load("source", "id,term\nA,fever\nB,cough\nC,rash\n")
    page = open_page(shop.admin)
    for ticked, left in (False, 3), (True, 2):
        page.goto("/projects/med")
        upload(page, "#add-files", "new.csv", b"id,term\nA,fever\nB,cough\n")
        page.get_by_label("also retire the 1 removed concept").set_checked(ticked)
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("link", name="Back")).to_be_visible()
        shop.run(shop.session.scalar(uploads.listing(shop.project)).job)
        assert len(shop.terms("source")) == left

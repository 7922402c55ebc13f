import httpx2
from playwright.sync_api import expect

from termloom.folders import SAMPLE
from tests.support.at_rest import act_only_at_rest
from tests.support.desk import Desk
from tests.support.workshop import sample_answers, table


def test_from_the_first_start_to_the_export(installation, open_page):
    installation.serve()
    page = open_page(path=installation.printed(r"/setup/\S+"))
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill("long enough")
    page.get_by_role("button", name="Create the admin").click()
    page.get_by_role("button", name="Try the sample project").click()

    desk, answers, accepted = Desk(page), sample_answers(), set()
    while len(accepted) < 10:
        term = desk.term()
        if translation := desk.answer(answers[term]):
            accepted.add((term, translation))
    on_screen = desk.term(), desk.candidates()

    models = act_only_at_rest(page.context.new_page())
    models.goto("/projects/sample/models")
    expect(models.locator("tr", has_text="new decisions")).to_contain_text("Live")
    assert (desk.term(), desk.candidates()) == on_screen

    models.goto("/account")
    models.get_by_label("What it is for").fill("test")
    models.get_by_role("button", name="Create a token").click()
    answer = httpx2.get(
        f"{installation.url}/api/v1/projects/sample/candidates",
        params={"term": "recurrent bronchiolitis", "limit": 3},
        headers={"Authorization": f"Bearer {models.locator('.secret').inner_text()}"},
        timeout=120,
    ).json()
    assert (answer["model_id"], answer["candidates"][0]["term"]) == (2, answers["recurrent bronchiolitis"])

    page.get_by_role("link", name="Dictionary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as TSV").click()
    exported = {(row["source"], row["target"]) for row in table(download.value.path().read_text("utf-8"))}
    seeds = {(row["source"], row["target"]) for row in table((SAMPLE / "seed.tsv").read_text("utf-8"))}
    assert exported == seeds | accepted


def test_an_admin_creates_a_project_and_uploads_files(served, worker, open_page, shop):
    page = open_page(shop.admin, "/")
    page.get_by_label("Name").fill("Symptômes")
    page.get_by_label("Source language").fill("English")
    page.get_by_label("Target language").fill("Frnch")
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_role("alert").filter(has_text="not a language")).to_be_visible()
    page.get_by_label("Target language").fill("French")
    page.get_by_role("button", name="Create the project").click()

    def upload(content):
        file = {"name": "terms.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("#add-files [type=file]").set_input_files(file)

    upload(b"id;term;note\n1;<b>fever</b>;hot\n2;;\n")
    expect(page.get_by_role("cell", name="<b>fever</b>")).to_be_visible()
    with page.expect_navigation():
        page.get_by_label("note").select_option("definition:en")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("row", name="line 3")).to_contain_text("no English term")
    page.get_by_role("link", name="Continue").click()

    upload(b"GIF89a")
    expect(page.get_by_text("is an image")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    upload("fièvre\ntoux\n".encode())
    expect(page.get_by_label("The file holds")).to_have_value("target")
    for role in "source", "target":
        with page.expect_navigation():
            page.get_by_label("The file holds").select_option(role)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Continue").click()
    page.locator("#next-step").get_by_role("link", name="Annotate").click()
    assert Desk(page).term() == "<b>fever</b>"
    expect(page.locator("#desk")).to_contain_text("hot")
    expect(page.locator("#desk")).to_contain_text("only put the candidates in order")


def test_the_dictionary_is_searched_and_edited(served, open_page, small):
    small.decide("fever", "accept", "fièvre")
    page = open_page(small.annotator, "/projects/med/dictionary")
    page.get_by_label("Search").fill("FIEVRE")
    expect(page.locator("#entries tbody tr")).to_have_count(1)
    page.get_by_role("link", name="fever").click()
    page.get_by_label("Add a translation").fill("pyrexie")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Prefer").click()
    expect(page.locator("#history")).to_contain_text("preferred pyrexie")
    page.get_by_label("Preferred term").fill("high fever")
    page.keyboard.press("Enter")
    expect(page.locator("#history")).to_contain_text("corrected fever → high fever")
    assert small.exported() == [("high fever", "pyrexie"), ("high fever", "fièvre")]


def test_an_arabic_term_that_starts_with_a_latin_code_reads_from_the_right(served, open_page, shop):
    shop.project.target_language = "ar"
    shop.load("seed", "en\tar\nG6PD deficiency\tG6PD عوز (الفوال)\nthe letter ع\t5-FU\n")
    terms = open_page(shop.admin, "/projects/med/dictionary").locator("#entries span[lang]")
    directions = terms.evaluate_all("terms => terms.map((term) => getComputedStyle(term).direction)")
    assert directions == ["ltr", "rtl", "ltr", "ltr"]


def test_a_failed_request_leaves_the_search_and_the_refreshing_working(served, open_page, small):
    def fail(route):
        route.fulfill(status=503, content_type="text/html", body='<p class="note bad">Try again.</p>')

    page = open_page(small.admin, "/projects/med/dictionary")
    page.route("**/dictionary?*", fail, times=1)
    page.get_by_label("Search").fill("fever")
    expect(page.locator("#entries")).to_have_text("Try again.")
    page.get_by_label("Search").fill("cough")
    expect(page.locator("#entries tbody tr")).to_have_count(1)

    page.goto("/projects/med/models")
    with page.expect_response(lambda response: response.status == 503):
        page.route("**/models*", fail, times=1)
    small.train()
    expect(page.locator("#runs")).to_contain_text("Live")


def test_the_api_manual_needs_no_other_host(served, installation, open_page):
    page, requested = open_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs")
    expect(page.get_by_text("Get Candidates In Batch")).to_be_visible()
    assert all(url.startswith((installation.url, "data:")) for url in requested)


def test_a_corpus_gives_terms_and_snippets(served, open_page, shop, request):
    shop.load("source", "acute bronchitis\n")
    request.getfixturevalue("worker")
    page = open_page(shop.admin, "/projects/med/corpora")
    texts = [b"Une bronchite aigu\xc3\xab, dit <i>il</i>.", b"Les bronchites aigu\xc3\xabs.", b"%PDF-1.7"]
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": text} for n, text in enumerate(texts)]
    page.locator("#target-corpus [type=file]").set_input_files(files)
    expect(page.get_by_text("2.txt is damaged")).to_be_visible()
    page.get_by_role("button", name="Extract terms").click()
    page.get_by_role("button", name="Add to the target lexicon").click()
    expect(page.get_by_text("Concepts added")).to_be_visible()
    page.get_by_role("link", name="Annotate").click()
    assert Desk(page).candidates() == ["bronchite aiguë"]
    expect(page.locator("aside mark")).to_have_text(["bronchite aiguë", "bronchites aiguës"])
    expect(page.get_by_text("<i>il")).to_be_visible()

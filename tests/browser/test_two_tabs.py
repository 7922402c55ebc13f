from playwright.sync_api import expect

from tests.support.desk import Desk


def test_a_key_in_an_outdated_tab_destroys_nothing_and_the_person_chooses(desk, small, open_page):
    other = Desk(open_page(small.annotator, "/projects/med/annotate"))
    assert other.term() == "acute bronchitis"
    desk.type("bronchite aigüe sévère")
    desk.hurry("Enter")
    expect(desk.status).to_contain_text("Saved")

    other.press("1")
    note = other.page.locator("#outdated")
    expect(note).to_contain_text("annotator (you): accepted bronchite aigüe sévère")
    expect(other.status).not_to_contain_text("Saved")
    assert small.exported() == [("acute bronchitis", "bronchite aigüe sévère")]

    other.ready()
    note.get_by_role("button", name="Accept “bronchite aiguë” all the same").click()
    expect(other.status).to_contain_text("Saved")
    assert small.exported() == [("acute bronchitis", "bronchite aiguë")]
    other.press("u")
    expect(other.status).to_contain_text("Undone")
    assert small.exported() == [("acute bronchitis", "bronchite aigüe sévère")]


def test_no_form_on_a_concepts_page_discards_what_was_typed_in_another(small, served, open_page):
    page = open_page(small.annotator, f"/projects/med/concepts/{small.concept('fever').id}")
    page.get_by_label("Definition").fill("Raised temperature.")
    page.get_by_label("Add a translation").fill("fièvre")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#translations .lines")).to_contain_text("fièvre")
    expect(page.get_by_label("Add a translation")).to_be_empty()
    expect(page.get_by_label("Definition")).to_have_value("Raised temperature.")

    page.get_by_label("Preferred term").fill("high fever")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("high fever")
    small.session.expire_all()
    assert (small.concept("S1").definition, small.concept("S1").retired) == ("Raised temperature.", False)
    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()

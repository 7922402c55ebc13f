"""Editing drafts, and typing with the model's help."""

import re

import pytest
from playwright.sync_api import expect

from termloom.decisions.log import decisions
from tests.support.desk import ANSWERS, Desk, SlowNetwork
from tests.support.ranked import go_live

DRAFT = "Douleur abdominale chronique"
NEXT_WORDS = re.compile(r"/annotate/next-words")


def efforts(shop):
    logged = shop.session.scalars(decisions(shop.project))
    return [(each.target_text, each.wording, each.typed_characters) for each in logged]


@pytest.fixture
def desk_at(served, open_page):
    def desk_at(shop, source):
        desk = Desk(open_page(shop.annotator, f"/projects/med/annotate?concept={shop.concept(source).id}"))
        desk.ready()
        return desk

    return desk_at


@pytest.fixture
def desk(drafting, desk_at):
    return desk_at(drafting, "Chronic abdominal pain")


def save(desk):
    desk.press("Enter")
    expect(desk.status).to_contain_text("Saved")


def test_a_draft_is_labelled_shows_its_pairs_and_is_edited_with_one_key(drafting, desk):
    expect(desk.page.locator("#candidates .choice").first).to_contain_text(f"{DRAFT} Draft")
    desk.press("e")
    expect(desk.search).to_have_value(DRAFT)
    desk.page.keyboard.type(" sévère")
    expect(desk.page.locator("[data-pairs-for]:visible")).to_contain_text("→ Douleur")
    save(desk)
    assert efforts(drafting) == [(f"{DRAFT} sévère", "edited", 7)]
    assert DRAFT not in drafting.terms("target")


def test_a_draft_that_is_opened_and_left_as_it_is_was_picked(drafting, desk):
    desk.page.get_by_role("button", name=f"Edit {DRAFT}", exact=True).click()
    save(desk)
    assert efforts(drafting) == [(DRAFT, "picked", 0)]


def test_tab_takes_the_offered_words_and_waits_for_no_reply(drafting, desk):
    desk.type("Do")
    expect(desk.page.locator("#next-words button").first).to_contain_text("Douleur")
    expect(desk.page.locator("#next-words[data-query='Do']")).to_contain_text(DRAFT)
    expect(desk.page.locator("#results")).to_contain_text("Douleur thoracique")
    SlowNetwork(desk.page, NEXT_WORDS)
    desk.stop_time()
    desk.hurry("Tab", "Tab", "Tab", "Tab")
    expect(desk.hint).to_contain_text("no words to take")
    expect(desk.search).to_be_focused()
    save(desk)
    assert efforts(drafting) == [(DRAFT, "typed", 2)]


def test_an_input_method_keeps_its_keys(drafting, desk):
    desk.press("/")
    input_method = desk.page.context.new_cdp_session(desk.page)
    for unfinished in "ふ", "ふく", "ふくつう":
        input_method.send(
            "Input.imeSetComposition", {"text": unfinished, "selectionStart": 0, "selectionEnd": 0}
        )
    desk.hurry("Enter")
    input_method.send("Input.insertText", {"text": "腹痛"})
    expect(desk.search).to_have_value("腹痛")
    assert efforts(drafting) == []
    save(desk)
    assert efforts(drafting) == [("腹痛", "typed", 2)]


def test_the_edit_key_opens_no_candidate_of_a_term_that_is_leaving(drafting, desk):
    network = SlowNetwork(desk.page, ANSWERS)
    desk.press("1")
    desk.hurry("e", "s")
    network.let_through(1)
    expect(desk.status).to_contain_text("Saved")
    expect(desk.search).to_have_value("s")
    assert efforts(drafting) == [(DRAFT, "picked", 0)]


def test_nothing_unlikely_is_preselected_or_accepted_while_folded(small, desk_at):
    go_live(small, {"fever": ("toux", 0.3), "cough": ("froid", 0.004)})
    desk = desk_at(small, "fever")
    desk.stop_time()
    desk.press("Enter")
    expect(desk.hint).to_contain_text("No candidate is selected")
    desk.page.clock.resume()

    desk.page.goto(f"/projects/med/annotate?concept={small.concept('cough').id}")
    expect(desk.page.get_by_role("button", name="1 unlikely candidate")).to_be_visible()
    expect(desk.page.locator("#candidates .choice")).to_be_hidden()
    desk.press("1")
    expect(desk.page.locator("#candidates .choice")).to_be_visible()
    assert efforts(small) == []
    desk.press("1")
    expect(desk.status).to_contain_text("Saved")
    assert efforts(small) == [("froid", "picked", 0)]


def test_a_source_list_alone_is_typed_from_right_to_left(shop, served, open_page):
    shop.project.target_language = "ar"
    shop.session.commit()
    shop.load("source", "term\nfever\ncough\n")
    desk = Desk(open_page(shop.annotator, "/projects/med/annotate"))
    assert desk.term() == "fever"
    expect(desk.search).to_have_attribute("dir", "rtl")
    desk.type("حمى")
    save(desk)
    assert (desk.term(), efforts(shop)) == ("cough", [("حمى", "typed", 3)])

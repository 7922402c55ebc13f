import pytest
from playwright.sync_api import expect


@pytest.fixture
def phone(desk):
    desk.page.set_viewport_size({"width": 360, "height": 640})
    desk.press("s")
    expect(desk.status).to_contain_text("Saved")
    assert desk.candidates()
    desk.page.evaluate("scrollTo(0, 0)")
    return desk.page


def test_every_button_is_large_enough_for_a_finger(phone):
    sizes = [(button.inner_text(), button.bounding_box()) for button in phone.locator("button:visible").all()]
    assert len(sizes) > 20
    assert [name for name, box in sizes if min(box["width"], box["height"]) < 44] == []
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_none_skip_and_search_need_no_scrolling(phone):
    expect(phone.locator("#candidates .choice").last).not_to_be_in_viewport()
    for control in "[data-verdict=none]", "[data-verdict=skip]", "#search":
        expect(phone.locator(control)).to_be_in_viewport(ratio=1)
        assert phone.locator(control).evaluate(
            """control => {
              const { x, y, width, height } = control.getBoundingClientRect();
              return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }"""
        ), f"{control} is covered"

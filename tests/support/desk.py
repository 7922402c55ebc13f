"""The annotation screen, as a person at the keyboard uses it."""

from playwright.sync_api import expect


class Desk:
    def __init__(self, page):
        self.page = page
        self.status = page.locator("#status")
        self.heading = page.locator("#desk h1")

    def ready(self):
        expect(self.page.locator("#screen[data-ready] [data-concept]")).to_be_visible()

    def term(self):
        self.ready()
        return self.heading.inner_text()

    def candidates(self):
        self.ready()
        return self.page.locator("#candidates .target").all_inner_texts()

    def press(self, key):
        self.ready()
        self.page.keyboard.press(key)

    def answer(self, translation):
        """Choose this translation if it is on offer, else "none of these". Returns what was accepted."""
        offered = self.candidates()[:9]
        self.press(str(offered.index(translation) + 1) if translation in offered else "0")
        self.ready()
        return translation if translation in offered else None

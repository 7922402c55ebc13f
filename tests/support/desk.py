"""The annotation screen, as a person at the keyboard uses it."""

import re

from playwright.sync_api import expect

from termloom.decisions.log import decisions

ANSWERS = re.compile(r"/annotate/\d+$")
SEARCHES = re.compile(r"/annotate/search")


def log(shop):
    return [(d.verdict, d.target_text) for d in shop.session.scalars(decisions(shop.project))]


class SlowNetwork:
    """Holds a page's requests to some addresses until the test lets them through."""

    def __init__(self, page, addresses):
        self.page = page
        self.held = []
        page.route(addresses, lambda route: self.held.append(route))

    def next_request(self):
        for _ in range(3000):
            if self.held:
                return self.held.pop(0)
            self.page.wait_for_timeout(20)
        raise AssertionError("The page sent no request.")

    def let_through(self, count):
        for _ in range(count):
            self.next_request().continue_()


class Desk:
    def __init__(self, page):
        self.page = page
        self.status = page.locator("#status")
        self.heading = page.locator("#desk h1")
        self.search = page.locator("#search")
        self.hint = page.locator("#hint")
        self.trouble = page.locator("#trouble")

    def ready(self):
        expect(self.page.locator("#screen[data-ready] [data-concept]")).to_be_visible()

    def term(self):
        self.ready()
        return self.heading.inner_text()

    def candidates(self):
        """All of them: the unlikely ones are unfolded."""
        self.ready()
        if (fold := self.page.locator("[data-unfold]")).count():
            fold.dispatch_event("click")
        return self.page.locator("#candidates .target").all_inner_texts()

    def press(self, key):
        self.ready()
        self.page.keyboard.press(key)

    def hurry(self, *keys):
        """Press keys without waiting for the screen."""
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.hurry("/")
        self.page.keyboard.type(text)

    def results_for(self, text):
        self.type(text)
        expect(self.page.locator(f"#results [data-query='{text}']")).to_be_visible()
        return self.page.locator("#results .choice")

    def stop_time(self):
        """Stop the page's timers, so that keys are early and hints stay, however slow this machine is."""
        self.ready()
        self.page.clock.install(time=0)
        self.page.clock.pause_at(1000)

    def answer(self, translation):
        """Choose this translation if it is on offer, else "none of these". Returns what was accepted."""
        offered = self.candidates()[:9]
        self.press(str(offered.index(translation) + 1) if translation in offered else "0")
        self.ready()
        return translation if translation in offered else None

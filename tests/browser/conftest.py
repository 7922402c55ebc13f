import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from termloom.accounts import credentials
from termloom.store import CredentialKind
from termloom.web.pages.auth import LOGIN_COOKIE
from tests.support.at_rest import act_only_at_rest
from tests.support.desk import Desk
from tests.support.in_process import serving
from tests.support.installation import lacking

expect.set_options(timeout=180_000)


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        lacking("Chromium, for instance with: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def shared_server(shared_app):
    with serving(shared_app) as url:
        yield url


@pytest.fixture
def served(installation, app, shared_server):
    """In place of `installation.serve()`, which takes seconds, for a test that needs no worker."""
    installation.url = shared_server


@pytest.fixture
def open_page(browser, installation, session):
    """Opens a page, logged in as the given user. Script errors and blocked content fail the test."""
    contexts, faults = [], []

    def open_page(user=None, path=None):
        context = browser.new_context(base_url=installation.url)
        contexts.append(context)
        if user:
            login = credentials.issue(session, CredentialKind.LOGIN, user)
            context.add_cookies([{"name": LOGIN_COOKIE, "value": login, "url": installation.url}])
        context.set_default_timeout(120_000)
        page = act_only_at_rest(context.new_page())
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def desk(small, served, open_page):
    small.train()
    desk = Desk(open_page(small.annotator, "/projects/med/annotate"))
    assert desk.term() == "acute bronchitis"
    return desk

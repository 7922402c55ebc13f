"""Single sign-on and a day's work under a path prefix, with two web processes and texts full of markup."""

import httpx2
import pytest
from playwright.sync_api import expect

from termloom.accounts import invitations
from termloom.store import ProjectRole
from tests.support.awkward import MARKUP, fill_with_markup
from tests.support.desk import Desk
from tests.support.installation import COMMAND_WITH_EXTRAS
from tests.support.provider import LoopbackProvider
from tests.support.proxy import PREFIX, Proxy


@pytest.fixture
def proxy(installation):
    """A second web process finishes each sign-in, and knows nothing of how it began."""
    installation.command = COMMAND_WITH_EXTRAS
    with LoopbackProvider() as provider:
        settings = provider.settings | {"root_path": PREFIX}
        installation.environment |= {f"TERMLOOM_{name.upper()}": value for name, value in settings.items()}
        first, second = (installation.serve(command="web") for _ in range(2))
        with Proxy(lambda path: second if "/callback" in path else first) as proxy:
            installation.url = proxy.url
            yield proxy


def test_a_newcomer_signs_in_joins_and_annotates(shop, proxy, open_page):
    fill_with_markup(shop)
    _, secret = invitations.issue(shop.session, shop.project, ProjectRole.ANNOTATOR, shop.admin)
    page = open_page(path=f"{PREFIX}/join/{secret}")
    page.get_by_role("link", name="log in").click()
    page.get_by_role("link", name="Sign in with Example ID").click()
    page.get_by_role("button", name="Join with this account").click()
    page.get_by_role("link", name="Annotate").first.click()

    desk = Desk(page)
    assert desk.term() == f"open {MARKUP}"
    desk.press("m")
    page.keyboard.insert_text(f"see {MARKUP}")
    page.keyboard.press("Enter")
    expect(page.locator("#comments")).to_contain_text(f"see {MARKUP}")
    desk.press(str(desk.candidates().index(f"open {MARKUP}") + 1))
    expect(desk.status).to_contain_text(f"open {MARKUP}")
    expect(page.locator("img[onerror], [onfocus]")).to_have_count(0)
    assert shop.translations(f"open {MARKUP}") == [f"open {MARKUP}"]

    page.get_by_role("link", name="Dictionary").first.click()
    expect(page.locator("#entries")).to_contain_text(f"open {MARKUP}")
    expect(page.locator("img[onerror], [onfocus]")).to_have_count(0)
    assert {cookie["path"] for cookie in page.context.cookies()} == {PREFIX}
    assert proxy.strays == []

    headers = {"X-Forwarded-Proto": "https", "Host": "terms.test"}
    departure = httpx2.get(f"{proxy.url}{PREFIX}/login/sso", headers=headers, trust_env=False, timeout=120)
    assert "; Secure" in departure.headers["set-cookie"]
    callback = httpx2.URL(departure.headers["location"]).params["redirect_uri"]
    assert callback == f"https://terms.test{PREFIX}/login/sso/callback"

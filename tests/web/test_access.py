import re

import pytest

from termloom.accounts import credentials, users
from termloom.store import CredentialKind
from termloom.web import pages


def page_routes():
    for section in pages.SECTIONS:
        for route in section.router.routes:
            yield next(iter(route.methods)), re.sub(r"{.*?}", "1", route.path.replace("{slug}", "med"))


def test_every_form_refuses_a_forged_request(client, small):
    for method, path in page_routes():
        if method == "POST":
            assert client.post(path, data={"csrf": "guess"}).status_code == 403, path
            foreign = client.post(path, data={"csrf": "x"}, headers={"Sec-Fetch-Site": "same-site"})
            assert foreign.status_code == 403, path


def test_every_api_call_needs_a_token_and_ignores_cookies(app, client, small):
    del client.headers["Authorization"]
    for path, operations in app.openapi()["paths"].items():
        for method in operations if path not in ("/healthz", "/readyz") else ():
            assert client.request(method, re.sub(r"{.*?}", "1", path)).status_code == 401, path


def test_a_revoked_token_stops_working(client, shop):
    [token] = credentials.tokens_of(shop.session, shop.admin)
    client.post(f"/account/tokens/{token.id}/revoke", data={"csrf": "x"})
    assert client.get("/api/v1/projects").status_code == 401


def test_the_setup_link_works_once(client_of, session):
    client, link = client_of(None), f"/setup/{credentials.issue(session, CredentialKind.SETUP, None)}"
    form = {"csrf": "x", "name": "first", "password": "long enough"}
    assert client.post("/setup/guess", data=form).status_code == 404
    assert client.post(link, data=form | {"password": "short"}).status_code == 422
    assert client.post(link, data=form).status_code == 303
    assert client.get("/users").status_code == 200
    assert client.post(link, data=form | {"name": "second"}).status_code == 404


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/account", "/account"), ("//example.org", "/"), ("/\\example.org", "/"), ("https://example.org", "/")],
)
def test_a_login_leads_only_to_this_site(client_of, session, wanted, reached):
    users.create(session, "Reader", "long enough")
    form = {"csrf": "x", "name": "reader", "password": "long enough", "next": wanted}
    assert client_of(None).post("/login", data=form).headers["location"] == reached


def test_guessing_passwords_is_throttled(client_of, session):
    users.create(session, "reader", "long enough")
    client, form = client_of(None), {"csrf": "x", "name": "reader", "password": "wrong"}
    assert {client.post("/login", data=form).status_code for _ in range(users.MAX_FAILED_LOGINS)} == {401}
    assert client.post("/login", data=form | {"password": "long enough"}).status_code == 429

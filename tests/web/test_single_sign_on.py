import sys
from html import unescape

import httpx2
import pytest
from pydantic import ValidationError

from termloom.accounts import administration, users
from termloom.errors import InvalidInput
from termloom.settings import Settings
from termloom.web import oidc
from termloom.web.app import create_app
from termloom.web.pages.sso import ATTEMPT_COOKIE
from tests.support.provider import LoopbackProvider, new_key


@pytest.fixture
def provider(app):
    with LoopbackProvider() as provider:
        app.state.provider = oidc.SignOnProvider(Settings(**provider.settings))
        yield provider
    app.state.provider = None


def way_back(departure):
    """Visit the provider, as a browser would. Returns the address to which it sends the browser."""
    return httpx2.get(departure.headers["location"], trust_env=False, timeout=120).headers["location"]


def sign_in(client, **query):
    return client.get(way_back(client.get("/login/sso", params=query)))


def connect(client):
    return client.get(way_back(client.post("/account/sso", data={"csrf": "x"})))


def name_of(client):
    page = client.get("/account")
    return unescape(page.text.split('/account"><bdi>')[1].partition("<")[0]) if page.is_success else None


def test_a_newcomer_gets_an_account_without_a_role(provider, client_of, shop):
    client = client_of(None)
    assert "Sign in with Example ID" in client.get("/login").text
    assert sign_in(client, next="/join/a?b=c;d").headers["location"] == "/join/a?b=c;d"
    assert (name_of(client), client.cookies.get(ATTEMPT_COOKIE)) == ("newcomer", None)
    assert (client.get("/projects/med").status_code, client.get("/users").status_code) == (404, 403)
    assert sign_in(client, next="//example.org").headers["location"] == "/"


def test_the_subject_and_the_issuer_say_who_it_is(provider, app, client_of):
    sign_in(client_of(None))
    provider.claims["preferred_username"] = "renamed"
    sign_in(client := client_of(None))
    assert name_of(client) == "newcomer"
    with LoopbackProvider() as other:
        other.claims = provider.claims
        app.state.provider = oidc.SignOnProvider(Settings(**other.settings))
        sign_in(client := client_of(None))
    assert name_of(client) == "renamed"


def test_a_name_is_also_sought_in_the_profile(provider, client_of):
    provider.claims, provider.profile = {"sub": "7"}, {"email": "a&b@example.org"}
    sign_in(client := client_of(None))
    assert name_of(client) == "a&b@example.org"


@pytest.mark.on("sqlite", "postgres")
def test_a_matching_name_opens_no_account_until_its_owner_connects_it(provider, client_of, shop):
    provider.claims["preferred_username"] = "ADMIN"
    refused = sign_in(stranger := client_of(None))
    assert (refused.status_code, name_of(stranger)) == (409, None)
    assert "connect single sign-on" in refused.text

    owner = client_of(shop.admin)
    assert [connect(owner).status_code, connect(owner).status_code] == [303, 303]
    assert "You can sign in to this account" in owner.get("/account").text
    assert connect(client_of(shop.annotator)).status_code == 409
    sign_in(stranger)
    assert name_of(stranger) == "admin"

    owner.post(f"/users/{shop.admin.id}/sso/disconnect", data={"csrf": "x"})
    assert (name_of(stranger), sign_in(stranger).status_code) == (None, 409)


def test_a_connection_ends_only_in_the_login_that_began_it(provider, client_of, shop):
    first, second = client_of(shop.annotator), client_of(shop.admin)
    address = way_back(first.post("/account/sso", data={"csrf": "x"}))
    second.cookies[ATTEMPT_COOKIE] = first.cookies[ATTEMPT_COOKIE]
    assert second.get(address).status_code == 403
    assert shop.admin.identities == []


def test_a_deactivated_user_stays_out(provider, client, client_of, session):
    sign_in(client_of(None))
    administration.set_active(session, user := users.named(session, "newcomer"), False)
    assert client.post(f"/users/{user.id}/sso/disconnect", data={"csrf": "x"}).status_code == 409
    provider.claims["preferred_username"] = "someone new"
    assert "deactivated" in sign_in(browser := client_of(None)).text
    assert name_of(browser) is None


def test_an_answer_counts_once_and_only_in_the_browser_that_asked(provider, client_of):
    first, second = client_of(None), client_of(None)
    address = way_back(first.get("/login/sso"))
    assert "another browser" in second.get(address).text
    own = httpx2.URL(way_back(second.get("/login/sso")))
    assert "another browser" in second.get(address).text
    # With the right state, it is PKCE that refuses the other's code.
    code = httpx2.URL(way_back(client_of(None).get("/login/sso"))).params["code"]
    assert "could not be verified" in second.get(own.copy_set_param("code", code)).text
    assert name_of(second) is None

    cookie = {"Cookie": f"{ATTEMPT_COOKIE}={first.cookies[ATTEMPT_COOKIE]}"}
    assert [first.get(address, headers=cookie).status_code for _ in range(2)] == [303, 403]


@pytest.mark.parametrize(
    "fault",
    [{"nonce": "other"}, {"aud": "other"}, {"iss": "http://127.0.0.1/other"}, {"exp": 1}, {"sub": ""}, "key"],
    ids=str,
)
def test_a_faulty_id_token_lets_nobody_in(provider, client_of, session, fault):
    if fault == "key":
        provider.signing_key = new_key()
    else:
        provider.claims |= fault
    assert "could not be verified" in sign_in(client_of(None)).text
    assert users.everyone(session) == []


def test_the_issuer_is_the_one_that_was_set_and_not_the_one_that_the_provider_names(
    provider, client_of, session
):
    documents, other = provider.documents(), "http://127.0.0.1/other"
    documents["/.well-known/openid-configuration"]["issuer"] = provider.claims["iss"] = other
    provider.documents = lambda: documents
    assert "could not be verified" in client_of(None).get("/login/sso").text
    assert users.everyone(session) == []


def test_a_refusal_and_an_outage_are_told_plainly(provider, client_of):
    client = client_of(None)
    address = httpx2.URL(way_back(client.get("/login/sso")))
    denied = client.get(address.copy_remove_param("code").copy_set_param("error", "access_denied"))
    assert "was refused (access_denied)" in denied.text
    provider.server_close()
    for response in client.get(address), client.get("/login/sso"):
        assert response.status_code == 503
        assert "Example ID is not possible just now" in response.text
    assert client.get("/login").is_success


def test_without_settings_there_is_no_single_sign_on(client_of):
    assert "Sign in with" not in client_of(None).get("/login").text
    assert client_of(None).get("/login/sso").status_code == 404


def test_faulty_settings_and_a_missing_extra_are_named(provider, database, monkeypatch):
    with pytest.raises(ValidationError, match="https://"):
        Settings(oidc_issuer="http://id.example.org", oidc_client_id="termloom")
    with pytest.raises(ValidationError, match="set both"):
        Settings(oidc_issuer=provider.url)
    monkeypatch.delitem(sys.modules, "termloom.web.oidc")
    monkeypatch.setitem(sys.modules, "authlib.common.errors", None)
    with pytest.raises(InvalidInput, match="needs the extra “oidc”"):
        create_app(Settings(**provider.settings), database)

import pytest
from fastapi.testclient import TestClient
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from termloom.accounts import credentials, users
from termloom.store import CredentialKind
from termloom.web.pages.auth import LOGIN_COOKIE
from termloom.web.pages.rendering import CSRF_COOKIE
from tests.support.dictionary_page import DictionaryPage, fill


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    """Argon2 still, without the cost that is meant for attackers."""
    monkeypatch.setattr(users, "_hasher", PasswordHash([Argon2Hasher(1, memory_cost=8, parallelism=1)]))


@pytest.fixture
def client_of(app, session):
    """A client with both a login and a token of this user, or with neither. Its CSRF value is "x"."""

    def client(user):
        client = TestClient(app, follow_redirects=False, cookies={CSRF_COOKIE: "x"})
        if user:
            client.cookies[LOGIN_COOKIE] = credentials.issue(session, CredentialKind.LOGIN, user)
            client.headers["Authorization"] = (
                f"Bearer {credentials.issue(session, CredentialKind.TOKEN, user)}"
            )
        return client

    return client


@pytest.fixture
def client(client_of, shop):
    return client_of(shop.admin)


@pytest.fixture
def reviewer(shop, client_of):
    """At the Dictionary page of a project with a few pairs."""
    return DictionaryPage(fill(shop), client_of(shop.member("reviewer", "reviewer")))


@pytest.fixture
def annotator(reviewer, shop, client_of):
    """At the same page."""
    return DictionaryPage(shop, client_of(shop.annotator))

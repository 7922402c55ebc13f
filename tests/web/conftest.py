import pytest
from fastapi.testclient import TestClient

from termloom.accounts import credentials
from termloom.store import CredentialKind
from termloom.web.app import create_app
from termloom.web.pages.auth import LOGIN_COOKIE
from termloom.web.pages.rendering import CSRF_COOKIE


@pytest.fixture
def app(settings, database):
    return create_app(settings.model_copy(update={"max_upload_mb": 2}), database)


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

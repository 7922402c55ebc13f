"""Cookies' flags, protective headers, and the limits on requests."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.cookies import SimpleCookie

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import update

from termloom.accounts import users
from termloom.errors import Throttled, Unauthenticated
from termloom.store import FailedLogin, now
from termloom.web.api.candidates import MAX_BATCH
from termloom.web.guards import MAX_BODY_BYTES

MED = "/api/v1/projects/med"


@pytest.mark.parametrize(("scheme", "prefix"), [("http", ""), ("https", ""), ("https", "/terms")])
def test_every_cookie_has_its_flags(app, session, scheme, prefix):
    users.create(session, "reader", "long enough")
    client, cookies = TestClient(app, f"{scheme}://testserver{prefix}", root_path=prefix), []
    client.event_hooks["response"] = [
        lambda response: cookies.extend(response.headers.get_list("set-cookie"))
    ]
    assert client.get("/account").url.path == f"{prefix}/login"
    form = {"csrf": client.cookies["termloom_csrf"], "name": "reader", "password": "long enough"}
    assert client.post("/login", data=form).url.path == f"{prefix}/"
    client.post("/account/password", data=form | {"current": "long enough"})
    client.post("/logout", data=form)
    assert list(client.cookies) == ["termloom_csrf"]

    seen = [morsel for line in cookies for morsel in SimpleCookie(line).values()]
    assert {each.key for each in seen} == {"termloom_csrf", "termloom_login", "termloom_notice"}
    assert {(each["httponly"], each["samesite"], bool(each["secure"]), each["path"]) for each in seen} == {
        (True, "lax", scheme == "https", prefix or "/")
    }


def test_every_kind_of_answer_has_a_strict_policy(app, client, monkeypatch):
    answers = [client.get(path) for path in ("/", "/static/logo.svg", "/nowhere", f"{MED}/export")]
    monkeypatch.setattr(users, "has_admin", lambda session: 1 / 0)
    answers.append(TestClient(app, raise_server_exceptions=False).get("/login"))
    assert [answer.status_code for answer in answers] == [200, 200, 404, 200, 500]
    for answer in answers:
        rules = dict(rule.split(maxsplit=1) for rule in answer.headers["content-security-policy"].split(";"))
        assert rules.pop("img-src") == "'self' data:"
        assert rules["default-src"] == rules["frame-ancestors"] == rules["base-uri"] == "'none'"
        assert set(rules.values()) == {"'none'", "'self'"}
        assert answer.headers["x-content-type-options"] == "nosniff"


@pytest.mark.on("sqlite", "postgres")
def test_guesses_at_once_share_the_limit_and_the_lock_expires(database, session):
    users.create(session, "reader", "long enough")

    def guess(number):
        with database.session() as own, pytest.raises((Unauthenticated, Throttled)) as raised:
            users.authenticate(own, ("reader", " READER")[number % 2], "wrong")
        return raised.type

    with ThreadPoolExecutor(8) as pool:
        assert 0 < list(pool.map(guess, range(24))).count(Unauthenticated) <= users.MAX_FAILED_LOGINS
    session.execute(update(FailedLogin).values(created_at=now() - timedelta(minutes=users.LOCKOUT_MINUTES)))
    session.commit()
    assert users.authenticate(session, "reader", "long enough").name == "reader"


def test_a_body_that_declares_no_length_is_limited_too(client):
    for path, kind in (f"{MED}/terms", "application/json"), ("/login", "application/x-www-form-urlencoded"):
        pieces = iter([b"a" * MAX_BODY_BYTES, b"a"])
        response = client.post(path, content=pieces, headers={"Content-Type": kind})
        assert (response.status_code, "at most 1 MB" in response.text) == (413, True)


@pytest.mark.parametrize("path", [f"{MED}/imports", "/projects/med/imports"])
def test_an_upload_is_not_read_unless_its_sender_may_import(shop, client_of, path):
    read = []

    def body():
        read.append(True)
        yield b""

    def send(user):
        headers = {"Content-Type": "multipart/form-data; boundary=x"}
        return client_of(user).post(path, content=body(), headers=headers).status_code

    assert (send(None), send(shop.annotator), read) == (401, 403, [])
    send(shop.admin)
    assert read


def test_a_batch_past_the_limit_is_refused(client):
    terms = ["fever"] * (MAX_BATCH + 1)
    queries = json.dumps({number: {"query": term} for number, term in enumerate(terms)})
    for response in (
        client.post(f"{MED}/candidates", json={"terms": terms}),
        client.post(f"{MED}/candidates", json={"ids": terms}),
        client.post(f"{MED}/reconcile", data={"queries": queries}),
    ):
        assert response.status_code in (413, 422)
        assert f" {MAX_BATCH} " in response.json()["error"]["message"]

import re
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from termloom import projects
from termloom.accounts import administration, credentials, invitations, users
from termloom.annotation import queue
from termloom.errors import NotFound
from termloom.store import Credential, CredentialKind, Invitation, Reservation, now

MED, API = "/projects/med", "/api/v1/projects/med"
PASSWORD = "long enough"


def post(client, path, **form):
    return client.post(path, data={"csrf": "x"} | form)


def secret_from(client, path, **form):
    page = client.post(path, data={"csrf": "x"} | form, follow_redirects=True)
    return re.search(r'class="secret">(.*?)<', page.text)[1]


def roles(client):
    return {member["name"]: member["role"] for member in client.get(f"{API}/members").json()["items"]}


def invite(client, role="reviewer"):
    return client.post(f"{API}/invitations", json={"role": role}).json()["link"]


@pytest.fixture
def manager(client_of, shop):
    return client_of(shop.member("manager", "manager"))


def test_for_an_outsider_the_project_does_not_exist(client_of, shop):
    user = users.create(shop.session, "outsider", None)
    shop.elsewhere(user, "manager")
    outsider = client_of(user)

    def seen():
        answers = map(outsider.get, ["/", MED, API, "/api/v1/projects", f"{API}%20/terms"])
        return [(answer.status_code, answer.text) for answer in answers]

    before = seen()
    projects.remove(shop.session, shop.project)
    assert before == seen()
    assert [project["slug"] for project in outsider.get("/api/v1/projects").json()["items"]] == ["other"]


def test_members_are_added_changed_and_removed_on_the_page(manager, shop):
    users.create(shop.session, "<b>New</b>", None)
    assert post(manager, f"{MED}/people", name="unheard of", role="viewer").status_code == 404
    post(manager, f"{MED}/people", name="<b>new</b>", role="viewer")
    post(manager, f"{MED}/people/role", name="<b>new</b>", role="reviewer")
    post(manager, f"{MED}/people/remove", name="annotator")
    assert roles(manager) == {"<b>New</b>": "reviewer", "manager": "manager"}
    assert "&lt;b&gt;New" in manager.get(f"{MED}/people").text
    assert manager.get(f"{MED}/people").text.count("hx-confirm") == 1
    assert post(manager, f"{MED}/people/remove", name="manager").headers["location"] == "/"
    assert manager.get(MED).status_code == 404


def test_adding_a_member_again_keeps_their_role(manager, shop):
    shop.member("Reviewer", "reviewer")
    refused = post(manager, f"{MED}/people", name="reviewer", role="annotator")
    assert "already a member, and keeps the role “reviewer”" in refused.text
    assert roles(manager)["Reviewer"] == "reviewer"


def test_a_secret_is_shown_once_and_only_to_the_login_that_made_it(client, client_of, shop):
    made = post(client, "/account/tokens", label="script")
    other = client_of(shop.annotator)
    other.cookies.update(made.cookies)
    pages = other.get("/account"), client.get(f"{MED}/people"), client.get("/account"), client.get("/account")
    assert ['class="secret"' in page.text for page in pages] == [False, False, True, False]


def test_only_static_files_may_be_kept(client):
    for path in "/account", f"{MED}/checks", f"{MED}/missing", f"{API}/export":
        assert client.get(path).headers["cache-control"] == "no-store"
    assert client.get("/static/forms.js").headers["cache-control"] == "no-cache"


def test_members_over_rest(manager, shop):
    users.create(shop.session, "a/b", None)
    assert manager.put(f"{API}/members/a/b", json={"role": "admin"}).status_code == 422
    added = manager.put(f"{API}/members/a/b", json={"role": "viewer"})
    assert added.json() == {"name": "a/b", "role": "viewer", "active": True}
    assert [manager.delete(f"{API}/members/a/b").status_code for _ in range(2)] == [204, 404]


@pytest.mark.parametrize("change", ["demoted", "removed", "deactivated"])
def test_who_can_no_longer_annotate_frees_their_term_and_leaves_their_work(client, small, change):
    small.decide("fever", "accept", "fièvre", by=small.annotator)
    held = queue.next_term(small.session, small.project, small.annotator)
    assert small.session.scalars(select(Reservation.concept_id)).all() == [held.id]
    if change == "demoted":
        client.put(f"{API}/members/annotator", json={"role": "viewer"})
    elif change == "removed":
        client.delete(f"{API}/members/annotator")
    else:
        post(client, f"/users/{small.annotator.id}/active", active=False)
    assert small.session.scalars(select(Reservation.concept_id)).all() == []
    assert [decision["user"] for decision in client.get(f"{API}/decisions").json()["items"]] == ["annotator"]


def test_an_invitation_makes_one_new_account_and_takes_over_none(client_of, manager, shop):
    link = secret_from(manager, f"{MED}/people/invitations", role="reviewer")
    guest = client_of(None)
    assert "reviewer" in guest.get(link).text
    assert post(guest, link, name="ADMIN", password=PASSWORD).status_code == 409
    assert post(guest, link.replace("/join/", "/reset/"), password=PASSWORD).status_code == 404
    shop.session.expire_all()
    assert shop.admin.password_hash is None
    assert post(guest, link, name="guest", password="short").status_code == 422
    assert post(guest, link, name="guest", password=PASSWORD, role="manager").headers["location"] == MED
    assert guest.get(f"{MED}/dictionary").status_code == 200
    assert post(client_of(None), link, name="second", password=PASSWORD).status_code == 404
    assert roles(manager) == {"annotator": "annotator", "guest": "reviewer", "manager": "manager"}


def test_an_invitation_raises_a_logged_in_users_role_and_never_lowers_one(client_of, manager, shop):
    link = invite(manager)
    assert "/accept" not in manager.get(link).text
    assert "/accept" in client_of(shop.annotator).get(link).text
    assert post(manager, f"{link}/accept").status_code == 409
    assert post(client_of(shop.annotator), f"{link}/accept").headers["location"] == MED
    assert roles(manager) == {"annotator": "reviewer", "manager": "manager"}
    assert manager.get(link).status_code == 404


def test_of_two_who_opened_an_invitation_only_the_first_gets_in(manager, database):
    secret = invite(manager).rpartition("/")[2]
    with database.session() as first, database.session() as second:
        opened = [invitations.with_secret(session, secret) for session in (first, second)]
        invitations.sign_up(first, opened[0], "first", PASSWORD)
        with pytest.raises(NotFound):
            invitations.sign_up(second, opened[1], "second", PASSWORD)
        assert "second" not in [user.name for user in users.everyone(second)]


@pytest.mark.parametrize("end", ["expired", "withdrawn", "maker demoted", "maker deactivated for a while"])
def test_an_invitation_ends(client, client_of, manager, shop, end):
    link = invite(manager, "manager")
    [listed] = client.get(f"{API}/invitations").json()
    assert listed["link"] is None
    if end == "expired":
        shop.session.execute(update(Invitation).values(expires_at=now() - timedelta(seconds=1)))
        shop.session.commit()
    elif end == "withdrawn":
        manager.delete(f"{API}/invitations/{listed['id']}")
    elif end == "maker demoted":
        client.put(f"{API}/members/manager", json={"role": "reviewer"})
    else:
        for active in False, True:
            administration.set_active(shop.session, users.named(shop.session, "manager"), active)
    assert post(client_of(None), link, name="late", password=PASSWORD).status_code == 404
    assert client.get(f"{API}/invitations").json() == []


def test_a_manager_cannot_withdraw_another_projects_invitation(client_of, manager, shop):
    link = invite(manager)
    shop.elsewhere(shop.annotator, "manager")
    assert client_of(shop.annotator).delete("/api/v1/projects/other/invitations/1").status_code == 404
    assert manager.get(link).status_code == 200


def test_only_the_newest_reset_link_works_and_only_once(client, client_of, shop):
    earlier_login, guest = client_of(shop.annotator), client_of(None)
    old, link = (secret_from(client, f"/users/{shop.annotator.id}/reset-link") for _ in range(2))
    assert (guest.get(old).status_code, guest.get(link).status_code) == (404, 200)
    assert post(guest, link, password="short").status_code == 422
    assert post(guest, link, password=PASSWORD, name="admin").status_code == 303
    assert (guest.get(MED).status_code, earlier_login.get(MED).status_code) == (200, 303)
    assert post(guest, link, password="another one").status_code == 404
    assert post(client_of(None), "/login", name="annotator", password=PASSWORD).status_code == 303


def test_a_reset_link_expires(client_of, shop):
    secret = administration.issue_reset_link(shop.session, shop.annotator)
    link = credentials.find(shop.session, CredentialKind.RESET, secret)
    link.expires_at -= credentials.LIFETIMES[CredentialKind.RESET]
    shop.session.commit()
    assert post(client_of(None), f"/reset/{secret}", password=PASSWORD).status_code == 404


def test_deactivation_ends_every_way_in_and_reactivation_restores_only_the_password(client, client_of, shop):
    user = shop.member("leaver", password=PASSWORD)
    leaver, page = client_of(user), f"/users/{user.id}"
    link = secret_from(client, f"{page}/reset-link")

    def ways_in():
        login = post(client_of(None), "/login", name="leaver", password=PASSWORD)
        return [leaver.get(path).status_code == 200 for path in (MED, API, link)] + [login.is_redirect]

    assert ways_in() == [True, True, True, True]
    post(client, f"{page}/active", active=False)
    assert ways_in() == [False, False, False, False]
    assert post(client, f"{page}/reset-link").status_code == 409
    assert shop.session.scalars(select(Credential.id).filter_by(user_id=user.id)).all() == []
    post(client, f"{page}/active", active=True)
    assert ways_in() == [False, False, False, True]
    assert roles(client)["leaver"] == "annotator"


def test_the_last_active_admin_stays(client, shop):
    own, other = f"/users/{shop.admin.id}", f"/users/{shop.annotator.id}"
    post(client, f"{other}/admin", is_admin=True)
    post(client, f"{other}/active", active=False)
    assert post(client, f"{own}/admin", is_admin=False).status_code == 409
    assert post(client, f"{own}/active", active=False).status_code == 409
    assert f"{own}/admin" not in client.get(own).text
    post(client, f"{other}/active", active=True)
    assert f"{own}/admin" in client.get(own).text
    assert post(client, f"{own}/admin", is_admin=False).headers["location"] == "/"
    assert client.get("/users").status_code == 403


def test_changing_a_password_takes_the_current_one(client_of, shop):
    me = client_of(shop.member("me", password=PASSWORD))
    refused = post(me, "/account/password", current="a guess", password="a new password")
    assert "The current password is wrong" in refused.text
    assert post(me, "/account/password", current=PASSWORD, password="a new password").status_code == 303
    assert post(client_of(None), "/login", name="me", password="a new password").status_code == 303


def test_a_read_only_token_from_the_account_page_asks_and_does_not_decide(client, client_of, small):
    small.decide("fever", "accept", "fièvre")
    reader = client_of(None)
    token = secret_from(client, "/account/tokens", label="script", read_only=True)
    reader.headers["Authorization"] = f"Bearer {token}"
    found = reader.post(f"{API}/reconcile", data={"queries": '{"q": {"query": "fever"}}'})
    assert found.json()["q"]["result"][0]["name"] == "fièvre"
    refused = reader.post(f"{API}/decisions", json={"source": "cough", "target": "toux", "verdict": "accept"})
    assert "read-only" in refused.json()["error"]["message"]
    assert small.translations("cough") == []


def test_only_a_site_admin_changes_the_encoder(client, manager):
    assert manager.patch(API, json={"encoder": "some-model", "name": "Changed"}).status_code == 403
    assert post(manager, f"{MED}/settings", encoder="some-model").status_code == 403
    assert 'name="encoder"' not in manager.get(f"{MED}/settings").text
    assert client.patch(API, json={"encoder": "some-model"}).json()["name"] == "med"
    assert manager.patch(API, json={"encoder": ""}).status_code == 403
    assert manager.patch(API, json={"encoder": "some-model", "name": "Changed"}).status_code == 200
    assert post(manager, f"{MED}/settings", method="spelling").status_code == 303
    assert client.get(API).json()["encoder"] == "some-model"


def test_where_pairs_need_review_so_do_edits_of_terms(client_of, small):
    projects.change(small.session, small.project, projects.Changes(needs_review=True))
    term = small.target("toux")
    concept = f"{MED}/concepts/{term.concept_id}"

    def edits(client):
        answers = [
            post(client, f"{concept}/terms", term=term.id, text="toux sèche", retire=term.id, version=99),
            post(client, f"{MED}/dictionary", side="source", term="rash"),
            client.post(f"{API}/terms", json={"term": "itch"}),
        ]
        return {answer.status_code for answer in answers}, f"{concept}/terms" in client.get(concept).text

    assert edits(client_of(small.annotator)) == ({403}, False)
    assert edits(client_of(small.member("reviewer", "reviewer"))) == ({201, 303}, True)


@pytest.mark.parametrize(("role", "status"), [("annotator", 403), ("reviewer", 200)])
def test_the_decision_log_is_exported_by_reviewers(client_of, shop, role, status):
    client = client_of(shop.member("me", role))
    for name in "decisions", "decisions-csv":
        assert client.get(f"{MED}/export/{name}").status_code == status
        assert client.get(f"{API}/export?format={name}").status_code == status
    assert ("/export/decisions" in client.get(f"{MED}/export").text) == (status == 200)
    assert client.get(f"{MED}/export/tsv").status_code == 200

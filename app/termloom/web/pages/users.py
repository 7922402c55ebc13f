"""The site's users, as its admins manage them."""

from fastapi import APIRouter, Response

from termloom.accounts import administration, credentials, permissions, users
from termloom.accounts.permissions import Action
from termloom.store import CredentialKind, User
from termloom.web.access import RowId, Visit
from termloom.web.pages.auth import Admin
from termloom.web.pages.rendering import Flag, Text, redirect, render
from termloom.web.pages.shown_once import page_with_secret, redirect_with_secret

router = APIRouter()


@router.get("/users")
def user_list(visit: Admin) -> Response:
    return render(visit, "users.html", users=users.everyone(visit.session))


@router.post("/users")
def add_user(visit: Admin, name: Text = "", password: Text = "", is_admin: Flag = False) -> Response:
    user = users.create(visit.session, name, password or None, is_admin=is_admin)
    return _to_user(visit, user, f"Added {user.name}.")


@router.get("/users/{user_id}")
def show_user(visit: Admin, user_id: RowId) -> Response:
    person = users.with_id(visit.session, user_id)
    context = {
        "person": person,
        "lifetime": credentials.LIFETIMES[CredentialKind.RESET],
        "locked_out": not users.has_way_in(person),
        "last_admin": not users.has_admin(visit.session, besides=person),
    }
    return page_with_secret(visit.request, lambda link: render(visit, "user.html", link=link, **context))


@router.post("/users/{user_id}/admin")
def set_admin(visit: Admin, user_id: RowId, is_admin: Flag) -> Response:
    user = users.with_id(visit.session, user_id)
    administration.set_admin(visit.session, user, is_admin)
    return _to_user(visit, user, f"{user.name} is {'now' if is_admin else 'no longer'} a site admin.")


@router.post("/users/{user_id}/active")
def set_active(visit: Admin, user_id: RowId, active: Flag) -> Response:
    user = users.with_id(visit.session, user_id)
    administration.set_active(visit.session, user, active)
    return _to_user(visit, user, f"{'Reactivated' if active else 'Deactivated'} {user.name}.")


@router.post("/users/{user_id}/reset-link")
def make_reset_link(visit: Admin, user_id: RowId) -> Response:
    user = users.with_id(visit.session, user_id)
    secret = administration.issue_reset_link(visit.session, user)
    link = visit.request.url_for("reset_form", secret=secret)
    return redirect_with_secret(visit.request, f"/users/{user.id}", str(link))


def _to_user(visit: Visit, person: User, notice: str) -> Response:
    """An admin who has just stepped down can no longer open that page."""
    still_admin = permissions.may(visit.user, Action.ADMINISTER)
    return redirect(visit.request, f"/users/{person.id}" if still_admin else "/", notice)

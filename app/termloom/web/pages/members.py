"""Who works on a project, and in what role."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.accounts import invitations, members, permissions, users
from termloom.accounts.permissions import Action
from termloom.store import ProjectRole
from termloom.web.access import ProjectVisit, RowId
from termloom.web.pages.auth import Manager
from termloom.web.pages.rendering import Text, redirect, render, to_project
from termloom.web.pages.shown_once import page_with_secret, redirect_with_secret

router = APIRouter(prefix="/projects/{slug}/people")

ChosenRole = Annotated[ProjectRole, Form()]


@router.get("")
def member_list(visit: Manager) -> Response:
    context = {
        "members": members.of(visit.session, visit.project),
        "invitations": invitations.pending(visit.session, visit.project),
        "lifetime": invitations.LIFETIME,
        "edits_terms": permissions.least_role(Action.EDIT_TERMS, visit.project),
        "needs_own_role": not visit.may(Action.ADMINISTER),
    }
    return page_with_secret(visit.request, lambda link: render(visit, "people.html", link=link, **context))


@router.post("")
def add_member(visit: Manager, role: ChosenRole, name: Text = "") -> Response:
    user = users.named(visit.session, name)
    members.add(visit.session, visit.project, user, role)
    return _back(visit, f"Added {user.name}, with the role “{role}”.")


@router.post("/role")
def set_role(visit: Manager, role: ChosenRole, name: Text = "") -> Response:
    user = users.named(visit.session, name)
    members.set_role(visit.session, visit.project, user, role)
    return _back(visit, f"{user.name} now has the role “{role}”.")


@router.post("/remove")
def remove(visit: Manager, name: Text = "") -> Response:
    user = users.named(visit.session, name)
    members.remove(visit.session, visit.project, user)
    return _back(visit, f"Removed {user.name}. Their work stays.")


@router.post("/invitations")
def invite(visit: Manager, role: ChosenRole, label: Text = "") -> Response:
    _, secret = invitations.issue(visit.session, visit.project, role, visit.user, label)
    link = visit.request.url_for("invitation_form", secret=secret)
    return redirect_with_secret(visit.request, f"/projects/{visit.project.slug}/people", str(link))


@router.post("/invitations/{invitation_id}/withdraw")
def withdraw(visit: Manager, invitation_id: RowId) -> Response:
    invitations.withdraw(visit.session, visit.project, invitation_id)
    return _back(visit, "The link no longer works.")


def _back(visit: ProjectVisit, notice: str) -> Response:
    """A manager who has just stepped down can no longer open this page."""
    if visit.may(Action.MANAGE):
        return to_project(visit, "/people", notice)
    return redirect(visit.request, "/", notice)

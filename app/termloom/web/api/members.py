"""Who works on a project, and in what role."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.accounts import invitations, members, users
from termloom.store import Membership, ProjectRole
from termloom.store.paging import page_of
from termloom.web.access import RowId
from termloom.web.api.auth import Manager
from termloom.web.api.schemas import Body, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}")


class NewRole(Body):
    role: ProjectRole


class MemberOut(BaseModel):
    name: str
    role: ProjectRole
    active: bool = Field(description="False once a site admin has deactivated the account.")


class NewInvitation(NewRole):
    label: str = Field("", description="Whom it is for. Only managers see this.")


class InvitationOut(Resource):
    id: int
    role: ProjectRole
    label: str
    expires_at: datetime
    link: str | None = Field(default=None, description="Given only once, when the invitation is made.")


@router.get("/members")
def list_members(visit: Manager, window: Paging) -> Listing[MemberOut]:
    return listing(page_of(visit.session, members.listing(visit.project), window), _show)


@router.put("/members/{name:path}")
def set_member(visit: Manager, name: str, body: NewRole) -> MemberOut:
    """Add a user to the project, or give a member another role."""
    return _show(members.set_role(visit.session, visit.project, users.named(visit.session, name), body.role))


@router.delete("/members/{name:path}", status_code=204)
def remove_member(visit: Manager, name: str) -> None:
    """Their decisions and comments stay."""
    members.remove(visit.session, visit.project, users.named(visit.session, name))


@router.get("/invitations")
def list_invitations(visit: Manager) -> list[InvitationOut]:
    """Those that can still be used."""
    return [InvitationOut.model_validate(each) for each in invitations.pending(visit.session, visit.project)]


@router.post("/invitations", status_code=201)
def create_invitation(visit: Manager, body: NewInvitation) -> InvitationOut:
    """A link that lets one person join. Send it to them yourself."""
    invitation, secret = invitations.issue(visit.session, visit.project, body.role, visit.user, body.label)
    shown = InvitationOut.model_validate(invitation)
    shown.link = str(visit.request.url_for("invitation_form", secret=secret))
    return shown


@router.delete("/invitations/{invitation_id}", status_code=204)
def withdraw_invitation(visit: Manager, invitation_id: RowId) -> None:
    invitations.withdraw(visit.session, visit.project, invitation_id)


def _show(membership: Membership) -> MemberOut:
    return MemberOut(name=membership.user.name, role=membership.role, active=membership.user.active)

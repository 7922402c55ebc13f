from typing import TYPE_CHECKING, Annotated

import typer

from termloom.cli.opening import MAX_ID, Slug, open_project
from termloom.cli.terminal import console
from termloom.cli.users import DEFAULT_URL, Name, Url
from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from termloom.store import ProjectRole

app = typer.Typer(help="Say who works on a project, and in what role.", no_args_is_help=True)

RoleName = Annotated[str, typer.Argument(help="viewer, annotator, reviewer or manager.")]


@app.command("list")
def list_members(slug: Slug) -> None:
    """List a project's members with their roles."""
    from termloom.accounts import members

    with open_project(slug) as (_, session, project):
        for member in members.of(session, project):
            print(member.user.name, member.role + ", deactivated" * (not member.user.active), sep="\t")


@app.command("set")
def set_role(slug: Slug, name: Name, role: RoleName) -> None:
    """Add a user to a project, or give a member another role."""
    from termloom.accounts import members, users

    with open_project(slug) as (_, session, project):
        member = members.set_role(session, project, users.named(session, name), _role(role))
        console.print(f"{member.user.name} now has the role “{member.role}” in {project.slug}.")


@app.command()
def remove(slug: Slug, name: Name) -> None:
    """Take a member off a project. Their work stays."""
    from termloom.accounts import members, users

    with open_project(slug) as (_, session, project):
        user = users.named(session, name)
        members.remove(session, project, user)
        console.print(f"Removed {user.name} from {project.slug}.")


@app.command()
def invite(
    slug: Slug,
    role: RoleName,
    label: Annotated[str, typer.Option(help="Whom it is for.")] = "",
    url: Url = DEFAULT_URL,
) -> None:
    """Print a link that lets one person join. It is shown only once."""
    from termloom.accounts import invitations

    with open_project(slug) as (_, session, project):
        secret = invitations.issue(session, project, _role(role), None, label)[1]
    print(f"{url.rstrip('/')}/join/{secret}")


@app.command("invitations")
def list_invitations(slug: Slug) -> None:
    """List the invitations that can still be used: number, role, expiry and label."""
    from termloom.accounts import invitations

    with open_project(slug) as (_, session, project):
        for each in invitations.pending(session, project):
            print(each.id, each.role, f"{each.expires_at:%Y-%m-%d %H:%M} UTC", each.label, sep="\t")


@app.command()
def withdraw(
    slug: Slug, number: Annotated[int, typer.Argument(min=1, max=MAX_ID, help="The invitation's number.")]
) -> None:
    """Make an invitation's link stop working."""
    from termloom.accounts import invitations

    with open_project(slug) as (_, session, project):
        invitations.withdraw(session, project, number)
    console.print("The link no longer works.")


def _role(name: str) -> "ProjectRole":
    from termloom.store import ProjectRole

    try:
        return ProjectRole(name)
    except ValueError:
        raise InvalidInput(f"There is no role “{name}”. Choose from: {', '.join(ProjectRole)}.") from None

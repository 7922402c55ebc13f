"""The one place that decides who may do what."""

from enum import StrEnum

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import Forbidden, NotFound
from termloom.project_settings import Values
from termloom.projects import termbase
from termloom.store import About, Credential, Membership, Project, ProjectRole, Side, User


class Action(StrEnum):
    VIEW = "see this project"
    ANNOTATE = "annotate"
    EDIT_TERMS = "edit this project's terms"
    REVIEW = "review"
    EXPORT_LOG = "export the decision log"
    MANAGE = "manage this project"
    CHOOSE_ENCODER = "change a project's encoder"
    DELETE = "delete a project"
    ADMINISTER = "create projects and manage users"


# Site admins may do everything, and they alone what is not listed here.
_LEAST_ROLE = {
    Action.VIEW: ProjectRole.VIEWER,
    Action.ANNOTATE: ProjectRole.ANNOTATOR,
    Action.EDIT_TERMS: ProjectRole.ANNOTATOR,
    Action.REVIEW: ProjectRole.REVIEWER,
    # The log shows blind answers that are not settled yet.
    Action.EXPORT_LOG: ProjectRole.REVIEWER,
    Action.MANAGE: ProjectRole.MANAGER,
}
# An encoder names a model for the server to download, or a folder for it to read.
_ADMINS_SETTINGS = ("encoder",)


def may(user: User, action: Action, project: Project | None = None) -> bool:
    least = least_role(action, project)
    if project is None or least is None:
        return user.active and user.is_admin
    return has_role(user, least, project)


def may_now(user: User, action: Action, project: Project) -> bool:
    """What pages offer. Nobody changes an archived project, whatever their role."""
    return not project.archived and may(user, action, project)


def require(user: User, action: Action, project: Project | None = None) -> None:
    if not may(user, action, project):
        least = least_role(action, project)
        raise Forbidden(
            f"To {action}, you need the role “{least}” or a higher one. Ask a manager of the project."
            if least
            else f"Only a site admin may {action}."
        )


def may_on_source(session: Session, user: User, action: Action, project: Project) -> bool:
    """The source lexicon is changed only by someone who has the right in every project that shares it."""
    return all(may(user, action, each) for each in termbase.members(session, project))


def require_on_source(session: Session, user: User, action: Action, project: Project) -> None:
    if not may_on_source(session, user, action, project):
        require(user, action, project)
        raise Forbidden(
            "Other languages share these source terms, so only someone with that right in all of their "
            "projects may change them. Ask such a person, or a site admin."
        )


def changeable(session: Session, user: User, project: Project, side: Side) -> tuple[About, ...]:
    """What the user may edit of a concept. What is said of a translation is always the project's own."""
    if not may_now(user, Action.EDIT_TERMS, project):
        return ()
    is_theirs = side is Side.TARGET or may_on_source(session, user, Action.EDIT_TERMS, project)
    return tuple(About) if is_theirs else (About.TARGET,)


def visible_termbase(session: Session, user: User, project: Project) -> list[Project]:
    """The project, and then those of its siblings that the user may see, oldest first."""
    return [project, *(each for each in termbase.siblings(session, project) if may(user, Action.VIEW, each))]


def project_for(session: Session, user: User, action: Action, slug: str) -> Project:
    """An outsider is not told whether the project exists."""
    project = projects.find(session, slug)
    if project is None or not may(user, Action.VIEW, project):
        raise NotFound(f"There is no project called “{slug}”, or you are not a member of it.")
    require(user, action, project)
    return project


def has_role(user: User, least: ProjectRole, project: Project) -> bool:
    if not user.active:
        return False
    return user.is_admin or any(
        membership.project_id == project.id and membership.role.includes(least)
        for membership in user.memberships
    )


def visible_to(user: User) -> ColumnElement[bool]:
    """Picks the projects that the user may see. For them, no other project exists."""
    own = select(Membership.project_id).filter_by(user_id=user.id)
    return true() if user.is_admin else Project.id.in_(own)


def to_export(*, is_log: bool) -> Action:
    return Action.EXPORT_LOG if is_log else Action.VIEW


def to_change_settings(project: Project, changes: Values) -> Action:
    now = project.settings.values()
    changed = any(changes.get(name) not in (None, now[name]) for name in _ADMINS_SETTINGS)
    return Action.CHOOSE_ENCODER if changed else Action.MANAGE


def locked_settings(user: User) -> tuple[str, ...]:
    """Those that this manager can see and not change."""
    return () if may(user, Action.CHOOSE_ENCODER) else _ADMINS_SETTINGS


def require_of_token(token: Credential, action: Action | None, method: str) -> None:
    """A viewer changes nothing, so what a viewer may send only reads, even if it is a POST."""
    if token.read_only and method not in ("GET", "HEAD") and action is not Action.VIEW:
        raise Forbidden("This token is read-only. To change anything, use one that is not.")


def least_role(action: Action, project: Project | None) -> ProjectRole | None:
    # Correcting or retiring a term could change an approved translation behind the reviewers' backs.
    if action is Action.EDIT_TERMS and project and project.settings.needs_review:
        return ProjectRole.REVIEWER
    return _LEAST_ROLE.get(action)

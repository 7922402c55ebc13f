"""The one place that decides who may do what."""

from enum import StrEnum

from termloom.errors import Forbidden
from termloom.store import Project, User


class Action(StrEnum):
    VIEW = "see this project"
    ANNOTATE = "annotate"
    REVIEW = "review"
    MANAGE = "manage this project"
    ADMINISTER = "manage projects and users"


def may(user: User, action: Action, project: Project | None = None) -> bool:
    return user.is_admin or (project is not None and action in (Action.VIEW, Action.ANNOTATE))


def require(user: User, action: Action, project: Project | None = None) -> None:
    if not may(user, action, project):
        raise Forbidden(f"Only an admin may {action}.")

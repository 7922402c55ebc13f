"""A termbase is the projects that share one source lexicon. They are each other's siblings."""

from collections.abc import Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from termloom.store import Project


def listing(project: Project) -> Select[Project]:
    """The project and its siblings, archived ones too, oldest first."""
    return select(Project).filter_by(source_lexicon_id=project.source_lexicon_id).order_by(Project.id)


def ids(project: Project) -> Select[int]:
    """Of `listing`, as a subquery."""
    return select(Project.id).filter_by(source_lexicon_id=project.source_lexicon_id).correlate(None)


def members(session: Session, project: Project) -> Sequence[Project]:
    return session.scalars(listing(project)).all()


def siblings(session: Session, project: Project) -> list[Project]:
    return [each for each in members(session, project) if each.id != project.id]

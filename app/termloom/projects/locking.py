"""The writers of a termbase take turns.

Its projects have one lock between them, the row of their source lexicon. So whoever holds it may go on to
change the source and each sibling, and there is no order of locks to get wrong.
"""

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from termloom.errors import Conflict, NotFound
from termloom.store import Lexicon, Membership, Project, User

_SOURCE_LEXICON = select(Project.source_lexicon_id).filter_by(id=bindparam("project")).scalar_subquery()
# They change nothing, but any write to a row locks it.
_LOCK_TERMBASE = update(Lexicon).where(Lexicon.id == _SOURCE_LEXICON).values(language=Lexicon.language)
_LOCK = (
    update(Project)
    .filter_by(id=bindparam("project"))
    .values(revision=Project.revision)
    .returning(Project)
    .execution_options(synchronize_session=False)
)


class ProjectDeleted(NotFound):
    def __init__(self) -> None:
        super().__init__("This project has been deleted.")


def lock(session: Session, project: Project) -> None:
    """Make other writers of its termbase wait until the caller commits, and read their work afresh.

    Within one transaction only the first call does anything.
    """
    project_id = project.id
    if session.info.get("lock") == (session.get_transaction(), project_id):
        return
    forget_what_was_read(session)
    session.connection().execute(_LOCK_TERMBASE, {"project": project_id})
    if session.scalar(_LOCK, {"project": project_id}) is None:
        raise ProjectDeleted
    session.info["lock"] = session.get_transaction(), project_id


def lock_for_change(session: Session, project: Project) -> None:
    lock(session, project)
    require_active(project)


def require_active(project: Project) -> None:
    if project.archived:
        raise Conflict("This project is archived, so it cannot be changed. A manager can restore it.")


def note_major_change(project: Project) -> None:
    """Call for a new model at once. The caller holds the lock, and commits."""
    project.revision += 1
    project.major_revision = project.revision


def forget_what_was_read(session: Session) -> None:
    session.flush()
    for row in session:
        # The lock does not guard people and their roles, so reading them again would only cost time.
        if not isinstance(row, User | Membership):
            session.expire(row)

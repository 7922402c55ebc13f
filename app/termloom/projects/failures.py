"""Work on a project may fail because it has just been deleted, and must not take other projects along."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, select
from sqlalchemy.exc import TimeoutError as NoFreeConnection
from sqlalchemy.orm import Session

from termloom.errors import UserError
from termloom.projects import locking
from termloom.store import Project
from termloom.store.database import is_outage

logger = logging.getLogger(__name__)


@contextmanager
def explaining_deletion(session: Session, which: ColumnElement[bool]) -> Iterator[None]:
    """Work on a project can fail in any way once its rows are gone. This names the cause instead."""
    try:
        yield
    except (UserError, NoFreeConnection):
        raise
    except Exception as error:
        if is_outage(error):
            raise
        session.rollback()
        # On Postgres this waits for a deletion that is under way, and for nothing else.
        remains = session.scalar(select(Project.id).where(which).with_for_update(read=True, key_share=True))
        session.rollback()
        if remains is None:
            raise locking.ProjectDeleted from error
        raise


def for_each_project(
    session: Session, which: ColumnElement[bool], work: Callable[[Session, Project], object]
) -> None:
    """Passes over a project that is archived or deleted at this very moment, and logs any other failure."""
    for project_id, project in session.execute(select(Project.id, Project).where(which)).all():
        try:
            with explaining_deletion(session, Project.id == project_id):
                work(session, project)
        except Exception as error:
            if is_outage(error):
                raise
            session.rollback()
            if not isinstance(error, UserError):
                logger.exception("The routine work on project %d has failed.", project_id)

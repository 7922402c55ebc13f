"""Record many answers in one commit. Each is an action of its own, and is undone by itself."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import recording
from termloom.decisions.answers import Answer
from termloom.errors import UserError
from termloom.store import Concept, Decision, Project, User

# Everyone else in the project waits while they are written.
MAX_ANSWERS = 200

T = TypeVar("T")


def record_all(
    session: Session,
    project: Project,
    user: User,
    items: Sequence[T],
    read: Callable[[T, str | None], tuple[Concept, Answer]],
    submission: str | None = None,
) -> list[Decision]:
    """`read` gets an item and its submission key. It may load a model, so all are read before the lock."""
    given = []
    for index, item in enumerate(items):
        with _all_or_none(session, index):
            given.append(read(item, submission and f"{submission}#{index}"))
    projects.lock_for_change(session, project)
    decisions = []
    for index, (concept, answer) in enumerate(given):
        with _all_or_none(session, index):
            decisions.append(recording.record_uncommitted(session, project, user, concept, answer))
    session.commit()
    return decisions


@contextmanager
def _all_or_none(session: Session, index: int) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        session.rollback()
        error.args = (f"No decision was saved, because of number {index + 1}. {error}",)
        error.index = index
        raise

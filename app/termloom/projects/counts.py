"""Counts for pages. They read a whole lexicon, so each process keeps them until the project changes."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from sqlalchemy.orm import Session

from termloom import projects
from termloom.projects.lifecycle import Progress
from termloom.store import Project

LARGE_PROJECT = 2000
SECONDS_OF_LAG = 1.5

T = TypeVar("T")


class _Count(NamedTuple):
    result: Any
    made_at: float
    revision: int


_kept: dict[Hashable, _Count] = {}


def kept(project: Project, name: Hashable, count: Callable[[], T]) -> T:
    """The result of `count`. The caller has no uncommitted changes."""
    key = _key(project, name)
    if key not in _kept or _kept[key].revision != project.revision:
        _kept[key] = _Count(count(), monotonic(), project.revision)
    result: T = _kept[key].result
    return result


def progress(session: Session, project: Project) -> Progress:
    return kept(project, Progress, lambda: projects.progress(session, project))


def recent_progress(session: Session, project: Project) -> Progress:
    """Counting a large project takes as long as a decision, so a busy team shares a count for a moment."""
    if last := _kept.get(_key(project, Progress)):
        shared: Progress = last.result
        is_recent = monotonic() - last.made_at < SECONDS_OF_LAG and last.revision >= project.major_revision
        if is_recent and shared.total >= LARGE_PROJECT:
            return shared
    return progress(session, project)


def _key(project: Project, name: Hashable) -> Hashable:
    # An id alone is unique only within one database.
    return project.id, project.created_at, name

"""The count of finished terms that comes with each next term, and with each search."""

from time import monotonic

from sqlalchemy.orm import Session

from termloom.curation import projects
from termloom.curation.projects import Progress
from termloom.store import Project

# Counting a large project takes as long as the decision itself, so a busy team shares a recent count.
LARGE_PROJECT = 2000
SECONDS_KEPT = 1.5

# By project id: when it was counted, after which import, and the count.
_recent: dict[int, tuple[float, int, Progress]] = {}


def recent_progress(session: Session, project: Project) -> Progress:
    if project.id in _recent:
        counted_at, revision, progress = _recent[project.id]
        if revision == project.major_revision and monotonic() - counted_at < SECONDS_KEPT:
            return progress
    progress = projects.progress(session, project)
    if progress.total >= LARGE_PROJECT:
        _recent[project.id] = monotonic(), project.major_revision, progress
    return progress

"""The count of finished terms that comes with each next term, and with each search."""

from time import monotonic

from sqlalchemy.orm import Session

from termloom.curation import projects
from termloom.curation.projects import Progress
from termloom.store import Project

# Counting a large project takes as long as the decision itself, so a busy team shares a recent count.
LARGE_PROJECT = 2000
SECONDS_KEPT = 1.5

_recent: dict[int, tuple[float, Progress]] = {}


def recent_progress(session: Session, project: Project) -> Progress:
    counted_at, progress = _recent.get(project.id, (0.0, None))
    if progress is None or progress.total < LARGE_PROJECT or monotonic() - counted_at > SECONDS_KEPT:
        progress = projects.progress(session, project)
        _recent[project.id] = monotonic(), progress
    return progress

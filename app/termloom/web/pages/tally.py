"""The count of finished terms that comes with each next term."""

from time import monotonic

from termloom.curation import projects
from termloom.curation.projects import Progress
from termloom.web.access import ProjectVisit

# Counting a large project takes as long as the decision itself, so a busy team shares a recent count.
LARGE_PROJECT = 2000
SECONDS_KEPT = 1.5

_recent: dict[int, tuple[float, Progress]] = {}


def recent_progress(visit: ProjectVisit) -> Progress:
    counted_at, progress = _recent.get(visit.project.id, (0.0, None))
    if progress is None or progress.total < LARGE_PROJECT or monotonic() - counted_at > SECONDS_KEPT:
        progress = projects.progress(visit.session, visit.project)
        _recent[visit.project.id] = monotonic(), progress
    return progress

"""Keep a model's doubts about the approved pairs, for the checks."""

from sqlalchemy.orm import Session

from termloom.store import Project
from termloom.training.snapshot import Snapshot
from termloom_models import Report


def store(session: Session, project: Project, report: Report, data: Snapshot) -> None:
    pass

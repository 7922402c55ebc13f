"""Keep a model's doubts about the approved pairs, for the checks."""

from sqlalchemy import delete, insert
from sqlalchemy.orm import Session

from termloom.store import Project
from termloom.store.tables.findings import DoubtedPair
from termloom_models import Report


def store(session: Session, project: Project, report: Report) -> None:
    """Replace the last run's doubts. Their ids keep the report's order, the strongest first."""
    session.execute(delete(DoubtedPair).filter_by(project_id=project.id))
    if rows := [{"project_id": project.id, **doubt._asdict()} for doubt in report.doubts]:
        session.execute(insert(DoubtedPair), rows)
    session.commit()

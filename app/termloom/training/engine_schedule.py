"""When a project's outside engines are asked, and when a model is trained to judge what they said."""

from datetime import timedelta

from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from termloom import projects
from termloom.candidates.providers import switches
from termloom.projects import failures
from termloom.store import Change, EngineUse, Job, JobKind, Project, Verdict, now
from termloom.training import schedule

JOBS_KEPT = 10
WAIT_AFTER_FAILED_JOB = timedelta(minutes=10)
# Ordinary answers bring no new open terms, but in time they bring new seeds to measure an engine on.
REVISIONS_BETWEEN_LOOKS = 200
# While an engine is still at work, its drafts wait this long for a run that would have come anyway.
LONGEST_UNRANKED = timedelta(minutes=10)


def request_all_due(session: Session) -> None:
    in_use = select(EngineUse.project_id).where(EngineUse.is_on | EngineUse.needs_model)
    failures.for_each_project(session, Project.id.in_(in_use), request_if_due)


def request_if_due(session: Session, project: Project) -> None:
    if _is_training_due(session, project):
        projects.lock(session, project)
        session.execute(
            update(EngineUse).filter_by(project_id=project.id).values(unranked=0, needs_model=False)
        )
        schedule.request(session, project, "outside engines")
    if _is_fetch_due(session, project):
        request_fetch(session, project)


def request_fetch(session: Session, project: Project) -> Job:
    """One that is waiting or running will do."""
    projects.lock_for_change(session, project)
    job = latest_fetch(session, project)
    if job is None or job.finished:
        fetches = select(Job.id).filter_by(project_id=project.id, kind=JobKind.FETCH).order_by(Job.id.desc())
        session.execute(delete(Job).where(Job.id.in_(session.scalars(fetches.offset(JOBS_KEPT)).all())))
        job = Job(project_id=project.id, kind=JobKind.FETCH)
        session.add(job)
    session.commit()
    return job


def latest_fetch(session: Session, project: Project) -> Job | None:
    fetches = select(Job).filter_by(project_id=project.id, kind=JobKind.FETCH)
    return session.scalar(fetches.order_by(Job.id.desc()).limit(1))


def has_terms_to_ask(session: Session, project: Project) -> bool:
    return any(use.has_work or _has_news(session, project, use) for use in switches.ready(session, project))


def _is_fetch_due(session: Session, project: Project) -> bool:
    if not has_terms_to_ask(session, project):
        return False
    last = latest_fetch(session, project)
    if last and last.error and last.finished_at:
        return now() - last.finished_at >= WAIT_AFTER_FAILED_JOB
    return last is None or last.finished


def _has_news(session: Session, project: Project, use: EngineUse) -> bool:
    """An import, an edit or a reopened term since the engine's last turn."""
    checked, verdict = use.checked_revision or 0, Change.__table__.c.verdict
    if project.major_revision > checked or project.revision >= checked + REVISIONS_BETWEEN_LOOKS:
        return True
    since = select(Change.id).where(Change.project_id == project.id, Change.revision > checked)
    may_open_terms = or_(verdict.is_(None), verdict.in_([Verdict.REOPEN, Verdict.UNDO]))
    return bool(session.scalar(since.where(may_open_terms).limit(1)))


def _is_training_due(session: Session, project: Project) -> bool:
    uses = (
        select(EngineUse)
        .filter_by(project_id=project.id)
        .where(EngineUse.needs_model | (EngineUse.unranked > 0))
    )
    unranked = session.scalars(uses.execution_options(populate_existing=True)).all()
    if not unranked or project.archived or schedule.empty_sides(session, project):
        return False
    last = schedule.latest_run(session, project)
    if last is None or now() - last.created_at >= LONGEST_UNRANKED:
        return True
    return any(use.needs_model or use.is_out_of_budget or not use.has_work for use in unranked)

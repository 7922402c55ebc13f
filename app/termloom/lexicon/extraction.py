"""The job that finds the likely terms of a corpus, or the term pairs of the memories."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import Conflict
from termloom.lexicon import corpora
from termloom.store import (
    Extraction,
    ExtractionKind,
    Job,
    JobKind,
    Project,
)
from termloom.store.postgres import stop_reading
from termloom_models.model import Progress

MAX_TERMS = 20_000
MAX_PAIRS = 2000


def latest_job(session: Session, project: Project, kind: ExtractionKind) -> Job | None:
    jobs = select(Job).filter_by(project_id=project.id, kind=JobKind.EXTRACT, reason=kind)
    return session.scalar(jobs.order_by(Job.id.desc()).limit(1))


def request(session: Session, project: Project, kind: ExtractionKind) -> Job | None:
    """Queue an extraction, unless the list is up to date."""
    projects.lock_for_change(session, project)
    if not corpora.edition(session, project, kind.role):
        raise Conflict(f"There is no {kind.text} to extract terms from. Import one first.")
    job = None
    if current(session, project, kind) is None:
        job = Job(project_id=project.id, kind=JobKind.EXTRACT, reason=kind)
        session.add(job)
    session.commit()
    return job


def run(session: Session, project: Project, job: Job, progress: Progress) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    from termloom_models.corpora.extraction import extract_terms
    from termloom_models.memories import extract_pairs

    kind = ExtractionKind(job.reason)
    progress(0.0, "Looking for terms")
    edition = corpora.edition(session, project, kind.role)
    if current(session, project, kind):
        return
    rows: list[object]
    if kind is ExtractionKind.MEMORY and (memory := corpora.memory(session, project)):
        stop_reading(session)
        rows = [
            [pair.source, pair.frequency, pair.score, [pair.example.source, pair.example.target], pair.target]
            for pair in extract_pairs(memory, MAX_PAIRS, progress)
        ]
    elif kind is not ExtractionKind.MEMORY and (corpus := corpora.corpus(session, project, kind.side)):
        stop_reading(session)
        rows = [
            [each.term, each.frequency, each.score, [each.example]]
            for each in extract_terms(corpus, MAX_TERMS)
        ]
    else:
        return
    projects.lock(session, project)
    # A list must not quote a file that was removed meanwhile.
    if edition == corpora.edition(session, project, kind.role):
        session.merge(Extraction(project_id=project.id, side=kind, edition=edition, terms=rows))


def current(session: Session, project: Project, kind: ExtractionKind) -> Extraction | None:
    edition = corpora.edition(session, project, kind.role)
    return session.scalar(select(Extraction).filter_by(project_id=project.id, side=kind, edition=edition))

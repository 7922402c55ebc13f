"""Find the likely terms of a corpus, and add the best of them to its lexicon."""

import io
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import Conflict, InvalidInput
from termloom.formats import ReadOptions, write_tsv
from termloom.imports import uploads
from termloom.lexicon import corpora, lookup
from termloom.store import Extraction, FileRole, Import, Job, JobKind, Project, Side, Term
from termloom.store.paging import Page, Window
from termloom.store.postgres import stop_reading
from termloom_models.model import Progress
from termloom_models.text import fold

MAX_TERMS = 20_000


class ListedTerm(NamedTuple):
    rank: int
    term: str
    frequency: int
    score: float
    in_lexicon: bool


def latest_job(session: Session, project: Project, side: Side) -> Job | None:
    jobs = select(Job).filter_by(project_id=project.id, kind=JobKind.EXTRACT, reason=side)
    return session.scalar(jobs.order_by(Job.id.desc()).limit(1))


def request(session: Session, project: Project, side: Side) -> Job | None:
    """Queue an extraction, unless the side's list is up to date."""
    projects.lock_for_change(session, project)
    if not corpora.edition(session, project, side):
        raise Conflict(f"There is no {side} corpus to extract terms from. Import one first.")
    job = None
    if current(session, project, side) is None:
        job = Job(project_id=project.id, kind=JobKind.EXTRACT, reason=side)
        session.add(job)
    session.commit()
    return job


def run(session: Session, project: Project, job: Job, progress: Progress) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    from termloom_models.corpora.extraction import extract_terms

    side = Side(job.reason)
    progress(0.0, "Looking for terms")
    edition = corpora.edition(session, project, side)
    if current(session, project, side) is None and (corpus := corpora.corpus(session, project, side)):
        stop_reading(session)
        terms = extract_terms(corpus, MAX_TERMS)
        session.merge(Extraction(project_id=project.id, side=side, edition=edition, terms=terms))


def current(session: Session, project: Project, side: Side) -> Extraction | None:
    edition = corpora.edition(session, project, side)
    return session.scalar(select(Extraction).filter_by(project_id=project.id, side=side, edition=edition))


def proposals(session: Session, project: Project, side: Side, window: Window) -> Page[ListedTerm]:
    extraction = current(session, project, side)
    if extraction is None:
        raise Conflict(f"The terms of the present {side} corpus have not been extracted yet.")
    shown = extraction.terms[window.offset : window.offset + window.limit]
    stored = lookup.columns_in_use(project, side, Term.text).where(
        Term.folded.in_([fold(t) for t, *_ in shown])
    )
    known = {text.casefold() for text in session.scalars(stored)}
    items = [
        ListedTerm(rank, term, frequency, score, term.casefold() in known)
        for rank, (term, frequency, score) in enumerate(shown, window.offset + 1)
    ]
    return Page(items, len(extraction.terms), window.offset, window.limit)


def add(session: Session, project: Project, side: Side, top: int, left_out: Collection[str] = ()) -> Import:
    """Queue the import of the first `top` terms that the lexicon lacks."""
    best = proposals(session, project, side, Window(0, top)).items
    rows = [[proposal.term] for proposal in best if not proposal.in_lexicon and proposal.term not in left_out]
    if not rows:
        raise InvalidInput(f"None of the first {top:,} terms is new. Choose a later cut-off.")
    content = io.BytesIO("".join(write_tsv(["term"], rows)).encode())
    options = ReadOptions(encoding="utf-8", delimiter="tab", header=True)
    upload = uploads.receive(
        session, project, FileRole(side), f"terms extracted from the {side} corpus", content, options
    )
    upload.extracted = True
    uploads.start(session, project, upload)
    return upload

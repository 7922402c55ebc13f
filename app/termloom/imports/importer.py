"""Run an import: check the whole file, write it in batches, and show it all in one commit."""

from collections.abc import Callable, Iterable

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying, log
from termloom.errors import TooLarge
from termloom.formats import Entry, Reading
from termloom.imports import choices, releases
from termloom.imports.concept_writer import ConceptWriter
from termloom.imports.entries import BATCH, batches, prepared
from termloom.imports.pair_writer import PairWriter
from termloom.imports.report import ImportReport
from termloom.lexicon import edits, lookup
from termloom.projects import counts
from termloom.store import (
    Concept,
    FileImported,
    FileRole,
    Import,
    ImportedDraft,
    ImportedPair,
    Job,
    Project,
    Repeat,
    Term,
    files,
)
from termloom.store.postgres import stop_reading
from termloom.store.tables.work import UNFINISHED
from termloom.store.visibility import WITH_PENDING
from termloom_models.model import Progress

MAX_TERMS_A_SIDE = 5_000_000
# A file with more does not stay in memory after the check, and is read again.
MAX_TERMS_KEPT = 200_000


def run(session: Session, project: Project, upload: Import, progress: Progress) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    assert upload.file_id is not None
    erase_pending_rows(session, project, restarted=upload)
    with files.on_disk(session, upload.file_id) as path:
        stop_reading(session)
        progress(0.0, "Checking the file")
        total, entries = _check(choices.read_upload(project, upload, path), progress)
        release = _as_release(session, project, upload, entries())
        report = ImportReport(release=release.summary if release else None)
        writer = (PairWriter if upload.role is FileRole.SEED else ConceptWriter)(
            session, project, upload, report
        )
        sizes = {each.side: lookup.size(session, project, each.side) for each in writer.lexicons}
        done = 0
        for batch in batches(prepared(session, project, entries())):
            progress(done / total, f"{done:,} of {total:,} entries")
            projects.lock(session, project)
            applying.apply(session, project, writer.merge(batch), pending=True)
            session.commit()
            done += len(batch)
            for each in writer.lexicons:
                report.new_terms[each.side] = each.terms_added
                _require_room(sizes[each.side] + each.terms_added)
    projects.lock_for_change(session, project)
    changes = writer.edits()
    if release:
        changes += [*release.changes, *releases.label_changes(session, release)]
    for change in changes:
        change.import_id = upload.id
    upload.revision = log.append(session, project, [FileImported(import_id=upload.id), *changes])
    counts.add_concepts_of(session, project, upload, 1)
    edits.carry_out(session, changes)
    applying.apply(session, project, writer.paired | edits.concepts_affected(session, project, changes))
    projects.note_major_change(project)
    upload.report = report.model_dump(mode="json")


def erase_pending_rows(session: Session, project: Project, restarted: Import | None = None) -> None:
    """Remove the hidden rows of imports that failed or were taken back, and of one that starts again."""
    # Those of an import that is under way are hidden too.
    abandoned = Import.job.has(Job.state.not_in(UNFINISHED)) | Import.job_id.is_(None)
    uncommitted = select(Import.id).filter_by(project_id=project.id, revision=None)
    uncommitted = uncommitted.where(abandoned | (Import.id == (restarted.id if restarted else 0)))
    for table in Repeat, ImportedDraft, ImportedPair, Term, Concept:
        # What a file said stays in the history of the concepts that outlive its take-back.
        imports = uncommitted.filter_by(taken_back_at=None) if table is ImportedPair else uncommitted
        pending = select(table.id).where(table.import_id.in_(imports)).limit(BATCH)
        while ids := session.scalars(pending, execution_options=WITH_PENDING).all():
            session.execute(delete(table).where(table.id.in_(ids)))
            session.commit()
    session.commit()


def _check(reading: Reading, progress: Progress) -> tuple[int, Callable[[], Iterable[Entry]]]:
    """Read the whole file. Returns the number of its entries, and a way to go through them again."""
    total = terms = 0
    kept: list[Entry] = []
    for batch in batches(reading.entries()):
        total += len(batch)
        terms += sum(len(entry.terms) or 1 for entry in batch)
        progress(0.0, f"Checking the file: {total:,} entries")
        _require_room(total)
        if terms <= MAX_TERMS_KEPT:
            kept += batch
    return total, (lambda: kept) if len(kept) == total else reading.entries


def _require_room(terms: int) -> None:
    if terms > MAX_TERMS_A_SIDE:
        raise TooLarge(
            f"A lexicon holds at most {MAX_TERMS_A_SIDE:,} terms. Import a part, or use several projects."
        )


def _as_release(
    session: Session, project: Project, upload: Import, entries: Iterable[Entry]
) -> releases.ReleaseComparison | None:
    wanted = upload.options.get("release", False if upload.role is FileRole.SEED else None)
    if wanted is False:
        return None
    entries = prepared(session, project, entries)
    comparison = releases.compare(session, project, releases.side_of(upload.role), entries)
    return comparison if comparison and (wanted or comparison.is_likely_for(upload.role)) else None

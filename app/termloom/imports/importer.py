"""Run an import: write the parsed file in hidden batches, show it all in one commit, and then finish."""

from collections.abc import Iterable, Iterator

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying
from termloom.errors import TooLarge
from termloom.formats import Entry
from termloom.imports import finishing, multilingual, releases, siblings, staging
from termloom.imports.choices import ImportOrder
from termloom.imports.concept_writer import ConceptWriter
from termloom.imports.entries import BATCH, batches
from termloom.imports.pair_writer import PairWriter
from termloom.imports.planning import ImportPlan
from termloom.imports.report import ImportReport
from termloom.lexicon import lookup
from termloom.projects import counts, termbase
from termloom.store import (
    Concept,
    FileImported,
    FileRole,
    Import,
    ImportedDraft,
    ImportedPair,
    Job,
    Operation,
    Project,
    Repeat,
    StoredDetail,
    Term,
)
from termloom.store.batches import Pace
from termloom.store.tables.work import UNFINISHED
from termloom.store.visibility import WITH_PENDING
from termloom_models.model import Progress

MAX_TERMS_A_SIDE = 5_000_000


def run(session: Session, project: Project, upload: Import, progress: Progress) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    erase_pending_rows(session, project, restarted=upload)
    if upload.revision is not None:
        # It was interrupted after the commit that shows it, and has just been finished.
        return
    progress(0.0, "Checking the file")
    chosen = ImportOrder(**upload.options)
    plan = ImportPlan(
        session, project, upload.role, staging.reading_of(session, project, upload, chosen), chosen
    )
    total = len(plan.reading.parsed)
    _require_room(total)
    changes = plan.edits()
    release = plan.comparison if plan.is_release else None
    withdrawn = sum(each.operation is Operation.WITHDRAWN for each in changes)
    report = ImportReport(release=plan.release if release else None, withdrawn=withdrawn)
    writer = (PairWriter if upload.role is FileRole.SEED else ConceptWriter)(
        session, project, upload, report, release
    )
    _write(session, project, writer, plan.entries(), total, progress)

    progress(0.9, "Updating the stored concepts")
    changes += [*writer.edits(), *(releases.label_changes(session, release) if release else ())]
    report.merged = plan.merged_rows(report.has_skipped)
    report.left_out = [
        *multilingual.left_out(plan.reading.layout, chosen.read_elsewhere),
        *_shared_left_out(writer),
        *_definitions_left_out(writer),
        *writer.details.left_out(),
    ]
    remainder = finishing.Remainder.of(changes, writer.paired)
    staging.unstage(session, upload)
    file_id, new_concepts = (
        remainder.save(session, project),
        counts.of_concepts_from(session, project, upload),
    )
    projects.lock_for_change(session, project)
    upload.report, upload.staged_file_id = report.model_dump(mode="json"), file_id
    counts.add(project, new_concepts)
    siblings.count_shown(session, project, upload)
    finishing.begin(session, project, upload, remainder, FileImported(import_id=upload.id))
    finishing.finish(session, project, upload, remainder)


def erase_pending_rows(session: Session, project: Project, restarted: Import | None = None) -> None:
    """Remove the hidden rows of imports that failed or were taken back, and of one that starts again."""
    finishing.finish_interrupted(session, project)
    # Those of an import that is under way are hidden too.
    abandoned = Import.job.has(Job.state.not_in(UNFINISHED)) | Import.job_id.is_(None)
    # A sibling's hidden source terms would be in the way just as much.
    uncommitted = select(Import.id).filter_by(revision=None, finished_up_to=None)
    uncommitted = uncommitted.where(Import.project_id.in_(termbase.ids(project)))
    uncommitted = uncommitted.where(abandoned | (Import.id == (restarted.id if restarted else 0)))
    pace = Pace(session)
    for table in Repeat, ImportedDraft, ImportedPair, StoredDetail, Term, Concept:
        # What a file said stays in the history of the concepts that outlive its take-back.
        imports = uncommitted.filter_by(taken_back_at=None) if table is ImportedPair else uncommitted
        pending = select(table.id).where(table.import_id.in_(imports)).limit(BATCH)
        while ids := session.scalars(pending, execution_options=WITH_PENDING).all():
            session.execute(delete(table).where(table.id.in_(ids)))
            pace.commit()
    session.commit()


def _write(
    session: Session,
    project: Project,
    writer: PairWriter | ConceptWriter,
    entries: Iterable[Entry],
    total: int,
    progress: Progress,
) -> None:
    sizes = {each.side: lookup.size(session, project, each.side) for each in writer.lexicons}
    done, pace = 0, Pace(session)
    for batch in batches(entries):
        progress(0.9 * done / total, f"{done:,} of {total:,} entries")
        projects.lock(session, project)
        made = writer.merge(batch)
        for member in termbase.members(session, project):
            applying.apply(session, member, made, pending=True)
        pace.commit()
        done += len(batch)
        for each in writer.lexicons:
            writer.report.new_terms[each.side] = each.terms_added
            _require_room(sizes[each.side] + each.terms_added)


def _definitions_left_out(writer: PairWriter | ConceptWriter) -> Iterator[str]:
    if count := sum(each.other_definitions for each in writer.lexicons):
        yield (
            f"Definitions of concepts that already have another: {count:,}. "
            "Only a new release replaces a definition."
        )


def _shared_left_out(writer: PairWriter | ConceptWriter) -> Iterator[str]:
    if count := len(writer.details.withheld.union(*(each.withheld for each in writer.lexicons))):
        yield (
            "Additions to stored source concepts, such as synonyms, fields and marks: "
            f"{count:,}. Other languages share them, so only a manager of all the languages can add to them."
        )


def _require_room(terms: int) -> None:
    if terms > MAX_TERMS_A_SIDE:
        raise TooLarge(
            f"A lexicon holds at most {MAX_TERMS_A_SIDE:,} terms. Import a part, or use several projects."
        )

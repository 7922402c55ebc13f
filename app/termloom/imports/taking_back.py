"""Take back an import that was a mistake. Whatever people have worked on stays."""

from sqlalchemy import ColumnElement, exists, or_, select, update
from sqlalchemy.orm import Session, aliased

from termloom import projects
from termloom.decisions import applying, log
from termloom.errors import Conflict
from termloom.imports import repeats
from termloom.lexicon import edits
from termloom.projects import counts
from termloom.store import (
    Change,
    Comment,
    Concept,
    Edit,
    FileImported,
    Import,
    ImportedDraft,
    ImportedPair,
    Job,
    JobKind,
    JobState,
    Operation,
    Origin,
    Project,
    Term,
    now,
)
from termloom.store.tables.base import UNSYNCED


def take_back(session: Session, project: Project, upload: Import) -> None:
    """Its rows are hidden at once, like those of an import that never finished. The worker erases them."""
    projects.lock_for_change(session, project)
    if upload.taken_back_at is None:
        _require_reversible(session, project, upload)
        repeats.hand_over(session, upload)
        _keep_what_is_used(session, project, upload)
        paired = select(ImportedPair.concept_id).join(Concept).where(ImportedPair.import_id == upload.id)
        affected = set(session.scalars(paired.where(Concept.import_id.is_distinct_from(upload.id))))
        counts.add_concepts_of(session, project, upload, -1)
        undos = edits.take_back(session, upload)
        entry_id = session.scalar(select(FileImported.id).filter_by(import_id=upload.id))
        log.append(session, project, [FileImported(import_id=upload.id, undoes_id=entry_id), *undos])
        upload.revision, upload.taken_back_at = None, now()
        projects.forget_what_was_read(session)
        applying.apply(session, project, affected | edits.concepts_affected(session, project, undos))
        projects.note_major_change(project)
    session.commit()


def _require_reversible(session: Session, project: Project, upload: Import) -> None:
    if not upload.role.holds_terms:
        raise Conflict("To take back a corpus or a bridge dictionary, remove it under Corpora.")
    if upload.revision is None:
        raise Conflict("This file has not been imported, so there is nothing to take back.")
    running = select(Job.id).filter_by(project_id=project.id, kind=JobKind.IMPORT, state=JobState.RUNNING)
    if session.scalar(running):
        raise Conflict("Another import is under way. Try again when it has finished.")
    amended = select(Edit.concept_id).filter_by(import_id=upload.id)
    added = select(Concept.id).filter_by(import_id=upload.id)
    later = select(Import).where(Import.revision > upload.revision).order_by(Import.revision.desc()).limit(1)
    if other := session.scalar(
        later.where(Import.id.in_(select(Edit.import_id).where(Edit.concept_id.in_(amended.union(added)))))
    ):
        raise Conflict(f"“{other.file_name}” has since changed the same concepts. Take that one back first.")
    # Its translations of the new terms would pass to the old ones.
    pairing = select(ImportedPair.import_id).where(
        ImportedPair.concept_id.in_(amended.filter_by(operation=Operation.RELABELLED)),
        ImportedPair.known_since.is_(None) | (ImportedPair.known_since >= upload.revision),
    )
    if other := session.scalar(later.where(Import.id.in_(pairing))):
        raise Conflict(
            f"“{other.file_name}” has since translated terms that this changed. Take that one back first."
        )


def _keep_what_is_used(session: Session, project: Project, upload: Import) -> None:
    """Rows that belong to no import stay visible."""
    term, by_a_person = aliased(Term), Change.user_id.is_not(None)
    in_other_files = _linked(ImportedPair, ImportedPair.term_id == term.id, upload)
    used = exists().where(Change.term_id == term.id, by_a_person) | in_other_files
    worked_on = or_(
        exists().where(Change.concept_id == Concept.id, by_a_person),
        exists().where(Comment.concept_id == Concept.id),
        _linked(ImportedPair, ImportedPair.concept_id == Concept.id, upload),
        _linked(ImportedDraft, ImportedDraft.concept_id == Concept.id, upload),
        exists().where(term.concept_id == Concept.id, used | term.import_id.is_distinct_from(upload.id)),
    )
    kept_concepts = select(Concept.id).where(Concept.import_id == upload.id, worked_on)
    kept_terms = select(term.id).where(term.import_id == upload.id, used | term.concept_id.in_(kept_concepts))
    # A target that only decisions know is like one that was typed: it is offered while it is approved.
    only_decided = kept_terms.where(term.lexicon_id == project.target_lexicon_id, ~in_other_files)
    for change in (
        update(Term).where(Term.id.in_(only_decided)).values(origin=Origin.TYPED),
        update(Term).where(Term.id.in_(kept_terms)).values(import_id=None),
        update(Concept).where(Concept.id.in_(kept_concepts)).values(import_id=None),
    ):
        session.execute(change, execution_options=UNSYNCED)


def _linked(
    table: type[ImportedPair | ImportedDraft], link: ColumnElement[bool], upload: Import
) -> ColumnElement[bool]:
    others = select(Import.id).where(Import.id != upload.id, Import.revision.is_not(None))
    return exists().where(link, table.import_id.in_(others))

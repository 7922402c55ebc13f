"""Take back an import that was a mistake. Whatever people have worked on stays."""

from sqlalchemy import ColumnElement, exists, or_, select, update
from sqlalchemy.orm import Session, aliased

from termloom import projects
from termloom.decisions import applying, recording
from termloom.errors import Conflict
from termloom.imports import amendments, repeats
from termloom.store import (
    Amendment,
    Comment,
    Concept,
    Decision,
    Draft,
    Edit,
    Import,
    Job,
    JobKind,
    JobState,
    Origin,
    Pair,
    Project,
    Side,
    State,
    Term,
    now,
)
from termloom.store.tables.amendments import LABEL
from termloom.store.tables.base import UNSYNCED


def take_back(session: Session, project: Project, upload: Import) -> None:
    """Its rows are hidden at once, like those of an import that never finished. The worker erases them."""
    projects.lock_for_change(session, project)
    if upload.taken_back_at is None:
        _require_reversible(session, project, upload)
        repeats.hand_over(session, upload)
        affected = applying.touched_by(session, upload)
        amendments.reverse(session, upload, recording.newest_id(session, project))
        _keep_what_is_used(session, upload)
        _reopen_its_pairs(session, upload)
        upload.revision, upload.taken_back_at = None, now()
        projects.note_major_change(project)
        session.flush()
        session.expire_all()
        applying.settle_all(session, affected)
    session.commit()


def _require_reversible(session: Session, project: Project, upload: Import) -> None:
    if not upload.role.holds_terms:
        raise Conflict("To take back a corpus or a bridge dictionary, remove it under Corpora.")
    if upload.revision is None:
        raise Conflict("This file has not been imported, so there is nothing to take back.")
    running = select(Job.id).filter_by(project_id=project.id, kind=JobKind.IMPORT, state=JobState.RUNNING)
    if session.scalar(running):
        raise Conflict("Another import is under way. Try again when it has finished.")
    amended = select(Amendment.concept_id).filter_by(import_id=upload.id)
    added = select(Concept.id).filter_by(import_id=upload.id)
    later = select(Import).where(Import.revision > upload.revision).order_by(Import.revision.desc()).limit(1)
    if other := session.scalar(later.join(Amendment).where(Amendment.concept_id.in_(amended.union(added)))):
        raise Conflict(f"“{other.file_name}” has since changed the same concepts. Take that one back first.")
    # Its translations of the new terms would pass to the old ones.
    pairing = select(Pair.import_id).where(Pair.concept_id.in_(amended.filter_by(field=LABEL)))
    if other := session.scalar(later.where(Import.id.in_(pairing))):
        raise Conflict(
            f"“{other.file_name}” has since translated terms that this changed. Take that one back first."
        )


def _keep_what_is_used(session: Session, upload: Import) -> None:
    """Rows that belong to no import stay visible."""
    term = aliased(Term)
    in_other_files = or_(
        _linked(Pair, Pair.term_id == term.id, upload), _linked(Draft, Draft.term_id == term.id, upload)
    )
    used = or_(
        exists().where(Decision.term_id == term.id),
        exists().where(Edit.corrected_term_id == term.id),
        in_other_files,
    )
    worked_on = or_(
        exists().where(Decision.concept_id == Concept.id),
        exists().where(Edit.concept_id == Concept.id),
        exists().where(Comment.concept_id == Concept.id),
        _linked(Pair, Pair.concept_id == Concept.id, upload),
        _linked(Draft, Draft.concept_id == Concept.id, upload),
        exists().where(term.concept_id == Concept.id, used | term.import_id.is_distinct_from(upload.id)),
    )
    kept_concepts = select(Concept.id).where(Concept.import_id == upload.id, worked_on)
    kept_terms = select(term.id).where(term.import_id == upload.id, used | term.concept_id.in_(kept_concepts))
    # A target that only decisions know is like one that was typed: it is offered while it is approved.
    only_decided = kept_terms.where(term.side == Side.TARGET, ~in_other_files)
    for change in (
        update(Term).where(Term.id.in_(only_decided)).values(origin=Origin.TYPED),
        update(Term).where(Term.id.in_(kept_terms)).values(import_id=None),
        update(Concept).where(Concept.id.in_(kept_concepts)).values(import_id=None),
    ):
        session.execute(change, execution_options=UNSYNCED)


def _linked(table: type[Pair | Draft], link: ColumnElement[bool], upload: Import) -> ColumnElement[bool]:
    others = select(Import.id).where(Import.id != upload.id, Import.revision.is_not(None))
    return exists().where(link, table.import_id.in_(others))


def _reopen_its_pairs(session: Session, upload: Import) -> None:
    """In bulk. Concepts with more to their history are settled one by one afterwards."""
    paired = Concept.id.in_(select(Pair.concept_id).filter_by(import_id=upload.id))
    session.execute(update(Concept).where(paired).values(state=State.OPEN), execution_options=UNSYNCED)

"""Take back an import that was a mistake. Whatever people have worked on stays."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, exists, or_, select, update
from sqlalchemy.orm import Session, aliased

from termloom import projects
from termloom.errors import Conflict
from termloom.imports import finishing, multilingual, repeats, siblings, starting
from termloom.imports.report import ImportReport, Kept, KeptKind
from termloom.lexicon import corpora
from termloom.projects import counts, termbase
from termloom.store import (
    Change,
    Comment,
    Concept,
    Edit,
    Import,
    ImportedDraft,
    ImportedPair,
    Operation,
    Origin,
    Pair,
    Project,
    StoredDetail,
    Term,
    User,
    now,
)
from termloom.store.batches import in_batches
from termloom.store.tables.base import UNSYNCED
from termloom.store.visibility import WITH_PENDING

EXAMPLES = 5


def take_back(session: Session, project: Project, upload: Import, user: User | None = None) -> list[Kept]:
    """Its rows are hidden at once, like those of an import that never finished. The worker erases them.

    Returns what stays, which is also added to the import's report.
    """
    if user:
        starting.require_right_to_take_back(session, project, user, upload)
    if not upload.role.holds_terms:
        _remove_text(session, project, upload)
        return []
    finishing.finish_interrupted(session, project)
    projects.lock_for_change(session, project)
    if upload.taken_back_at is None:
        _require_reversible(session, project, upload)
        kept = _kept(session, "term", "that another file holds too", repeats.held_by_others(upload))
        repeats.hand_over(session, upload)
        kept += _keep_what_is_used(session, project, upload) + _kept_definitions(session, upload)
        for member in termbase.members(session, project):
            hidden = counts.of_concepts_from(session, member, upload)
            counts.add(member, Counter({name: -count for name, count in hidden.items()}))
        remainder = finishing.of_take_back(session, upload)
        upload.revision, upload.taken_back_at = None, now()
        finishing.begin(session, project, upload, remainder, siblings.entry_for(session, project, upload))
        finishing.finish(session, project, upload, remainder)
        session.commit()
        kept += _kept_pairs(session, project, upload)
        upload.report = {**(upload.report or {}), "kept": [each.model_dump() for each in kept]}
    session.commit()
    return ImportReport.model_validate(upload.report).kept


def take_back_all_languages(
    session: Session, project: Project, upload: Import, user: User | None = None
) -> list[Kept]:
    """With its imports into the other languages that this person manages. If one is refused, all are."""
    copies = multilingual.copies_of(session, user, upload)
    if not all(copy.job and copy.job.finished for _, copy in copies):
        raise Conflict("Its other languages are still being imported. Try again when they have finished.")
    # The first language goes last, since the others build on its source terms.
    standing = [(its, copy) for its, copy in reversed(copies) if copy.revision is not None]
    for its, each in [*standing, (project, upload)] if standing else []:
        if user:
            starting.require_right_to_take_back(session, its, user, each)
        if each.taken_back_at is None:
            _require_reversible(session, its, each, going_too=[copy.id for _, copy in standing])
    for its, copy in standing:
        take_back(session, its, copy, user)
    return take_back(session, project, upload, user)


def _remove_text(session: Session, project: Project, upload: Import) -> None:
    """A corpus, a memory or a bridge dictionary is kept whole, and so is simply removed."""
    if stored := [file for file in corpora.listing(session, project) if file.import_id == upload.id]:
        corpora.remove(session, project, stored[0].id)
    elif upload.taken_back_at is None:
        raise Conflict("This import holds no file of the project. Look for the file under Corpora.")


def _require_reversible(
    session: Session, project: Project, upload: Import, going_too: Sequence[int] = ()
) -> None:
    if upload.revision is None:
        raise Conflict("This file has not been imported, so there is nothing to take back.")
    siblings.require_none_under_way(session, project)
    amended = select(Edit.concept_id).filter_by(import_id=upload.id)
    added = select(Concept.id).filter_by(import_id=upload.id)
    # Revisions are each project's own, but the jobs of a termbase run in order.
    later = select(Import).where(Import.revision.is_not(None), Import.job_id > upload.job_id)
    later = later.where(Import.id.not_in(going_too)).order_by(Import.job_id.desc()).limit(1)
    editing = select(Edit.import_id).where(
        Edit.project_id == project.id,
        Edit.concept_id.in_(amended.union(added)),
        Edit.operation != Operation.DESCRIBED,
    )
    if other := session.scalar(later.where(Import.id.in_(editing))):
        name = siblings.name_of(other, project)
        raise Conflict(f"{name} has since changed the same concepts. Take that one back first.")
    # Its translations of the new terms would pass to the old ones.
    pairing = select(ImportedPair.import_id).where(
        Edit.import_id == upload.id,
        Edit.operation == Operation.RELABELLED,
        ImportedPair.concept_id == Edit.concept_id,
        ImportedPair.project_id == Edit.project_id,
        ImportedPair.known_since.is_(None) | (ImportedPair.known_since >= Edit.revision),
    )
    if other := session.scalar(later.where(Import.id.in_(pairing))):
        name = siblings.name_of(other, project)
        raise Conflict(f"{name} has since translated terms that this changed. Take that one back first.")


def _keep_what_is_used(session: Session, project: Project, upload: Import) -> list[Kept]:
    """Rows that belong to no import stay visible."""
    term, by_a_person = aliased(Term), Change.user_id.is_not(None)
    in_other_files = _linked(ImportedPair, ImportedPair.term_id == term.id, upload)
    decided = exists().where(Change.term_id == term.id, by_a_person)
    withdrawn = exists().where(Edit.term_id == term.id, Edit.operation == Operation.WITHDRAWN)
    used = decided | in_other_files | withdrawn
    worked_on = or_(
        exists().where(Change.concept_id == Concept.id, by_a_person),
        exists().where(Comment.concept_id == Concept.id),
    )
    needed = or_(
        worked_on,
        _linked(ImportedPair, ImportedPair.concept_id == Concept.id, upload),
        _linked(ImportedDraft, ImportedDraft.concept_id == Concept.id, upload),
        _linked(StoredDetail, StoredDetail.concept_id == Concept.id, upload),
        exists().where(term.concept_id == Concept.id, used | term.import_id.is_distinct_from(upload.id)),
    )
    its_concepts = select(Concept.id).where(Concept.import_id == upload.id)
    concept_ids = session.scalars(its_concepts.where(needed)).all()
    by_people = decided | term.concept_id.in_(its_concepts.where(worked_on))
    rows = session.execute(
        select(
            term.id, term.text, term.lexicon_id, by_people.label("by_people"), in_other_files.label("paired")
        )
        .where(term.import_id == upload.id, used | term.concept_id.in_(its_concepts.where(needed)))
        .order_by(term.id)
    ).all()
    # A target that only decisions know is like one that was typed: it is offered while it is approved.
    only_decided = [row.id for row in rows if row.lexicon_id == project.target_lexicon_id and not row.paired]
    for table, ids, values in (
        (Term, only_decided, {"origin": Origin.TYPED}),
        (Term, [row.id for row in rows], {"import_id": None}),
        (Concept, concept_ids, {"import_id": None}),
    ):
        for batch in in_batches(ids):
            session.execute(
                update(table).where(table.id.in_(batch)).values(values), execution_options=UNSYNCED
            )
    return [
        *_listed("term", "that people have worked on", [row.text for row in rows if row.by_people]),
        *_listed("term", "that another file builds on", [row.text for row in rows if not row.by_people]),
    ]


def _kept_definitions(session: Session, upload: Import) -> list[Kept]:
    changed = select(Term.text).join(Term.concept).join(Edit, Edit.concept_id == Concept.id)
    changed = changed.where(Edit.import_id == upload.id, Edit.operation == Operation.DEFINED, Term.preferred)
    changed = changed.where(
        Edit.project_id == upload.project_id, Concept.definition.is_distinct_from(Edit.after)
    )
    return _kept(session, "definition", "that someone has changed since", changed)


def _kept_pairs(session: Session, project: Project, upload: Import) -> list[Kept]:
    label = aliased(Term)
    is_its_pair = (Pair.concept_id == ImportedPair.concept_id) & (Pair.term_id == ImportedPair.term_id)
    pairs = (
        select(label.text + " → " + ImportedPair.text)
        .select_from(ImportedPair)
        .join(Pair, is_its_pair & (Pair.project_id == project.id) & Pair.approved)
        .join(Concept, (Concept.id == Pair.concept_id) & Concept.import_id.is_distinct_from(upload.id))
        .join(label, (label.concept_id == Concept.id) & label.preferred)
        .where(ImportedPair.import_id == upload.id)
    )
    return [
        *_kept(session, "pair", "that a person approved", pairs.where(Pair.import_id.is_(None))),
        *_kept(session, "pair", "that another file holds too", pairs.where(Pair.import_id.is_not(None))),
    ]


def _kept(session: Session, what: KeptKind, reason: str, texts: Select[str]) -> list[Kept]:
    return _listed(what, reason, session.scalars(texts, execution_options=WITH_PENDING).all())


def _listed(what: KeptKind, reason: str, texts: Sequence[str]) -> list[Kept]:
    return (
        [Kept(what=what, count=len(texts), reason=reason, examples=list(texts[:EXAMPLES]))] if texts else []
    )


def _linked(
    table: type[ImportedPair | ImportedDraft | StoredDetail], link: ColumnElement[bool], upload: Import
) -> ColumnElement[bool]:
    return exists().where(link, table.import_id.in_(repeats.other_imports(upload)))

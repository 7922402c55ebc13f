"""Write the decisions on thousands of terms in a few statements.

Each function stores what `applying.settle` would, and leaves a term with a tangled history to it.
The caller holds the project's lock, and commits.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, true, update
from sqlalchemy.orm import Session, aliased

from termloom.candidates.eligibility import Suggestion
from termloom.decisions import applying, recording
from termloom.store import Concept, Decision, Pair, Project, State, Term, User, Verdict, now
from termloom.store.tables.base import UNSYNCED
from termloom.store.tables.bulk import Bulk
from termloom.store.visibility import WITH_PENDING

# Well below the databases' limits on the parameters of one statement.
IDS_PER_STATEMENT = 5000


def accept(session: Session, project: Project, user: User, bulk: Bulk, pairs: Sequence[Suggestion]) -> None:
    """The pairs have no obstacle, so each becomes the only translation of an open term."""
    shared = {"verdict": Verdict.ACCEPT, "bulk_id": bulk.id, "model_id": bulk.model_id, "rank": 1}
    rows = [
        {"concept_id": p.concept_id, "term_id": p.term_id, "source_text": p.source, "target_text": p.target}
        for p in pairs
    ]
    _append(session, project, user, [row | shared for row in rows])

    accepted = select(Decision.concept_id).filter_by(bulk_id=bulk.id)
    # An import left the pair there without force, or is writing it just now.
    stored = exists().where(Pair.concept_id == Decision.concept_id, Pair.term_id == Decision.term_id)
    tangled = session.scalars(accepted.where(stored), execution_options=WITH_PENDING).all()
    new_pairs = accepted.add_columns(Decision.term_id, Decision.project_id, Decision.id)
    flags = "approved", "preferred", "bulk"
    session.execute(
        insert(Pair).from_select(
            ["concept_id", "term_id", "project_id", "decision_id", *flags],
            new_pairs.add_columns(*(true().label(flag) for flag in flags)).where(~stored),
        )
    )
    translated = update(Concept).where(Concept.id.in_(accepted)).values(state=State.TRANSLATED)
    session.execute(translated, execution_options=UNSYNCED)
    _settle(session, tangled)


def undo(session: Session, project: Project, user: User, bulk: Bulk) -> None:
    """Take back those of its decisions that still stand."""
    columns = Decision.id.label("undoes_id"), Decision.concept_id, Decision.source_text, Decision.target_text
    standing = session.execute(
        select(*columns, _stands_alone().label("alone"), _is_overtaken().label("overtaken"))
        .where(Decision.bulk_id == bulk.id, recording.stands())
        .order_by(Decision.id)
    ).all()
    shared = {"verdict": Verdict.UNDO, "bulk_id": bulk.id}
    names = [column.key for column in columns]
    _append(session, project, user, [dict(zip(names, row, strict=False)) | shared for row in standing])
    _open(session, [row.concept_id for row in standing if row.alone])
    _settle(session, [row.concept_id for row in standing if not (row.alone or row.overtaken)])


def reopen(session: Session, project: Project, user: User, concept_ids: Sequence[int]) -> None:
    """As rulings, which leave nothing of a term's history in force but its rejections."""
    labels = select(Term.concept_id, Term.text).where(Term.concept_id.in_(concept_ids), Term.preferred)
    rows = [
        {"concept_id": concept_id, "source_text": text, "verdict": Verdict.REOPEN, "ruling": True}
        for concept_id, text in session.execute(labels.order_by(Term.concept_id))
    ]
    _append(session, project, user, rows)
    _open(session, concept_ids)


def _append(session: Session, project: Project, user: User, rows: Sequence[dict[Any, Any]]) -> None:
    if rows:
        shared = {"project_id": project.id, "user_id": user.id, "created_at": now()}
        session.connection().execute(insert(Decision), [row | shared for row in rows])
        project.revision += 1


def _open(session: Session, concept_ids: Sequence[int]) -> None:
    for some in _slices(concept_ids):
        in_force = select(Pair.id).where(Pair.concept_id.in_(some), Pair.in_force())
        # Read first, because only a query hides the rows of a running import.
        for pair_ids in _slices(session.scalars(in_force).all()):
            listed = Pair.id.in_(pair_ids)
            session.execute(delete(Pair).where(listed, Pair.import_id.is_(None)), execution_options=UNSYNCED)
            powerless = {"approved": False, "preferred": False, "bulk": False, "relation": None}
            emptied = update(Pair).where(listed).values(decision_id=None, **powerless)
            session.execute(emptied, execution_options=UNSYNCED)
        opened = update(Concept).values(state=State.OPEN, review=None, first_opinion_by=None)
        session.execute(opened.where(Concept.id.in_(some)), execution_options=UNSYNCED)


def _settle(session: Session, concept_ids: Sequence[int]) -> None:
    # The objects in the session know nothing of the statements before.
    session.flush()
    session.expire_all()
    applying.settle_all(session, concept_ids)


def _slices(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + IDS_PER_STATEMENT] for start in range(0, len(ids), IDS_PER_STATEMENT))


def _stands_alone() -> ColumnElement[bool]:
    """Without this decision its term is open: since a fresh start, there were only skips and rejects."""
    other, pairs = aliased(Decision), exists().where(Pair.concept_id == Decision.concept_id, Pair.in_force())
    weighty = other.blind | other.proposed | other.verdict.not_in([Verdict.SKIP, Verdict.REJECT])
    return (
        pairs.where(Pair.decision_id == Decision.id)
        & ~pairs.where(Pair.decision_id.is_distinct_from(Decision.id))
        & ~exists().where(_stands_beside(other), weighty, other.id > _fresh_start())
        & ~_was_rejected()
    )


def _is_overtaken() -> ColumnElement[bool]:
    """A reviewer has reopened the term since, so that taking this decision back changes nothing."""
    return (_fresh_start() > Decision.id) & ~_was_rejected()


def _fresh_start() -> ColumnElement[int]:
    """The id of the last ruling that reopened the decision's term, or 0."""
    other = aliased(Decision)
    rulings = select(func.max(other.id)).where(
        _stands_beside(other), other.ruling, other.verdict == Verdict.REOPEN
    )
    return func.coalesce(rulings.correlate(Decision).scalar_subquery(), 0)


def _was_rejected() -> ColumnElement[bool]:
    other = aliased(Decision)
    return exists().where(
        _stands_beside(other), other.verdict == Verdict.REJECT, other.term_id == Decision.term_id
    )


def _stands_beside(other: type[Decision]) -> ColumnElement[bool]:
    return (other.concept_id == Decision.concept_id) & (other.id != Decision.id) & recording.stands(other)

"""Store a concept's pairs and state, as they follow from its imported pairs and its decisions.

Decisions are never changed, so this replays those that stand. Undo, retirement and every other
change of mind then need no logic of their own.
"""

from collections.abc import Iterable, Sequence

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session, aliased, joinedload

from termloom.curation.outcome import Outcome, replay
from termloom.store import Amendment, Concept, Decision, Import, Pair, Side, Term, Verdict
from termloom.store.amendments import LABEL, LABEL_TAKEN_BACK
from termloom.store.visibility import WITH_PENDING

# Imported pairs, and decisions that have not been undone.
History = tuple[list[Pair], list[Decision]]


def standing(decisions: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes_id for decision in decisions}
    return [d for d in decisions if d.id not in undone and d.verdict is not Verdict.UNDO]


def decisions_on(session: Session, concept: Concept) -> Sequence[Decision]:
    return session.scalars(
        select(Decision)
        .filter_by(concept_id=concept.id)
        .options(joinedload(Decision.term).joinedload(Term.concept))
        .order_by(Decision.id)
    ).all()


def relabelling(session: Session, concept: Concept) -> Amendment | None:
    """The last release that changed the concept's preferred term."""
    changes = select(Amendment).filter_by(concept_id=concept.id, field=LABEL)
    return session.scalar(changes.order_by(Amendment.id.desc()).limit(1))


def history_of(session: Session, concept: Concept, change: Amendment | None) -> tuple[History, History]:
    """The imported pairs and the decisions from before a relabelling, and those since."""
    query = select(Pair, Import.revision).join(Import, Import.id == Pair.import_id)
    imported = session.execute(query.where(Pair.concept_id == concept.id).order_by(Pair.id)).all()
    decisions = [
        decision
        for decision in standing(decisions_on(session, concept))
        if decision.verdict is not Verdict.NONE or decision.ruling or decision.id > concept.returned_after
    ]
    # These were about a text that the concept had only by mistake.
    for span in session.scalars(select(Amendment).filter_by(concept_id=concept.id, field=LABEL_TAKEN_BACK)):
        decisions = [d for d in decisions if not span.after_decision_id < d.id <= span.after]
    revision, decision_id = (change.upload.revision or 0, change.after_decision_id) if change else (0, 0)
    before = [p for p, at in imported if (at or 0) < revision], [d for d in decisions if d.id <= decision_id]
    since = [p for p, at in imported if (at or 0) >= revision], [d for d in decisions if d.id > decision_id]
    return before, since


def history_in_force(session: Session, concept: Concept) -> History:
    """What was said about another text does not count."""
    return history_of(session, concept, relabelling(session, concept))[1]


def outcome_of(session: Session, concept: Concept) -> Outcome:
    return replay(*history_in_force(session, concept))


def touched_by(session: Session, upload: Import) -> Sequence[int]:
    """The ids of the source concepts whose outcome an import bears on, beyond giving them first pairs."""
    other = aliased(Pair)
    has_more = or_(
        exists().where(Decision.concept_id == Pair.concept_id),
        exists().where(other.concept_id == Pair.concept_id, other.import_id != upload.id),
    )
    paired = select(Pair.concept_id).where(Pair.import_id == upload.id, has_more)
    changed = select(Amendment.concept_id).where(
        Amendment.import_id == upload.id, Amendment.field.in_([LABEL, "retired"])
    )
    targets = select(Term.id).where(Term.concept_id.in_(changed))
    translated = select(Pair.concept_id).where(Pair.term_id.in_(targets))
    decided = select(Decision.concept_id).where(Decision.term_id.in_(targets))
    relabelled = changed.where(Amendment.field == LABEL)
    touched = Concept.id.in_(paired.union(translated, decided, relabelled))
    return session.scalars(select(Concept.id).where(touched, Concept.side == Side.SOURCE)).all()


def settle_all(session: Session, concept_ids: Iterable[int]) -> None:
    for concept_id in concept_ids:
        if concept := session.scalar(select(Concept).filter_by(id=concept_id)):
            settle(session, concept)


def settle(session: Session, concept: Concept) -> None:
    """Bring the stored pairs and state up to date. The caller holds the project's lock, and commits."""
    query = select(Pair).filter_by(concept_id=concept.id).order_by(Pair.id)
    visible = session.scalars(query).all()
    outcome = outcome_of(session, concept)
    result = outcome.result
    stored = {pair.term_id: pair for pair in session.scalars(query, execution_options=WITH_PENDING)}
    behind = result.approved | result.near | result.rejected

    for term_id in behind:
        if term_id not in stored:
            stored[term_id] = Pair(project_id=concept.project_id, concept_id=concept.id, term_id=term_id)
            session.add(stored[term_id])
        elif stored[term_id] not in visible:
            # A running import wrote the same pair, and may yet fail. The decision must not go with it.
            stored[term_id].import_id = None
    for term_id, pair in stored.items():
        if term_id in behind or (pair.import_id and pair in visible):
            pair.approved, pair.rejected = term_id in result.approved, term_id in result.rejected
            pair.preferred, pair.relation = term_id == result.preferred, result.relations.get(term_id)
            decision = behind.get(term_id)
            pair.decision_id = decision.id if decision else None
            pair.bulk = bool(decision and decision.bulk_id)
        elif not pair.import_id:
            session.delete(pair)
    concept.state, concept.review = outcome.state, outcome.review
    concept.first_opinion_by = outcome.first_opinion_by

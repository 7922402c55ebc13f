"""Store a concept's pairs and state, as they follow from its imported pairs and its decisions.

Decisions are never changed, so this replays those that stand. Undo, retirement and every other
change of mind then need no logic of their own.
"""

from collections.abc import Iterable, Sequence

from sqlalchemy import bindparam, exists, or_, select
from sqlalchemy.orm import Session, aliased

from termloom.decisions.history import history_of
from termloom.decisions.replay import Outcome
from termloom.store import Amendment, Concept, Decision, Import, Pair, Side, Term
from termloom.store.tables.amendments import LABEL
from termloom.store.visibility import WITH_PENDING

_PAIRS = select(Pair).filter_by(concept_id=bindparam("concept")).order_by(Pair.id)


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
    store(session, concept, history_of(session, concept).outcome())


def store(session: Session, concept: Concept, outcome: Outcome) -> None:
    result, which = outcome.result, {"concept": concept.id}
    stored = {pair.term_id: pair for pair in session.scalars(_PAIRS, which, execution_options=WITH_PENDING)}
    visible = session.scalars(_PAIRS, which).all() if stored else []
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

"""Read what has been said about a source concept: its imported pairs and its decisions."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, exists, or_, select
from sqlalchemy.orm import Session, joinedload

from termloom.decisions.replay import Outcome, replay
from termloom.store import Amendment, Concept, Decision, Draft, Import, Pair, Term, User, Verdict
from termloom.store.tables.amendments import LABEL, LABEL_TAKEN_BACK

_DECISIONS = (
    select(Decision)
    .filter_by(concept_id=bindparam("concept"))
    .options(joinedload(Decision.term).joinedload(Term.concept))
    .order_by(Decision.id)
)
_IMPORTED_PAIRS = (
    select(Pair, Import.revision)
    .join(Import, Import.id == Pair.import_id)
    .where(Pair.concept_id == bindparam("concept"))
    .order_by(Pair.id)
)
_LABEL_CHANGES = (
    select(Amendment)
    .filter_by(concept_id=bindparam("concept"))
    .where((Amendment.field == LABEL) | (Amendment.field == LABEL_TAKEN_BACK))
    .order_by(Amendment.id)
)
_HAS_PAST = select(
    or_(
        *(
            exists().where(table.__table__.c.concept_id == bindparam("concept"))
            for table in (Decision, Pair, Draft, Amendment)
        )
    )
)


@dataclass(frozen=True)
class History:
    """What is in force: nothing that was undone, or said about another text."""

    imported: list[Pair]
    decisions: list[Decision]
    # The last release that changed the preferred term, and what was in force until then.
    relabelling: Amendment | None = None
    former: "History | None" = None

    def outcome(self) -> Outcome:
        return replay(self.imported, self.decisions)

    def was_skipped_by(self, user: User) -> bool:
        return any((each.user_id, each.verdict) == (user.id, Verdict.SKIP) for each in self.decisions)

    def retired_translations(self) -> list[Term]:
        """Those that the concept lost because a release or a person retired them."""
        accepted = (each.term for each in self.decisions if each.verdict.approves and not each.blind)
        terms = [*(pair.term for pair in self.imported), *accepted]
        return list(dict.fromkeys(term for term in terms if term and term.out_of_use))

    def former_translations(self) -> list[Term]:
        if self.former is None:
            return []
        events: list[Pair | Decision] = [*self.former.imported, *self.former.decisions]
        terms = {each.term.id: each.term for each in events if each.term}
        return [terms[id] for id in self.former.outcome().result.approved]


def history_of(session: Session, concept: Concept) -> History:
    if is_untouched(session, concept):
        return History([], [])
    imported = session.execute(_IMPORTED_PAIRS, {"concept": concept.id}).all()
    decisions = [
        decision
        for decision in _standing(decisions_on(session, concept))
        if decision.verdict is not Verdict.NONE or decision.ruling or decision.id > concept.returned_after
    ]
    relabelling = None
    for each in session.scalars(_LABEL_CHANGES, {"concept": concept.id}):
        if each.field == LABEL:
            relabelling = each
        else:
            # These were about a text that the concept had only by mistake.
            decisions = [d for d in decisions if not each.after_decision_id < d.id <= each.after]
    if relabelling is None:
        return History([pair for pair, _ in imported], decisions)
    revision, last_before = relabelling.upload.revision or 0, relabelling.after_decision_id
    former = History(
        [pair for pair, at in imported if (at or 0) < revision], [d for d in decisions if d.id <= last_before]
    )
    since = [pair for pair, at in imported if (at or 0) >= revision]
    return History(since, [d for d in decisions if d.id > last_before], relabelling, former)


def decisions_on(session: Session, concept: Concept) -> Sequence[Decision]:
    """All of them, oldest first."""
    return session.scalars(_DECISIONS, {"concept": concept.id}).all()


def is_untouched(session: Session, concept: Concept) -> bool:
    """It has no decision, pair, draft or amendment. Most terms in a queue are, so this saves many queries."""
    return not session.scalar(_HAS_PAST, {"concept": concept.id})


def _standing(decisions: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes_id for decision in decisions}
    return [d for d in decisions if d.id not in undone and d.verdict is not Verdict.UNDO]

"""Work out a concept's pairs and state from its imported pairs and its decisions.

Decisions are never changed, so this replays those that stand. Undo, retirement and every other
change of mind then need no logic of their own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from termloom.store import Concept, Decision, Pair, State, Term, Verdict
from termloom.store.visibility import WITH_PENDING


@dataclass
class Outcome:
    """Each dict maps a target term's id to the decision behind it, or to None for an import."""

    approved: dict[int, int | None] = field(default_factory=dict)
    rejected: dict[int, int | None] = field(default_factory=dict)
    # Terms that may be the preferred translation, the strongest claim first.
    claims: list[int] = field(default_factory=list)
    state_without_pairs: State = State.OPEN

    @property
    def preferred(self) -> int | None:
        return next((term for term in [*self.claims, *self.approved] if term in self.approved), None)

    @property
    def state(self) -> State:
        return State.TRANSLATED if self.approved else self.state_without_pairs

    def apply(self, decision: Decision) -> None:
        verdict, term = decision.verdict, decision.term_id
        if term is None:
            self.state_without_pairs = _STATE_AFTER.get(verdict, self.state_without_pairs)
            # "None of these" speaks of the candidates, and leaves a translation found meanwhile alone.
            if verdict in (Verdict.KEEP, Verdict.REOPEN):
                self.approved.clear()
                self.claims.clear()
        elif verdict is Verdict.REJECT:
            self.approved.pop(term, None)
            self.rejected[term] = decision.id
        elif verdict.approves:
            self.rejected.pop(term, None)
            self.approved.setdefault(term, decision.id)
            self.state_without_pairs = State.OPEN
            if verdict is not Verdict.SYNONYM:
                self.claims.insert(0 if verdict is Verdict.PREFER else len(self.claims), term)


_STATE_AFTER = {Verdict.NONE: State.NO_MATCH, Verdict.KEEP: State.UNTRANSLATED, Verdict.REOPEN: State.OPEN}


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


def replay(imported: Iterable[Pair], decisions: Sequence[Decision]) -> Outcome:
    """An imported pair counts from the moment of its import, so an older verdict on the concept yields."""
    outcome = Outcome()
    arrivals = [((pair.after_decision_id, 1), pair) for pair in imported]
    verdicts = [((decision.id, 0), decision) for decision in standing(decisions)]
    events: list[tuple[tuple[int, int], Pair | Decision]] = [*arrivals, *verdicts]
    for _, event in sorted(events, key=lambda timed: timed[0]):
        if event.term is not None and event.term.out_of_use:
            continue
        if isinstance(event, Decision):
            outcome.apply(event)
        elif event.term_id not in outcome.rejected:
            outcome.approved.setdefault(event.term_id, None)
            outcome.claims.append(event.term_id)
    return outcome


def settle(session: Session, concept: Concept) -> None:
    """Bring the stored pairs and state up to date. The caller holds the project's lock, and commits."""
    query = select(Pair).filter_by(concept_id=concept.id).order_by(Pair.id)
    visible = session.scalars(query).all()
    outcome = replay((pair for pair in visible if pair.import_id), decisions_on(session, concept))
    stored = {pair.term_id: pair for pair in session.scalars(query, execution_options=WITH_PENDING)}
    behind = outcome.approved | outcome.rejected

    for term_id in behind:
        if term_id not in stored:
            stored[term_id] = Pair(project_id=concept.project_id, concept_id=concept.id, term_id=term_id)
            session.add(stored[term_id])
        elif stored[term_id] not in visible:
            # A running import wrote the same pair, and may yet fail. The decision must not go with it.
            stored[term_id].import_id = None
    for term_id, pair in stored.items():
        if term_id in behind or (pair.import_id and pair in visible):
            pair.approved, pair.rejected = term_id in outcome.approved, term_id in outcome.rejected
            pair.preferred = term_id == outcome.preferred
            pair.decision_id = behind.get(term_id)
        elif not pair.import_id:
            session.delete(pair)
    concept.state = outcome.state

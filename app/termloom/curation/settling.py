"""Work out a concept's pairs and state from its imported pairs and its decisions.

Decisions are never changed, so this replays those that stand. Undo, retirement and every other
change of mind then need no logic of their own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session, aliased, joinedload

from termloom.store import Amendment, Concept, Decision, Import, Pair, Side, State, Term, Verdict
from termloom.store.amendments import LABEL, LABEL_TAKEN_BACK
from termloom.store.visibility import WITH_PENDING

# Imported pairs, and decisions that have not been undone.
History = tuple[list[Pair], list[Decision]]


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
    verdicts = [((decision.id, 0), decision) for decision in decisions]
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


def relabelling(session: Session, concept: Concept) -> Amendment | None:
    """The last release that changed the concept's preferred term."""
    changes = select(Amendment).filter_by(concept_id=concept.id, field=LABEL)
    return session.scalar(changes.order_by(Amendment.id.desc()).limit(1))


def history_of(session: Session, concept: Concept, change: Amendment | None) -> tuple[History, History]:
    """The imported pairs and the decisions from before a relabelling, and those since."""
    query = select(Pair, Import.revision).join(Import, Import.id == Pair.import_id)
    imported = session.execute(query.where(Pair.concept_id == concept.id).order_by(Pair.id)).all()
    decisions = standing(decisions_on(session, concept))
    # These were about a text that the concept had only by mistake.
    for span in session.scalars(select(Amendment).filter_by(concept_id=concept.id, field=LABEL_TAKEN_BACK)):
        decisions = [d for d in decisions if not span.after_decision_id < d.id <= span.after]
    revision, decision_id = (change.upload.revision or 0, change.after_decision_id) if change else (0, 0)
    before = [p for p, at in imported if (at or 0) < revision], [d for d in decisions if d.id <= decision_id]
    since = [p for p, at in imported if (at or 0) >= revision], [d for d in decisions if d.id > decision_id]
    return before, since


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
    # What was said about another text does not count.
    _, since = history_of(session, concept, relabelling(session, concept))
    outcome = replay(*since)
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

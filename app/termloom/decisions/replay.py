"""What a concept's imported pairs and decisions come to. The rules of agreement and review are here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from termloom.store import Decision, Edit, Operation, Relation, Returned, Review, State, User, Verdict

_STATE_AFTER = {Verdict.NONE: State.NO_MATCH, Verdict.KEEP: State.UNTRANSLATED, Verdict.REOPEN: State.OPEN}


class Fact(NamedTuple):
    """An imported pair, and the revision from which it counts."""

    term_id: int
    import_id: int
    revision: int


# The edits are those that concern a pair.
Event = Fact | Decision | Returned | Edit


@dataclass
class Result:
    """Of verdicts that count. Each dict maps a target term's id to what put it there."""

    approved: dict[int, Decision | Fact] = field(default_factory=dict)
    near: dict[int, Decision] = field(default_factory=dict)
    rejected: dict[int, Decision | Edit] = field(default_factory=dict)
    # The approved terms that a person has looked at, whatever put them there first.
    confirmed: set[int] = field(default_factory=set)
    # Terms that may be the preferred translation, the strongest claim first.
    claims: list[int] = field(default_factory=list)
    state_without_pairs: State = State.OPEN

    @property
    def preferred(self) -> int | None:
        """A bulk accept, which nobody looked at, has the weakest claim."""
        claimed = [term for term in self.claims if term in self.approved] or self.approved
        return min(claimed, key=self.is_bulk, default=None)

    @property
    def relations(self) -> dict[int, Relation | None]:
        return {term: decision.verdict.relation for term, decision in self.near.items()}

    @property
    def state(self) -> State:
        if self.approved:
            return State.TRANSLATED
        return State.NEAR_MATCH if self.near else self.state_without_pairs

    @property
    def in_force(self) -> dict[int, Decision | Fact]:
        """The translations and the near matches."""
        return self.approved | self.near

    @property
    def exported(self) -> object:
        """Equal for two results that the dictionary shows alike."""
        return set(self.approved), self.preferred, self.relations, self.state is State.UNTRANSLATED

    def is_bulk(self, term: int) -> bool:
        source = self.approved.get(term)
        return isinstance(source, Decision) and source.bulk_id is not None

    def admit(self, imported: Fact) -> None:
        # A later file overrules an earlier one, but never a person.
        if isinstance(self.rejected.get(imported.term_id), Edit):
            del self.rejected[imported.term_id]
        if imported.term_id not in self.rejected and imported.term_id not in self.near:
            self.approved.setdefault(imported.term_id, imported)
            self.claims.append(imported.term_id)

    def apply(self, decision: Decision) -> None:
        verdict, term = decision.verdict, decision.term_id
        if term is None:
            self.state_without_pairs = _STATE_AFTER.get(verdict, self.state_without_pairs)
            # "None of these" speaks of the candidates, and leaves a translation found meanwhile alone.
            if verdict in (Verdict.KEEP, Verdict.REOPEN):
                self.approved, self.near, self.claims, self.confirmed = {}, {}, [], set()
            return
        self.rejected.pop(term, None)
        self.near.pop(term, None)
        if verdict.approves:
            self._approve(term, decision)
        else:
            self.drop(term)
            if verdict.relation:
                self.near[term] = decision
            else:
                self.rejected[term] = decision

    def drop(self, term: int) -> None:
        self.approved.pop(term, None)
        self.confirmed.discard(term)

    def _approve(self, term: int, decision: Decision) -> None:
        if term not in self.approved or self.is_bulk(term):
            self.approved[term] = decision
        if decision.bulk_id is None:
            self.confirmed.add(term)
        self.state_without_pairs = State.OPEN
        if decision.verdict is not Verdict.SYNONYM:
            self.claims.insert(0 if decision.verdict is Verdict.PREFER else len(self.claims), term)


@dataclass
class Opinion:
    """One person's blind or proposed decisions on a concept, and what they would come to."""

    decisions: list[Decision] = field(default_factory=list)
    result: Result = field(default_factory=Result)

    def add(self, decision: Decision) -> None:
        self.decisions.append(decision)
        self.result.apply(decision)

    @property
    def user(self) -> User:
        return self.decisions[0].user

    @property
    def blind(self) -> bool:
        return self.decisions[0].blind

    @property
    def proposed(self) -> bool:
        return any(decision.proposed for decision in self.decisions)

    @property
    def unsure(self) -> bool:
        return self.decisions[-1].verdict is Verdict.UNSURE

    @property
    def given(self) -> bool:
        """False while a blind annotator has only ruled candidates out."""
        return not self.decisions[-1].blind or self.unsure or self.result.state is not State.OPEN

    def agrees_with(self, other: "Opinion") -> bool:
        mine, theirs = self.result, other.result
        same_targets = mine.approved.keys() == theirs.approved.keys() and mine.relations == theirs.relations
        return same_targets and mine.state is theirs.state and not (self.unsure or other.unsure)


@dataclass
class Outcome:
    result: Result = field(default_factory=Result)
    # By user id: what does not count yet.
    held: dict[int | None, Opinion] = field(default_factory=dict)
    # A reviewer settled it, so annotators can only propose changes.
    ruled: bool = False
    # The last ruling gave it back to the annotators.
    sent_back: bool = False
    # The revision at which the term was last settled or opened afresh. Answers before it are final.
    round_start: int = 0
    # By target term id: what files have withdrawn although a person approved it, since the last ruling.
    withdrawals: dict[int, Edit] = field(default_factory=dict)

    @property
    def contested(self) -> list[Edit]:
        """The withdrawals that wait for a reviewer."""
        return [edit for term, edit in self.withdrawals.items() if term in self.result.approved]

    @property
    def agreed(self) -> bool:
        """A pair rests on two blind answers, so neither author may change it alone."""
        return any(isinstance(each, Decision) and each.blind for each in self.result.in_force.values())

    @property
    def waiting(self) -> list[Decision]:
        return [decision for opinion in self.held.values() for decision in opinion.decisions]

    @property
    def opinions(self) -> list[Opinion]:
        return [opinion for opinion in self.held.values() if opinion.given]

    @property
    def first_opinion_by(self) -> int | None:
        """The user whose blind answer waits for a second one."""
        match self.opinions:
            case [only] if only.blind and self.result.state is State.OPEN:
                return only.decisions[0].user_id
        return None

    @property
    def review(self) -> Review | None:
        if not self.opinions or self.first_opinion_by:
            return Review.CORRECTION if self.contested else None
        if any(opinion.unsure for opinion in self.opinions):
            return Review.UNSURE
        return Review.PROPOSAL if self._unanimous() else Review.DISAGREEMENT

    @property
    def state(self) -> State:
        """Pairs stay in force while a change to them is under review."""
        has_pairs = self.result.approved or self.result.near
        return State.IN_REVIEW if self.review and not has_pairs else self.result.state

    def take(self, event: Event) -> None:
        if isinstance(event, Fact):
            self.result.admit(event)
            self.withdrawals.pop(event.term_id, None)
        elif isinstance(event, Edit):
            self._correct(event, event.term_id or 0)
        elif isinstance(event, Returned):
            self._start_afresh(event)
        elif event.blind or event.proposed:
            self.held.setdefault(event.user_id, Opinion()).add(event)
            self._count_if_agreed()
        elif event.ruling:
            self._rule(event)
        else:
            self.result.apply(event)
            if event.verdict in (Verdict.REOPEN, Verdict.KEEP):
                self.round_start = event.revision

    def leave_untranslated(self) -> None:
        """For a concept marked "do not translate", which no second opinion is needed for."""
        self.result.state_without_pairs = State.UNTRANSLATED
        self.held = {user: opinion for user, opinion in self.held.items() if not opinion.blind}

    def _correct(self, edit: Edit, term: int) -> None:
        """A file replaces what files have said. What a person has said, only a reviewer does."""
        result = self.result
        if edit.operation is Operation.PUT_FIRST:
            if result.preferred not in result.confirmed:
                result.claims.insert(0, term)
        elif term in result.confirmed:
            self.withdrawals[term] = edit
        elif term in result.approved:
            result.drop(term)
            result.claims = [each for each in result.claims if each != term]
            if edit.after is None:
                result.rejected[term] = edit

    def _start_afresh(self, event: Returned) -> None:
        if self.result.state is State.NO_MATCH:
            self.result.state_without_pairs = State.OPEN
            self.held, self.ruled, self.sent_back, self.round_start = {}, False, False, event.revision

    def _rule(self, ruling: Decision) -> None:
        endorsed = self._endorsed_by(ruling)
        for decision in endorsed:
            if decision.verdict in (Verdict.REJECT, Verdict.REOPEN):
                self.result.apply(decision)
        self.result.apply(ruling)
        for decision in endorsed:
            if decision.verdict is Verdict.PREFER and decision.term_id == ruling.term_id:
                self.result.apply(decision)
        if ruling.verdict in (Verdict.ACCEPT, Verdict.PREFER):
            # To accept another translation is to side with the file.
            for term in self.withdrawals.keys() - {ruling.term_id}:
                self.result.drop(term)
        self.withdrawals = {}
        # Striking out one target of an open case leaves the case open.
        if ruling.verdict is not Verdict.REJECT or self.result.state is not State.OPEN:
            self.sent_back = ruling.verdict is Verdict.REOPEN
            self.held, self.ruled, self.round_start = {}, not self.sent_back, ruling.revision

    def _endorsed_by(self, ruling: Decision) -> list[Decision]:
        """To accept a proposed target is also to drop what it was proposed in place of."""
        if not ruling.verdict.approves:
            return []
        proposals = [opinion for opinion in self.opinions if ruling.term_id in opinion.result.approved]
        return [decision for opinion in proposals for decision in opinion.decisions if not decision.blind]

    def _unanimous(self) -> bool:
        first, *others = self.opinions
        return all(first.agrees_with(other) for other in others)

    def _count_if_agreed(self) -> None:
        blind = [opinion for opinion in self.opinions if opinion.blind]
        if len(blind) > 1 and self._unanimous() and not all(opinion.proposed for opinion in blind):
            for decision in sorted((d for opinion in blind for d in opinion.decisions), key=lambda d: d.id):
                self.result.apply(decision)
            self.held = {}


def replay(events: Iterable[Event]) -> Outcome:
    """The events come in the log's order, so an imported pair counts from the moment of its import."""
    outcome = Outcome()
    for event in events:
        outcome.take(event)
    return outcome

"""How often two people who annotated a term blind said the same, and how much of that is chance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.decisions import log
from termloom.decisions.replay import Opinion
from termloom.store import Decision, Project, Verdict

# A rank in the list, or the name of an answer that has none.
_Position = int | str


@dataclass(frozen=True)
class BlindAgreement:
    """Over the `terms` that two people annotated blind. The shares are None while there are none."""

    terms: int
    agreed: int
    # How often two answers to unrelated terms take the same position.
    by_chance: float | None

    @property
    def observed(self) -> float | None:
        return self.agreed / self.terms if self.terms else None

    @property
    def beyond_chance(self) -> float | None:
        """Scott's pi: 1 is full agreement, and 0 is chance. None if all answers took one position."""
        if self.observed is None or self.by_chance is None or self.by_chance == 1:
            return None
        return (self.observed - self.by_chance) / (1 - self.by_chance)


def measure(session: Session, project: Project) -> BlindAgreement:
    terms = agreed = 0
    positions: Counter[_Position] = Counter()
    for said in _decisions_by_blind_term(session, project):
        if opinions := _first_two(said):
            terms += 1
            agreed += opinions[0].agrees_with(opinions[1])
            positions.update(map(_position, opinions))
    # An unsure answer agrees with none, not even with another.
    del positions[Verdict.UNSURE]
    by_chance = sum(count**2 for count in positions.values()) / (2 * terms) ** 2 if terms else None
    return BlindAgreement(terms, agreed, by_chance)


def _decisions_by_blind_term(session: Session, project: Project) -> Iterator[list[Decision]]:
    blind = select(Decision.concept_id).filter_by(project_id=project.id, blind=True).correlate(None)
    said = select(Decision).where(Decision.project_id == project.id, Decision.concept_id.in_(blind))
    in_order = said.order_by(Decision.concept_id, Decision.id).execution_options(yield_per=1000)
    return (list(decisions) for _, decisions in groupby(session.scalars(in_order), attrgetter("concept_id")))


def _first_two(said: Sequence[Decision]) -> list[Opinion]:
    """The two answers as they stood when the second was complete. From then on, both people may know more.

    So nothing that follows changes them: no undo, no second thought and no later round.
    """
    both: list[Opinion] = []
    for end in range(1, len(said) + 1):
        if end < len(said) and said[end].revision == said[end - 1].revision:
            continue
        if both and said[end - 1].ruling:
            return both
        opinions: dict[int | None, Opinion] = defaultdict(Opinion)
        for decision in log.standing(said[:end]):
            if decision.blind:
                opinions[decision.user_id].add(decision)
            elif decision.verdict is Verdict.REOPEN:
                opinions.clear()
        given = [opinion for opinion in opinions.values() if opinion.given]
        both = given[:2] if len(given) > 1 else []
        if both and (both[0].agrees_with(both[1]) or all(map(_is_complete, both))):
            return both
    return []


def _is_complete(opinion: Opinion) -> bool:
    """False while its author is still adding synonyms."""
    return any(each.verdict not in (Verdict.SYNONYM, Verdict.REJECT) for each in opinion.decisions)


def _position(opinion: Opinion) -> _Position:
    result = opinion.result
    if opinion.unsure:
        return Verdict.UNSURE
    chosen = result.in_force.get(result.preferred or next(iter(result.near), 0))
    return (chosen.rank or "unlisted") if isinstance(chosen, Decision) else result.state

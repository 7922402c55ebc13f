"""How often two people who annotated a term blind said the same, and how much of that is chance."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.decisions import recording
from termloom.decisions.replay import Opinion
from termloom.store import Decision, Project, User, Verdict

# A term's blind decisions in order, each as person, verdict, target and rank. People and targets are
# numbered afresh for each term, so that thousands of terms come to a few stories.
_Story = tuple[tuple[int, Verdict, int | None, int | None], ...]
# A rank in the list, or the name of an answer that has none.
_Position = int | str


@dataclass(frozen=True)
class Agreement:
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


def measure(session: Session, project: Project) -> Agreement:
    terms = agreed = 0
    positions: Counter[_Position] = Counter()
    for story, count in Counter(_stories(session, project)).items():
        if opinions := _first_two(story):
            terms += count
            agreed += count * opinions[0].agrees_with(opinions[1])
            for opinion in opinions:
                positions[_position(opinion)] += count
    # An unsure answer agrees with none, not even with another.
    del positions[Verdict.UNSURE]
    by_chance = sum(count**2 for count in positions.values()) / (2 * terms) ** 2 if terms else None
    return Agreement(terms, agreed, by_chance)


def _stories(session: Session, project: Project) -> Iterator[_Story]:
    rows = session.execute(
        select(Decision.concept_id, Decision.user_id, Decision.verdict, Decision.term_id, Decision.rank)
        .where(Decision.project_id == project.id, Decision.blind | (Decision.verdict == Verdict.REOPEN))
        .where(recording.stands())
        .order_by(Decision.concept_id, Decision.id)
    ).all()
    for _, said in groupby(rows, itemgetter(0)):
        people: dict[int, int] = {}
        targets: dict[int, int] = {}
        yield tuple(
            (
                people.setdefault(user_id, len(people)),
                verdict,
                None if term_id is None else targets.setdefault(term_id, len(targets)),
                None if verdict is Verdict.REJECT else rank,
            )
            for _, user_id, verdict, term_id, rank in said
        )


def _first_two(story: _Story) -> list[Opinion]:
    """The first two answers in one round. A later round is by people who may know how this one ended."""
    opinions: dict[int, Opinion] = {}
    both: list[Opinion] = []
    for person, verdict, target, rank in story:
        if both and (verdict is Verdict.REOPEN or both[0].agrees_with(both[1])):
            break
        if verdict is Verdict.REOPEN:
            opinions = {}
            continue
        decision = Decision(verdict=verdict, term_id=target, rank=rank, blind=True)
        opinions.setdefault(person, Opinion(User(id=person))).add(decision)
        given = [opinion for opinion in opinions.values() if opinion.given]
        both = given[:2] if len(given) > 1 else []
    return both


def _position(opinion: Opinion) -> _Position:
    result = opinion.result
    if opinion.unsure:
        return Verdict.UNSURE
    chosen = (
        next(iter(result.near.values()), None)
        if result.preferred is None
        else result.approved[result.preferred]
    )
    return (chosen.rank or "unlisted") if chosen else result.state

"""The top candidates of many terms at once, and what speaks against accepting each of them unseen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import compress
from typing import Any

from sqlalchemy import ColumnElement, Select, Subquery, exists, literal, select
from sqlalchemy.orm import Session, aliased

from termloom.decisions import recording
from termloom.store import (
    Amendment,
    Concept,
    Decision,
    Draft,
    Origin,
    Pair,
    Project,
    Shortlist,
    State,
    Term,
    Verdict,
)
from termloom.store.tables.amendments import LABEL
from termloom_models.contradictions import codes


class Obstacle(StrEnum):
    """The gravest comes first."""

    DECIDED = "decided"
    REJECTED = "rejected"
    RETIRED = "retired"
    # In review, or in a blind round.
    WITH_OTHERS = "with-others"
    REOPENED = "reopened"
    TAKEN = "taken"
    SHARED = "shared"
    CODES = "codes"


# With one of these, nobody needs to be asked about the pair any more.
FINAL = frozenset({Obstacle.DECIDED, Obstacle.REJECTED, Obstacle.RETIRED})


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The texts are today's."""

    concept_id: int
    term_id: int
    source: str
    target: str
    score: float
    # A person has approved this very pair.
    approved: bool
    obstacles: frozenset[Obstacle]

    def barred_by(self, obstacle: Obstacle) -> "Suggestion":
        return replace(self, obstacles=self.obstacles | {obstacle})


@dataclass(frozen=True)
class Coverage:
    threshold: float
    covered: Sequence[Suggestion]
    # Those that reach the threshold and stay out, each counted under its gravest obstacle.
    left_out: dict[Obstacle, int]

    @property
    def expected_wrong(self) -> int:
        return round(sum(1 - each.score for each in self.covered))


def live(project: Project) -> Select[int, int, float]:
    """The live model's first choice for each unfinished term, the surest first."""
    first_choice = Shortlist.candidates[0, 0].as_integer()
    return (
        select(Shortlist.concept_id, first_choice.label("term_id"), Shortlist.best_score.label("score"))
        .join(Concept, Concept.id == Shortlist.concept_id)
        .where(Shortlist.model_id == project.live_model_id, ~Concept.retired)
        .where(Concept.state.in_([State.OPEN, State.IN_REVIEW]))
        .where(Concept.terms.any(Term.preferred & (Term.text == Shortlist.source_text)))
        .order_by(Shortlist.best_score.desc(), Shortlist.concept_id)
    )


def reaching(session: Session, project: Project, threshold: float) -> list[Suggestion]:
    sure = assess(session, live(project).where(Shortlist.best_score >= threshold))
    return [
        each.barred_by(Obstacle.CODES) if codes.mismatch(each.source, each.target) else each for each in sure
    ]


def coverage(suggestions: Sequence[Suggestion], threshold: float) -> Coverage:
    sure = with_rivalry([each for each in suggestions if each.score >= threshold])
    gravest = Counter(
        next((o for o in Obstacle if o in each.obstacles), None) for each in sure if each.obstacles
    )
    left_out = {obstacle: gravest[obstacle] for obstacle in Obstacle if gravest[obstacle]}
    return Coverage(threshold, [each for each in sure if not each.obstacles], left_out)


def with_rivalry(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Mark those that want the same target as another of them."""
    claims = Counter(each.target for each in suggestions if not each.obstacles & FINAL)
    return [each.barred_by(Obstacle.SHARED) if claims[each.target] > 1 else each for each in suggestions]


def assess_pair(session: Session, concept_id: int, term_id: int) -> Suggestion | None:
    ids = literal(concept_id).label("concept_id"), literal(term_id).label("term_id")
    return next(iter(assess(session, select(*ids, literal(0.0).label("score")))), None)


def assess(session: Session, pairs: Select[int, int, float]) -> list[Suggestion]:
    """`pairs` selects `concept_id`, `term_id` and `score`. The result has the surest first.

    It has the obstacles that the database knows of, which are those that can arise at any time.
    """
    rows = session.execute(_assessment(pairs.subquery()))
    return [
        Suggestion(
            concept, term, source, target, score, approved, frozenset(compress(_STORED_OBSTACLES, flags))
        )
        for concept, term, source, target, score, approved, *flags in rows
    ]


_label, _target, _its_concept = aliased(Term), aliased(Term), aliased(Concept)
_twin, _other_source, _later = aliased(Term), aliased(Concept), aliased(Decision)


def _own_pair(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """By spelling, since several target concepts may share one."""
    its_term = exists().where(_twin.id == Pair.term_id, _twin.text == _target.text).correlate_except(_twin)
    return exists().where(Pair.concept_id == Concept.id, condition, its_term)


def _is_taken() -> ColumnElement[bool]:
    in_use = exists().where(_other_source.id == Pair.concept_id, ~_other_source.retired)
    paired = exists().where(Pair.term_id == _twin.id, Pair.approved, in_use)
    return exists().where(
        _twin.project_id == _target.project_id,
        _twin.side == _target.side,
        _twin.folded == _target.folded,
        _twin.text == _target.text,
        paired,
    )


def _is_on_offer() -> ColumnElement[bool]:
    """A typed term is on offer while some pair uses it, and a draft also for its own source term."""
    used = exists().where(Pair.term_id == _target.id, Pair.in_force())
    drafted = exists().where(Draft.concept_id == Concept.id, Draft.term_id == _target.id)
    listed = _target.origin.not_in([Origin.TYPED, Origin.DRAFT])
    return ~_target.retired & ~_its_concept.retired & (listed | used | drafted)


def _is_in_blind_round() -> ColumnElement[bool]:
    """Also while its first annotator has only ruled candidates out."""
    ended = exists().where(
        _later.concept_id == Decision.concept_id, _later.id > Decision.id, _later.verdict == Verdict.REOPEN
    )
    begun = exists().where(Decision.concept_id == Concept.id, Decision.blind, recording.stands(), ~ended)
    return Concept.first_opinion_by.is_not(None) | begun


_STORED_OBSTACLES = {
    Obstacle.DECIDED: Concept.state.not_in([State.OPEN, State.IN_REVIEW]),
    Obstacle.REJECTED: _own_pair(Pair.rejected.is_(True)),
    Obstacle.RETIRED: Concept.retired | ~_is_on_offer(),
    Obstacle.WITH_OTHERS: Concept.review.is_not(None) | _is_in_blind_round(),
    Obstacle.REOPENED: exists().where(Amendment.concept_id == Concept.id, Amendment.field == LABEL),
    Obstacle.TAKEN: _is_taken(),
}


def _assessment(pairs: Subquery) -> Select[*tuple[Any, ...]]:
    approved = _own_pair(Pair.approved & ~Pair.bulk)
    return (
        select(Concept.id, _target.id, _label.text, _target.text, pairs.c.score, approved)
        .add_columns(*_STORED_OBSTACLES.values())
        .select_from(pairs)
        .join(Concept, Concept.id == pairs.c.concept_id)
        .join(_label, (_label.concept_id == Concept.id) & _label.preferred)
        .join(_target, _target.id == pairs.c.term_id)
        .join(_its_concept, _its_concept.id == _target.concept_id)
        .order_by(pairs.c.score.desc(), Concept.id)
    )

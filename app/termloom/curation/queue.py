"""Choose the next term for an annotator or a reviewer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, select
from sqlalchemy.orm import Session

from termloom.curation import decisions, lexicon, projects, reservations
from termloom.formats import clean_term
from termloom.store import (
    Concept,
    Decision,
    Order,
    Project,
    QueueChoice,
    Reservation,
    Shortlist,
    Side,
    State,
    Term,
    User,
    Verdict,
)

_SORTED_BY: dict[Order, tuple[ColumnElement[Any], ...]] = {
    Order.SUREST: (Shortlist.best_score.desc(), Shortlist.concept_id.desc()),
    Order.INSTRUCTIVE: (Shortlist.teaching_place.asc(), Shortlist.concept_id.asc()),
}

# The statements here are run with `reservations.parameters`.
_OPEN = select(Concept).filter_by(
    project_id=bindparam("project"), side=Side.SOURCE, retired=False, state=State.OPEN
)
_NOT_ANSWERED_BY_USER = Concept.first_opinion_by.is_distinct_from(bindparam("user"))
_OWN_RESERVATIONS = select(Reservation.concept_id).where(reservations.OWN)
_HALF_DONE_BY_OTHERS = (
    select(Concept.id)
    .where(Concept.project_id == bindparam("project"), Concept.first_opinion_by > 0)
    .where(Concept.first_opinion_by != bindparam("user"))
    .limit(500)
)
_SKIPS = (
    select(Decision.id)
    .filter_by(concept_id=Concept.id, user_id=bindparam("user"), verdict=Verdict.SKIP)
    .where(decisions.stands())
    .correlate(Concept)
)
_LAST_SKIP = _SKIPS.with_only_columns(func.max(Decision.id)).scalar_subquery()


@dataclass(frozen=True)
class _Picks:
    """Statements that each find at most one of the wanted terms that nobody else has reserved."""

    # One of the concepts whose ids are given.
    among_ids: Select[Concept]
    # To be tried in turn. Those that the person skipped come last, the oldest skip first.
    in_order: list[Select[Concept]]

    @classmethod
    def of(cls, wanted: Select[Concept], order: Order = Order.FILE) -> "_Picks":
        free = wanted.where(~exists().where(Reservation.concept_id == Concept.id, reservations.BY_OTHERS))
        # Asked whether the last skip is null, Postgres would expect few such terms, and go through all.
        fresh = free.where(~_SKIPS.exists()).limit(1)
        in_order = [fresh.order_by(Concept.id), free.order_by(_LAST_SKIP).limit(1)]
        if order in _SORTED_BY:
            ranked = fresh.join(Shortlist).where(Shortlist.model_id == bindparam("model"))
            in_order.insert(0, ranked.order_by(*_SORTED_BY[order]))
        return cls(fresh.where(Concept.id.in_(bindparam("ids"))), in_order)


@dataclass(frozen=True)
class Leftovers:
    """The unfinished terms, by the reason why a person whose queue is empty is not given them."""

    outside_search: int
    with_others: int
    for_second_annotator: int
    in_review: int


def choice_of(session: Session, project: Project, user: User) -> QueueChoice:
    own = session.get(QueueChoice, (project.id, user.id))
    return own or QueueChoice(order=project.queue_order, search="")


def choose(session: Session, project: Project, user: User, order: Order, search: str = "") -> None:
    choice = QueueChoice(project_id=project.id, user_id=user.id, order=order, search=clean_term(search))
    projects.lock_for_change(session, project)
    session.merge(choice)
    reservations.reserve(session, project, user, [])
    session.commit()


def next_term(session: Session, project: Project, user: User) -> Concept | None:
    projects.lock_for_change(session, project)
    choice = choice_of(session, project, user)
    # A blind answer teaches and settles nothing until the second one is in, so such terms come first.
    half_done = session.scalars(_HALF_DONE_BY_OTHERS, reservations.parameters(project, user)).all()
    return _take(session, project, user, _for_annotators(choice.order, choice.search), list(half_done))


def next_to_review(session: Session, project: Project, user: User, wanted: Select[Concept]) -> Concept | None:
    projects.lock_for_change(session, project)
    return _take(session, project, user, _Picks.of(wanted), urgent=[])


def leftovers(session: Session, project: Project, user: User) -> Leftovers:
    def count(*conditions: ColumnElement[bool]) -> int:
        terms = _OPEN.where(*conditions).with_only_columns(func.count(Concept.id))
        return session.scalar(terms, reservations.parameters(project, user)) or 0

    by_state = projects.progress(session, project).by_state
    answered = count(Concept.first_opinion_by == user.id)
    with_others = count(_NOT_ANSWERED_BY_USER, *_narrowing(choice_of(session, project, user).search))
    outside_search = by_state[State.OPEN] - answered - with_others
    return Leftovers(outside_search, with_others, answered, by_state[State.IN_REVIEW])


@lru_cache(maxsize=100)
def _for_annotators(order: Order, search: str) -> _Picks:
    return _Picks.of(_OPEN.where(_NOT_ANSWERED_BY_USER, *_narrowing(search)), order)


def _take(session: Session, project: Project, user: User, picks: _Picks, urgent: list[int]) -> Concept | None:
    parameters = reservations.parameters(project, user) | {"model": project.live_model_id}

    def best_first() -> Iterator[Concept | None]:
        # Reloading the page must not bring another term, even if a new model has gone live.
        if len(own := session.scalars(_OWN_RESERVATIONS, parameters).all()) == 1:
            yield session.scalar(picks.among_ids, parameters | {"ids": own})
        if urgent:
            yield session.scalar(picks.among_ids, parameters | {"ids": urgent})
        for pick in picks.in_order:
            yield session.scalar(pick, parameters)

    concept = next(filter(None, best_first()), None)
    reservations.reserve(session, project, user, [concept.id] if concept else [])
    session.commit()
    return concept


def _narrowing(search: str) -> list[ColumnElement[bool]]:
    if not search:
        return []
    found = select(Term.concept_id).where(lexicon.matches(search, bindparam("project"), Side.SOURCE))
    return [Concept.id.in_(found) | (Concept.own_id == search)]

"""Choose the next term for an annotator or a reviewer, and keep it from the others meanwhile."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, Select, delete, exists, func, select
from sqlalchemy.orm import Session, aliased

from termloom.curation import decisions, lexicon, projects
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
    now,
)

RESERVED_FOR = timedelta(minutes=10)

_SORTED_BY: dict[Order, tuple[ColumnElement[Any], ...]] = {
    Order.SUREST: (Shortlist.best_score.desc(), Shortlist.concept_id.desc()),
    Order.INSTRUCTIVE: (Shortlist.teaching_place.asc(), Shortlist.concept_id.asc()),
}

# Picks and sorts those of the free terms that should come first.
_Preference = Callable[[Select[Concept]], Select[Concept]]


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
    reserve(session, project, user, [])
    session.commit()


def next_term(session: Session, project: Project, user: User) -> Concept | None:
    projects.lock_for_change(session, project)
    choice = choice_of(session, project, user)
    wanted = _open_terms(project).where(
        Concept.first_opinion_by.is_distinct_from(user.id), *_narrowing(project, choice.search)
    )
    return _take(session, project, user, wanted, _preferences(session, project, user, choice.order))


def next_to_review(session: Session, project: Project, user: User, wanted: Select[Concept]) -> Concept | None:
    projects.lock_for_change(session, project)
    return _take(session, project, user, wanted, iter(()))


def hold(session: Session, project: Project, user: User, concept: Concept) -> User | None:
    """Reserve a term that the person opened themselves. If someone else has it, they are returned."""
    projects.lock_for_change(session, project)
    holder = session.scalar(
        select(User)
        .join(Reservation)
        .where(Reservation.concept_id == concept.id, Reservation.expires_at > now(), User.id != user.id)
    )
    reserve(session, project, user, [] if holder else [concept.id])
    session.commit()
    return holder


def reserve(session: Session, project: Project, user: User, concept_ids: Sequence[int]) -> None:
    """In place of what the person had. The caller holds the project's lock, and commits."""
    person = {"project_id": project.id, "user_id": user.id}
    session.execute(delete(Reservation).filter_by(**person))
    session.add_all(
        Reservation(**person, concept_id=id, expires_at=now() + RESERVED_FOR) for id in concept_ids
    )


def leftovers(session: Session, project: Project, user: User) -> Leftovers:
    def count(*conditions: ColumnElement[bool]) -> int:
        terms = _open_terms(project).where(*conditions)
        return session.scalar(terms.with_only_columns(func.count(Concept.id))) or 0

    by_state = projects.progress(session, project).by_state
    answered = count(Concept.first_opinion_by == user.id)
    search = _narrowing(project, choice_of(session, project, user).search)
    with_others = count(Concept.first_opinion_by.is_distinct_from(user.id), *search)
    outside_search = by_state[State.OPEN] - answered - with_others
    return Leftovers(outside_search, with_others, answered, by_state[State.IN_REVIEW])


def was_skipped(session: Session, user: User, concept: Concept) -> bool:
    return session.scalar(select(_last_skip(user)).select_from(Concept).filter_by(id=concept.id)) is not None


def _take(
    session: Session,
    project: Project,
    user: User,
    wanted: Select[Concept],
    preferences: Iterator[_Preference],
) -> Concept | None:
    """Those that the person skipped come last, the oldest skip first."""
    other = aliased(Reservation)
    held = exists().where(other.concept_id == Concept.id, other.user_id != user.id, other.expires_at > now())
    free, skipped = wanted.where(~held), _last_skip(user)
    fresh = free.where(skipped.is_(None))

    def choices() -> Iterator[Select[Concept]]:
        # Reloading the page must not bring another term, even if a new model has gone live.
        own = select(Reservation.concept_id).filter_by(project_id=project.id, user_id=user.id)
        if len(ids := session.scalars(own).all()) == 1:
            yield fresh.where(Concept.id == ids[0])
        yield from (prefer(fresh) for prefer in preferences)
        yield fresh.order_by(Concept.id)
        yield free.order_by(skipped)

    concept = next(filter(None, (session.scalar(choice.limit(1)) for choice in choices())), None)
    reserve(session, project, user, [concept.id] if concept else [])
    session.commit()
    return concept


def _preferences(session: Session, project: Project, user: User, order: Order) -> Iterator[_Preference]:
    # A blind answer teaches and settles nothing until the second one is in.
    half_done = select(Concept.id).where(
        Concept.project_id == project.id, Concept.first_opinion_by > 0, Concept.first_opinion_by != user.id
    )
    if ids := session.scalars(half_done.limit(500)).all():
        yield lambda terms: terms.where(Concept.id.in_(ids))
    if order in _SORTED_BY:
        ranked = Shortlist.model_id == project.live_model_id
        yield lambda terms: terms.join(Shortlist).where(ranked).order_by(*_SORTED_BY[order])


def _open_terms(project: Project) -> Select[Concept]:
    return select(Concept).filter_by(project_id=project.id, side=Side.SOURCE, retired=False, state=State.OPEN)


def _narrowing(project: Project, search: str) -> list[ColumnElement[bool]]:
    found = select(Term.concept_id).filter_by(project_id=project.id, side=Side.SOURCE)
    return (
        [Concept.id.in_(found.where(lexicon.matches(search))) | (Concept.own_id == search)] if search else []
    )


def _last_skip(user: User) -> ScalarSelect[int]:
    return (
        select(func.max(Decision.id))
        .filter_by(concept_id=Concept.id, user_id=user.id, verdict=Verdict.SKIP)
        .where(decisions.stands())
        .correlate(Concept)
        .scalar_subquery()
    )

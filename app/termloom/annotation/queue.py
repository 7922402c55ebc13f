"""Choose the next term for an annotator or a reviewer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    case,
    exists,
    func,
    literal_column,
    null,
    select,
)
from sqlalchemy.orm import QueryableAttribute, Session

from termloom import projects
from termloom.annotation import narrowing, reservations, review
from termloom.annotation.review import Pile
from termloom.decisions import log
from termloom.details import hierarchy
from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.projects import counts
from termloom.store import (
    Concept,
    Decision,
    Order,
    Project,
    QueueChoice,
    Reservation,
    Side,
    State,
    Status,
    User,
    Verdict,
)

# Statements to try in turn, until one finds a term.
Attempts = tuple[Select[Concept], ...]

# The statements here are run with `reservations.parameters`.
_TERMS = select(Status.concept_id).join(Status.concept).where(Status.project_id == bindparam("project"))
_IS_OPEN = Status.in_state(State.OPEN)
_CHOICE = select(QueueChoice).filter_by(project_id=bindparam("project"), user_id=bindparam("user"))
# The person's only reservation. Several mean that they have a sheet open, and not one term.
_ON_SCREEN = select(case((func.count() == 1, func.min(Reservation.concept_id)))).where(reservations.OWN)
_SKIPS = (
    select(Decision.id)
    .where(Decision.concept_id == Status.concept_id, Decision.verdict == Verdict.SKIP, log.stands())
    # The sums keep SQLite from the indexes by person, which would have it read all their decisions.
    .where(Decision.project_id + 0 == Status.project_id, Decision.user_id + 0 == bindparam("user"))
    .correlate(Status)
)
_LAST_SKIP = _SKIPS.with_only_columns(func.max(Decision.id)).scalar_subquery()
_BY_MODEL: dict[Order, tuple[QueryableAttribute[Any], list[ColumnElement[Any]]]] = {
    Order.SUREST: (Status.score, [Status.score.desc(), Status.concept_id.desc()]),
    Order.INSTRUCTIVE: (Status.teaching_place, [Status.teaching_place.asc(), Status.concept_id.asc()]),
}


@dataclass(frozen=True)
class Leftovers:
    """The unfinished terms, by the reason why a person whose queue is empty is not given them."""

    outside_search: int
    with_others: int
    for_second_annotator: int
    in_review: int


def choice_of(session: Session, project: Project, user: User) -> QueueChoice:
    own = session.scalar(_CHOICE, reservations.parameters(project, user))
    return own or QueueChoice(order=project.settings.queue_order, search="")


def choose(
    session: Session, project: Project, user: User, order: Order | None, search: str = "", branch: str = ""
) -> None:
    """Without an order, it stays as it is. `branch` names a source concept."""
    projects.lock_for_change(session, project)
    choice = QueueChoice(
        project_id=project.id,
        user_id=user.id,
        order=order or choice_of(session, project, user).order,
        search=clean_term(search),
        branch_id=hierarchy.meant(session, project, Side.SOURCE, branch).id if branch else None,
    )
    session.merge(choice)
    reservations.reserve(session, project, user, [])
    session.commit()


def next_term(session: Session, project: Project, user: User) -> Concept | None:
    projects.lock_for_change(session, project)
    choice = choice_of(session, project, user)
    mask = narrowing.parameters(session, project, choice)
    return _take(session, project, user, _next_for_annotators(choice.order, bool(mask)), mask)


def next_to_review(session: Session, project: Project, user: User, pile: Pile = Pile.ALL) -> Concept | None:
    projects.lock_for_change(session, project)
    return _take(session, project, user, _next_for_reviewers(pile), {})


def leftovers(session: Session, project: Project, user: User) -> Leftovers:
    mask = narrowing.parameters(session, project, choice_of(session, project, user))

    def count(condition: ColumnElement[bool]) -> int:
        terms = _TERMS.where(_IS_OPEN, condition).with_only_columns(func.count(Concept.id))
        return session.scalar(terms, reservations.parameters(project, user) | mask) or 0

    stored = counts.of(project)
    answered = count(Status.first_opinion_by == user.id)
    with_others = count(_is_for_user(bool(mask)))
    return Leftovers(
        stored.named(State.OPEN) - answered - with_others,
        with_others,
        answered,
        stored.named(State.IN_REVIEW),
    )


def _is_for_user(is_narrowed: bool) -> ColumnElement[bool]:
    unanswered = Status.first_opinion_by.is_distinct_from(bindparam("user"))
    return narrowing.IS_WITHIN & unanswered if is_narrowed else unanswered


@cache
def _next_for_annotators(order: Order, is_narrowed: bool) -> Attempts:
    free = _free(_is_for_user(is_narrowed))
    # A blind answer teaches and settles nothing until the second one is in. Such a term is open, and the
    # sum keeps the database from looking for it among all the open ones.
    half_done = _unskipped(free).where(Status.first_opinion_by.is_not(None), ~Concept.retired)
    firsts = [half_done.order_by(Status.concept_id + 0)]
    if order in _BY_MODEL:
        column, keys = _BY_MODEL[order]
        firsts.append(_unskipped(free).where(_IS_OPEN, column.is_not(None)).order_by(*keys))
    return _next_of(free.where(_IS_OPEN), firsts)


@cache
def _next_for_reviewers(pile: Pile) -> Attempts:
    return _next_of(_free(review.is_in(pile), ~Concept.retired))


def _free(*conditions: ColumnElement[bool]) -> Select[int]:
    taken = exists().where(Reservation.concept_id == Status.concept_id, reservations.BY_OTHERS)
    return _TERMS.where(*conditions, ~taken).correlate(None)


def _unskipped(terms: Select[int]) -> Select[int]:
    # Asked whether the last skip is null, Postgres would expect few such terms, and go through all. Without
    # the offset it would make a join of this, and read the whole log for the person's skips.
    return terms.where(~_SKIPS.offset(literal_column("0")).exists())


def _next_of(free: Select[int], firsts: Sequence[Select[int]] = ()) -> Attempts:
    """The first of `firsts` that finds a term, else file order. Those that the person skipped come last."""
    # Reloading the page must not bring another term, even if a new model has gone live.
    on_screen = _unskipped(free).where(Status.concept_id == _ON_SCREEN.scalar_subquery())
    unskipped = _first_of(on_screen, *firsts, _unskipped(free).order_by(Status.concept_id))
    # The last resort looks so costly that Postgres would plan a statement with it anew each time.
    return unskipped, _first_of(free.order_by(_LAST_SKIP))


def _first_of(*picks: Select[int]) -> Select[Concept]:
    """The database stops at the first pick that finds a term."""
    first = func.coalesce(*(pick.limit(literal_column("1")).scalar_subquery() for pick in picks), null())
    return lookup.CONCEPTS_WITH_TERMS.where(Concept.id == select(first).scalar_subquery())


def _take(
    session: Session, project: Project, user: User, attempts: Attempts, mask: dict[str, object]
) -> Concept | None:
    parameters = reservations.parameters(project, user) | mask
    found = (session.scalars(each, parameters).unique().one_or_none() for each in attempts)
    concept = next(filter(None, found), None)
    reservations.reserve(session, project, user, [concept.id] if concept else [])
    session.commit()
    return concept

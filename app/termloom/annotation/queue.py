"""Choose the next term for an annotator or a reviewer."""

from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import ColumnElement, Select, bindparam, case, exists, func, literal_column, select
from sqlalchemy.orm import Session, aliased

from termloom import projects
from termloom.annotation import bookmarks, reservations
from termloom.annotation.bookmarks import Place
from termloom.decisions import recording
from termloom.formats import clean_term
from termloom.lexicon import lookup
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

# The statements here are run with `reservations.parameters`.
_OPEN = select(Concept).filter_by(
    project_id=bindparam("project"), side=Side.SOURCE, retired=False, state=State.OPEN
)
_NOT_ANSWERED_BY_USER = Concept.first_opinion_by.is_distinct_from(bindparam("user"))
_CHOICE = select(QueueChoice).filter_by(project_id=bindparam("project"), user_id=bindparam("user"))
# The person's only reservation. Several mean that they have a sheet open, and not one term.
_ON_SCREEN = select(case((func.count() == 1, func.min(Reservation.concept_id)))).where(reservations.OWN)
_begun = aliased(Concept)
_HALF_DONE_BY_OTHERS = (
    select(_begun.id)
    .where(_begun.project_id == bindparam("project"), _begun.first_opinion_by > 0)
    .where(_begun.first_opinion_by != bindparam("user"))
    .limit(500)
    .subquery()
)
_SKIPS = (
    select(Decision.id)
    .filter_by(concept_id=Concept.id, user_id=bindparam("user"), verdict=Verdict.SKIP)
    .where(recording.stands())
    .correlate(Concept)
)
_LAST_SKIP = _SKIPS.with_only_columns(func.max(Decision.id)).scalar_subquery()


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


def choose(session: Session, project: Project, user: User, order: Order, search: str = "") -> None:
    choice = QueueChoice(project_id=project.id, user_id=user.id, order=order, search=clean_term(search))
    projects.lock_for_change(session, project)
    session.merge(choice)
    reservations.reserve(session, project, user, [])
    session.commit()


def next_term(session: Session, project: Project, user: User) -> Concept | None:
    projects.lock_for_change(session, project)
    choice = choice_of(session, project, user)
    next_one = _next_for_annotators(choice.order, choice.search)
    return _take(session, project, user, next_one, bookmarks.current(session, project, choice.order))


def next_to_review(session: Session, project: Project, user: User, wanted: Select[Concept]) -> Concept | None:
    projects.lock_for_change(session, project)
    return _take(session, project, user, _next_of(wanted))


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
def _next_for_annotators(order: Order, search: str) -> Select[Concept]:
    return _next_of(_OPEN.where(_NOT_ANSWERED_BY_USER, *_narrowing(search)), order, half_done_first=True)


def _next_of(
    wanted: Select[Concept], order: Order = Order.FILE, *, half_done_first: bool = False
) -> Select[Concept]:
    """The first wanted term that nobody else has reserved. Those that the person skipped come last."""
    taken = exists().where(Reservation.concept_id == Concept.id, reservations.BY_OTHERS)
    free = wanted.with_only_columns(Concept.id).where(~taken).correlate(None)
    # Asked whether the last skip is null, Postgres would expect few such terms, and go through all.
    fresh = free.where(~_SKIPS.exists())
    # Reloading the page must not bring another term, even if a new model has gone live.
    picks = [fresh.where(Concept.id == _ON_SCREEN.scalar_subquery())]
    if half_done_first:
        # A blind answer teaches and settles nothing until the second one is in.
        is_fresh = fresh.where(Concept.id == _HALF_DONE_BY_OTHERS.c.id).correlate(_HALF_DONE_BY_OTHERS)
        picks.append(
            select(_HALF_DONE_BY_OTHERS.c.id).where(is_fresh.exists()).order_by(_HALF_DONE_BY_OTHERS.c.id)
        )
    if sorting := bookmarks.SORTINGS.get(order):
        ranked = fresh.join(Shortlist).where(Shortlist.model_id == bindparam("model"))
        picks.append(ranked.where(sorting.from_place_on()).order_by(*sorting.keys()))
    picks += [fresh.order_by(Concept.id), free.order_by(_LAST_SKIP)]
    # The database stops at the first pick that finds a term.
    first = func.coalesce(*(pick.limit(literal_column("1")).scalar_subquery() for pick in picks))
    return lookup.CONCEPTS_WITH_TERMS.where(Concept.id == select(first).scalar_subquery())


def _take(
    session: Session, project: Project, user: User, next_one: Select[Concept], bookmark: Place | None = None
) -> Concept | None:
    parameters = reservations.parameters(project, user) | {"model": project.live_model_id}
    if bookmark:
        parameters |= bookmark.parameters
    concept = session.scalars(next_one, parameters).unique().one_or_none()
    reservations.reserve(session, project, user, [concept.id] if concept else [])
    session.commit()
    return concept


def _narrowing(search: str) -> list[ColumnElement[bool]]:
    if not search:
        return []
    found = select(Term.concept_id).where(lookup.matches(search, bindparam("project"), Side.SOURCE))
    return [Concept.id.in_(found) | (Concept.own_id == search)]

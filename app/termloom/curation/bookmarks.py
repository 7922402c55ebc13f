"""Where the queue starts to read a model's order.

Terms that were decided since the training pile up at its head, by thousands after a bulk accept. Stepping
over them for each next term would take longer than the decision.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from time import monotonic
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import QueryableAttribute, Session

from termloom.store import Concept, Order, Project, Shortlist, State

# A term that is reopened further back than this has its turn when the bookmark is next moved.
MARGIN = 200
SECONDS_KEPT = 10


@dataclass(frozen=True)
class Sorting:
    column: QueryableAttribute[Any]
    descending: bool
    # No term comes before this value.
    start: float

    def keys(self, *, backwards: bool = False) -> list[ColumnElement[Any]]:
        columns = self.column, Shortlist.concept_id
        return [each.desc() if self.descending != backwards else each.asc() for each in columns]

    def starting_at(self, value: Any) -> ColumnElement[bool]:
        condition: ColumnElement[bool] = self.column <= value if self.descending else self.column >= value
        return condition


class _Bookmark(NamedTuple):
    model_id: int | None
    made_at: float
    value: float


SORTINGS = {
    Order.SUREST: Sorting(Shortlist.best_score, descending=True, start=float("inf")),
    Order.INSTRUCTIVE: Sorting(Shortlist.teaching_place, descending=False, start=0),
}

_bookmarks: dict[Hashable, _Bookmark] = {}


def current(session: Session, project: Project, order: Order) -> float | None:
    """A value of the order's column, a little before the first open term. None for file order."""
    if order not in SORTINGS:
        return None
    key = project.id, project.created_at, order
    mark = _bookmarks.get(key)
    if mark is None or mark.model_id != project.live_model_id or monotonic() - mark.made_at > SECONDS_KEPT:
        value = _find(session, project.live_model_id, SORTINGS[order])
        mark = _bookmarks[key] = _Bookmark(project.live_model_id, monotonic(), value)
    return mark.value


def _find(session: Session, model_id: int | None, sorting: Sorting) -> float:
    values = select(sorting.column).where(Shortlist.model_id == model_id).limit(1)
    is_open = (Concept.state == State.OPEN) & ~Concept.retired
    first_open = session.scalar(values.join(Concept).where(is_open).order_by(*sorting.keys()))
    if first_open is None:
        return sorting.start
    before = values.where(~sorting.starting_at(first_open)).order_by(*sorting.keys(backwards=True))
    found: float | None = session.scalar(before.offset(MARGIN))
    return sorting.start if found is None else found

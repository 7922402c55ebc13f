"""Where the queue starts to read a model's order.

Terms that were decided since the training pile up at its head, by thousands after a bulk accept. Stepping
over them for each next term would take longer than the decision.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from time import monotonic
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, select, tuple_
from sqlalchemy.orm import QueryableAttribute, Session

from termloom.store import Concept, Order, Project, Shortlist, State

# A term that is reopened further back than this has its turn when the bookmark is next moved.
MARGIN = 200
SECONDS_KEPT = 10


class Place(NamedTuple):
    value: float
    # Thousands of terms may share the top score.
    concept_id: int = 0

    @property
    def parameters(self) -> dict[str, float]:
        return {"place_value": self.value, "place_concept": self.concept_id}


@dataclass(frozen=True)
class Sorting:
    column: QueryableAttribute[Any]
    descending: bool
    # No term comes before it.
    start: Place

    @property
    def columns(self) -> tuple[QueryableAttribute[Any], QueryableAttribute[int]]:
        return self.column, Shortlist.concept_id

    def keys(self, *, backwards: bool = False) -> list[ColumnElement[Any]]:
        return [each.desc() if self.descending != backwards else each.asc() for each in self.columns]

    def from_place_on(self) -> ColumnElement[bool]:
        """A statement with this condition is run with the `parameters` of a place."""
        own, place = tuple_(*self.columns), tuple_(bindparam("place_value"), bindparam("place_concept"))
        return own <= place if self.descending else own >= place


class _Bookmark(NamedTuple):
    model_id: int | None
    made_at: float
    place: Place


SORTINGS = {
    Order.SUREST: Sorting(Shortlist.best_score, descending=True, start=Place(float("inf"))),
    Order.INSTRUCTIVE: Sorting(Shortlist.teaching_place, descending=False, start=Place(0)),
}

_bookmarks: dict[Hashable, _Bookmark] = {}


def current(session: Session, project: Project, order: Order) -> Place | None:
    """A little before the first open term. None for file order."""
    if order not in SORTINGS:
        return None
    key = project.id, project.created_at, order
    mark = _bookmarks.get(key)
    if mark is None or mark.model_id != project.live_model_id or monotonic() - mark.made_at > SECONDS_KEPT:
        place = _find(session, project.live_model_id, SORTINGS[order])
        mark = _bookmarks[key] = _Bookmark(project.live_model_id, monotonic(), place)
    return mark.place


def _find(session: Session, model_id: int | None, sorting: Sorting) -> Place:
    places = select(*sorting.columns).where(Shortlist.model_id == model_id).limit(1)
    is_open = (Concept.state == State.OPEN) & ~Concept.retired
    first_open = session.execute(places.join(Concept).where(is_open).order_by(*sorting.keys())).first()
    if first_open is None:
        return sorting.start
    before = places.where(~sorting.from_place_on()).order_by(*sorting.keys(backwards=True))
    found = session.execute(before.offset(MARGIN), Place(*first_open).parameters).first()
    return Place(*found) if found else sorting.start

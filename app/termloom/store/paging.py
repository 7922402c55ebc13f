"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import QueryableAttribute, Session

T = TypeVar("T")


@dataclass(frozen=True)
class Window:
    offset: int = 0
    limit: int = 50


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    offset: int
    limit: int


def length_of(session: Session, query: Select[T]) -> int:
    return session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()


def page_of(session: Session, query: Select[T], window: Window) -> Page[T]:
    total = length_of(session, query)
    items = session.scalars(query.offset(window.offset).limit(window.limit)).all()
    return Page(items, total, window.offset, window.limit)


def page_of_list(items: Sequence[T], window: Window) -> Page[T]:
    return Page(items[window.offset :][: window.limit], len(items), window.offset, window.limit)


def page_from_nearer_end(
    session: Session, query: Select[T], order: Sequence[QueryableAttribute[Any]], total: int, window: Window
) -> Page[T]:
    """For a very long list: the database has to step over every row that it skips."""
    length = max(min(window.limit, total - window.offset), 0)
    behind = total - window.offset - length
    if length == 0:
        items: Sequence[T] = []
    elif window.offset <= behind:
        items = session.scalars(query.order_by(*order).offset(window.offset).limit(length)).all()
    else:
        backwards = query.order_by(*(column.desc() for column in order))
        items = session.scalars(backwards.offset(behind).limit(length)).all()[::-1]
    return Page(items, total, window.offset, window.limit)


def page_in_one_pass(session: Session, query: Select[T], window: Window) -> Page[T]:
    """Like `page_of`, for a query whose rows take long to find and are sorted whole anyway."""
    counted = query.add_columns(func.count().over()).offset(window.offset).limit(window.limit)
    if rows := session.execute(counted).all():
        return Page([item for item, _ in rows], rows[0][1], window.offset, window.limit)
    return page_of(session, query, window) if window.offset else Page([], 0, 0, window.limit)

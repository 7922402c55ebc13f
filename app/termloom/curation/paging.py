"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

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


def page_of(session: Session, query: Select[T], window: Window) -> Page[T]:
    total = session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()
    items = session.scalars(query.offset(window.offset).limit(window.limit)).all()
    return Page(items, total, window.offset, window.limit)


def page_in_one_pass(session: Session, query: Select[T], window: Window) -> Page[T]:
    """The same, for a query whose rows take long to find and are sorted whole anyway."""
    counted = query.add_columns(func.count().over()).offset(window.offset).limit(window.limit)
    if rows := session.execute(counted).all():
        return Page([item for item, _ in rows], rows[0][1], window.offset, window.limit)
    return page_of(session, query, window) if window.offset else Page([], 0, 0, window.limit)

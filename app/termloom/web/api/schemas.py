"""Shapes that several resources share."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field

from termloom.store import JobState
from termloom.store.paging import Page, Window
from termloom.web.access import Offset

MAX_PAGE = 1000

T = TypeVar("T")


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it would silently do something else."""

    model_config = ConfigDict(extra="forbid")


class Resource(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class FailureDetail(BaseModel):
    code: str = Field(examples=["not_found"])
    message: str
    ids: list[str] | None = Field(default=None, description="For `ambiguous`: the concepts to choose from.")
    index: int | None = Field(default=None, description="In a batch, the item that is at fault, from 0.")


class Failure(BaseModel):
    error: FailureDetail


class Listing(BaseModel, Generic[T]):
    items: list[T]
    total: int
    offset: int
    limit: int


class JobOut(Resource):
    state: JobState
    progress: float
    stage: str
    error: str | None
    created_at: datetime
    seconds: float | None


def listing(page: Page[Any], show: Callable[[Any], T]) -> Listing[T]:
    return Listing(
        items=[show(row) for row in page.items], total=page.total, offset=page.offset, limit=page.limit
    )


async def _window(offset: Offset = 0, limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 100) -> Window:
    return Window(offset, limit)


Paging = Annotated[Window, Depends(_window)]

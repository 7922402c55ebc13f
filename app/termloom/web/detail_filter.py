"""The query parameters with which pages and the API narrow a list of concepts by their details."""

from typing import Annotated, Literal

from fastapi import Depends, Query

from termloom.details.filters import DetailFilter, DetailMark


async def _filter(
    field: Annotated[str, Query(description="Only concepts that have a field of this name.")] = "",
    value: Annotated[str, Query(description="With `field`: the field's whole text.")] = "",
    branch: Annotated[str, Query(description="The id of a concept: only it, and all below it.")] = "",
    mark: DetailMark | Literal[""] = "",
) -> DetailFilter:
    return DetailFilter(field, value, branch, mark or None)


ByDetails = Annotated[DetailFilter, Depends(_filter)]

"""Refuse, before any handler runs, the characters that Postgres or UTF-8 cannot hold."""

import re
from collections.abc import Iterator

from fastapi import Request
from starlette.datastructures import UploadFile

from termloom.errors import InvalidInput

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


async def refuse_unstorable(request: Request) -> None:
    fields: list[tuple[str, object]] = [("The address", request.scope["path"])]
    fields += request.query_params.multi_items()
    if request.method != "GET":
        fields += await _fields_of_body(request)
    for name, text in _texts(fields):
        if found := _UNSTORABLE.search(text):
            raise InvalidInput(
                f"{_UNSTORABLE.sub('?', name[:80])} holds the character U+{ord(found[0]):04X}, "
                "which text cannot have. Remove it."
            )


async def _fields_of_body(request: Request) -> list[tuple[str, object]]:
    """FastAPI has parsed the body by now, if the route takes one, and the request remembers the result."""
    if form := await request.form():
        return list(form.multi_items())
    try:
        return [("The request", await request.json())]
    except (ValueError, RuntimeError):
        # It is no JSON, or was an empty form. The route's own validation speaks of that.
        return []


def _texts(fields: list[tuple[str, object]]) -> Iterator[tuple[str, str]]:
    """Each text with its field's name. A loop, since the client chooses how deeply JSON is nested."""
    while fields:
        match fields.pop():
            case name, str(text):
                yield name, text
            case _, UploadFile(filename=str(text)):
                yield "The file's name", text
            case name, list(items):
                fields += [(name, item) for item in items]
            case name, dict(members):
                fields += [*members.items(), *((name, key) for key in members)]

"""The changes to the dictionary, for a client that keeps a copy of it.

The feed holds each concept's exported form, and gets a new item only when that form differs. So it tells
nothing of blind answers or proposals, not even that there was one. Items are added under the project's
lock, and so become visible in the order of their ids: a cursor never passes one that is yet to come.
"""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, false, insert, select, union, update
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import Conflict, InvalidInput
from termloom.publishing import backlog, forms
from termloom.store import Project
from termloom.store.batches import Pace
from termloom.store.tables.base import Json
from termloom.store.tables.publishing import Copy, FeedItem

BEGINNING = "0"
_CURSOR = re.compile(r"([0-9]{1,9})-([0-9a-f]+)")
_MOST_AT_ONCE = 500

_ITEMS = select(FeedItem.id, FeedItem.concept_id, FeedItem.public_id, FeedItem.form, FeedItem.stamp)
_PAGE = (
    _ITEMS.filter_by(project_id=bindparam("project"), superseded=false())
    .where(FeedItem.id > bindparam("after"))
    .order_by(FeedItem.id)
    .limit(bindparam("limit"))
)
_current = select(FeedItem.id).where(FeedItem.project_id + 0 == bindparam("project"), ~FeedItem.superseded)
_CURRENT = _ITEMS.where(
    FeedItem.id.in_(
        union(
            _current.where(FeedItem.concept_id.in_(bindparam("concepts"))),
            _current.where(FeedItem.public_id.in_(bindparam("public_ids"))),
        )
    )
)
_CHANGE = update(FeedItem).filter_by(id=bindparam("item"))


class UnknownCursor(Conflict):
    """The client has followed a history that this database does not hold."""


@dataclass(frozen=True)
class Changes:
    # The form of each concept by its id, or None if it has left the dictionary.
    forms: dict[str, Json | None]
    cursor: str


def after(session: Session, project: Project, cursor: str | None, limit: int) -> Changes:
    """There are fewer than `limit` only if the client is then up to date."""
    cursor = cursor or BEGINNING
    which = {"project": project.id, "after": _item_id(session, project, cursor), "limit": limit}
    backlog.extend(session, project, Copy.FEED)
    pace, at_once = Pace(session), limit
    while True:
        page = session.execute(_PAGE, which).all()
        # Only as much of the backlog is done as this page needs.
        if len(page) < limit:
            due = backlog.first(session, project, Copy.FEED, at_once)
            at_once = max(limit, _MOST_AT_ONCE)
        else:
            due = backlog.among(session, project, Copy.FEED, [item.concept_id for item in page])
        if due:
            _update(session, project, due)
        pace.commit()
        if not due and (len(page) == limit or page == session.execute(_PAGE, which).all()):
            last = f"{page[-1].id}-{page[-1].stamp}" if page else cursor
            return Changes({item.public_id: item.form for item in page}, last)


def _item_id(session: Session, project: Project, cursor: str) -> int:
    if cursor == BEGINNING:
        return 0
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise InvalidInput("This is no cursor. Send the one that the last answer gave, or none at all.")
    named = select(FeedItem.id).filter_by(id=int(parts[1]), stamp=parts[2], project_id=project.id)
    if item_id := session.scalar(named):
        return item_id
    raise UnknownCursor(
        "This cursor is from another project, or from before a backup was restored. "
        "Empty your copy, and start again without one."
    )


def _update(session: Session, project: Project, concept_ids: Sequence[int]) -> None:
    projects.lock(session, project)
    present = {
        form["id"]: (concept_id, form) for concept_id, form in forms.of(session, project, concept_ids).items()
    }
    which = {"project": project.id, "concepts": concept_ids, "public_ids": list(present)}
    told = {item.public_id: item for item in session.execute(_CURRENT, which)}
    gone = {id: (item.concept_id, None) for id, item in told.items() if item.form and id not in present}
    news = {id: new for id, new in (gone | present).items() if id not in told or told[id].form != new[1]}
    # A file that is taken back and imported again gives the same ids to new concepts.
    moved = [
        {"item": item.id, "concept_id": present[id][0]}
        for id, item in told.items()
        if id in present and item.concept_id != present[id][0]
    ]
    superseded = [{"item": told[id].id, "superseded": True, "form": None} for id in news if id in told]
    shared = {"project_id": project.id, "superseded": False, "stamp": secrets.token_hex(4)}
    added = [shared | {"public_id": id, "concept_id": new[0], "form": new[1]} for id, new in news.items()]
    for statement, rows in (_CHANGE, moved), (_CHANGE, superseded), (insert(FeedItem), added):
        if rows:
            session.connection().execute(statement, rows)
    backlog.strike(session, project, Copy.FEED, concept_ids)

"""Keep a person's queue to the concepts of their search and their branch.

To find these may take a third of a second, while everyone waits for the lock. But no decision changes them.
So they are remembered until something else happens, and the queue's statements get them as a mask: one byte
for each concept id, which the database looks at as it walks the queue's index.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from sqlalchemy import Integer, LargeBinary, bindparam, func, select
from sqlalchemy.orm import Session

from termloom.details import hierarchy
from termloom.lexicon import searching
from termloom.store import Change, Project, QueueChoice, Status

MASKS_IN_MEMORY = 64

_place = Status.concept_id - bindparam("id_before_mask", type_=Integer)
# A statement with this condition is run with `parameters`. SQLite counts a negative place from the end.
IS_WITHIN = (_place > 0) & (func.substr(bindparam("mask", type_=LargeBinary), _place, 1) > b"\0")

_ACTIONS_SINCE = select(
    func.count(Change.revision.distinct()), func.count().filter(Change.kind != "decision")
).where(Change.project_id == bindparam("project"), Change.revision > bindparam("revision"))


@dataclass
class _Remembered:
    # The revision up to which the parameters are known to hold, and they themselves.
    latest: tuple[int, dict[str, object]] = 0, {}


def parameters(session: Session, project: Project, choice: QueueChoice) -> dict[str, object]:
    """Empty if the queue is whole. A branch whose import was taken back is hidden, and limits nothing."""
    if not (choice.search or choice.branch):
        return {}
    remembered = _remembered(project.id, project.created_at, choice.search, choice.branch_id)
    revision, (known_at, mask) = project.revision, remembered.latest
    if not (mask and _only_decisions_since(session, project, known_at)):
        mask = _mask(session, project, choice)
    # The last action may be an answer that is yet to be committed, so it is looked at again the next time.
    remembered.latest = revision - 1, mask
    return mask


@lru_cache(MASKS_IN_MEMORY)
def _remembered(_project_id: int, _created_at: datetime, _search: str, _branch_id: int | None) -> _Remembered:
    return _Remembered()


def _only_decisions_since(session: Session, project: Project, revision: int) -> bool:
    """A step of a long import may raise the revision and leave no entry, so the actions are counted too."""
    actions, others = session.execute(_ACTIONS_SINCE, {"project": project.id, "revision": revision}).one()
    return actions == project.revision - revision and not others


def _mask(session: Session, project: Project, choice: QueueChoice) -> dict[str, object]:
    lexicon_id, sets = project.source_lexicon_id, []
    if choice.search:
        sets.append(set(session.scalars(searching.concepts_found(choice.search, lexicon_id))))
    if choice.branch:
        sets.append(set(session.scalars(hierarchy.branch(lexicon_id, choice.branch.id))))
    ids = set.intersection(*sets) or {0}
    mask = bytes(id in ids for id in range(min(ids), max(ids) + 1))
    return {"id_before_mask": min(ids) - 1, "mask": mask}

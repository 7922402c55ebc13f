"""The log of changes: the one function that writes it, and the lists of decisions that people read."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, exists, insert, literal_column, select, true
from sqlalchemy.orm import Session, aliased, joinedload

from termloom.errors import NotFound
from termloom.store import Change, Decision, Pair, Project, State, Status, User, now

# As `before`, it stands for the present.
AFTER_ALL = 2**31 - 1
# The pair that a decision names is a translation today.
PAIR_IS_APPROVED = exists().where(
    Pair.project_id == Decision.project_id,
    Pair.concept_id == Decision.concept_id,
    Pair.term_id == Decision.term_id,
    Pair.approved,
)

C = TypeVar("C", bound=Change)

_INSERT = insert(Change.metadata.tables[Change.__tablename__])
_BLANK = {column.name: None for column in _INSERT.table.columns if not column.primary_key} | {
    "blind": False,
    "proposed": False,
    "ruling": False,
}


def append(session: Session, project: Project, changes: Sequence[Change]) -> int:
    """Write these as one action, and return its revision.

    The caller holds the project's lock, passes the concepts concerned to `applying.apply`, and commits.
    The objects only carry values, and get no ids: thousands go into one statement.
    """
    if changes:
        project.revision += 1
        shared = {"project_id": project.id, "revision": project.revision, "created_at": now()}
        rows = [
            _BLANK | {k: v for k, v in vars(change).items() if k in _BLANK} | shared for change in changes
        ]
        session.connection().execute(_INSERT, rows)
    return project.revision


def stands(change: type[Change] = Decision) -> ColumnElement[bool]:
    """It is no undo, and is not undone. To undo an action that undid it brings it back."""
    undo, undo_of_undo = aliased(Change), aliased(Change)
    is_undone = exists().where(
        undo.undoes_id == change.id, ~exists().where(undo_of_undo.undoes_id == undo.id)
    )
    return change.undoes_id.is_(None) & ~is_undone


def standing(changes: Sequence[C]) -> list[C]:
    """The same as `stands`, for all the changes of one concept, oldest first."""
    undone = set()
    for change in reversed(changes):
        if change.undoes_id and change.id not in undone:
            undone.add(change.undoes_id)
    return [change for change in changes if not change.undoes_id and change.id not in undone]


_OWN_STANDING = (
    select(Decision)
    .filter_by(project_id=bindparam("project"), user_id=bindparam("user"))
    .where(stands(), Decision.bulk_id.is_(None))
    .order_by(Decision.id.desc())
)
# With a parameter for the limit, Postgres would plan it anew each time.
_OWN_LAST = _OWN_STANDING.limit(literal_column("1"))
_before = aliased(Change)
_OWN_LAST_ON_ANOTHER_TERM = _OWN_LAST.where(
    Decision.id < bindparam("before"),
    ~exists().where(_before.id == bindparam("before"), _before.concept_id == Decision.concept_id),
)


def decision_with_id(session: Session, project: Project, decision_id: int) -> Decision:
    if decision := session.scalar(select(Decision).filter_by(id=decision_id, project_id=project.id)):
        return decision
    raise NotFound("This project has no such decision.")


def decisions(project: Project, reader: User | None = None) -> Select[Decision]:
    """Oldest first, the undone ones too."""
    return (
        select(Decision)
        .filter_by(project_id=project.id)
        .where(open_to(reader) if reader else true())
        .options(joinedload(Decision.user), joinedload(Decision.concept))
        .order_by(Decision.revision, Decision.id)
    )


def open_to(user: User) -> ColumnElement[bool]:
    """All changes but other people's blind decisions, on terms where the user's own answer may yet follow."""
    columns, own = _INSERT.table.c, aliased(Decision)
    its = (Status.project_id == columns.project_id) & (Status.concept_id == columns.concept_id)
    is_party = exists().where(
        own.project_id == Status.project_id,
        own.concept_id == Status.concept_id,
        own.user_id == user.id,
        own.blind,
    )
    unsettled = (Status.state == State.OPEN) | ((Status.state == State.IN_REVIEW) & is_party)
    return ~columns.blind | (columns.user_id == user.id) | ~exists().where(its, unsettled)


def standing_of(project: Project, user: User) -> Select[Decision]:
    """A person's decisions that they have not taken back, newest first. A bulk accept has its own undo."""
    return _OWN_STANDING.params(project=project.id, user=user.id)


def previous(session: Session, project: Project, user: User, before: int | None = None) -> Decision | None:
    """A person's newest standing decision; or their last one on another term before the given one."""
    which = {"project": project.id, "user": user.id, "before": before}
    return session.scalar(_OWN_LAST_ON_ANOTHER_TERM if before else _OWN_LAST, which)

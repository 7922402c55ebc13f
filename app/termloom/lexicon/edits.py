"""Carry out edits to a lexicon, whether a person or an import makes them, and take them back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying
from termloom.details import changing
from termloom.store import Concept, Edit, Import, Operation, Project, Term
from termloom_models.text import fold

# The column that each operation sets: to the edit's `after`, or to a value of its own.
_COPIED = {
    Operation.CORRECTED: "text",
    Operation.DEFINED: "definition",
    Operation.IDENTIFIED: "own_id",
    Operation.LISTED: "origin",
}
_SWITCHED = {
    Operation.RETIRED: ("retired", True),
    Operation.RESTORED: ("retired", False),
    Operation.PROMOTED: ("preferred", True),
    Operation.DEMOTED: ("preferred", False),
}
_CHANGE_NO_OUTCOME = Operation.DEFINED, Operation.IDENTIFIED, Operation.LISTED


def carry_out(session: Session, edits: Sequence[Edit]) -> None:
    """The caller puts the edits in the log, and has `concepts_affected` replayed."""
    rows: dict[tuple[type[Concept | Term], str], list[dict[str, Any]]] = defaultdict(list)
    for edit in edits:
        if setting := _setting(edit):
            column, _, value = setting
            values = {column: value} | ({"folded": fold(value)} if column == "text" else {})
            rows[_table(edit), column].append({"row": edit.term_id or edit.concept_id, **values})
    session.flush()
    for (table, _), values_of_rows in rows.items():
        session.connection().execute(update(table).filter_by(id=bindparam("row")), values_of_rows)
    changing.carry_out(session, edits)
    projects.forget_what_was_read(session)


def take_back(session: Session, upload: Import, concept_ids: Collection[int]) -> list[Edit]:
    """Put back each value that the import set in these, and nobody has changed since. Returns log entries."""
    undos = undos_of(session, upload.project_id, upload, concept_ids)
    for edit in undos:
        if setting := _setting(edit):
            column, before, after = setting
            row = update(_table(edit)).filter_by(id=edit.term_id or edit.concept_id, **{column: after})
            session.connection().execute(row.values({column: before}))
    return undos


def undos_of(session: Session, project_id: int, upload: Import, concept_ids: Collection[int]) -> list[Edit]:
    """The entries that take back the import's edits to these in one project's log, the newest first."""
    its_own = select(Edit).where(
        Edit.project_id + 0 == project_id, Edit.import_id + 0 == upload.id, Edit.concept_id.in_(concept_ids)
    )
    undos = []
    for edit in session.scalars(its_own.order_by(Edit.id.desc())):
        copied = {
            name: getattr(edit, name)
            for name in ("concept_id", "term_id", "operation", "before", "after", "detail")
        }
        undos.append(Edit(import_id=upload.id, undoes_id=edit.id, **copied))
    return undos


def concepts_affected(session: Session, project: Project, edits: Sequence[Edit]) -> set[int]:
    """The ids of the edited concepts and of those that they translate, where the outcome may change."""
    ids = {edit.concept_id or 0 for edit in edits if edit.operation not in _CHANGE_NO_OUTCOME}
    return ids | applying.sources_of(session, project, ids)


def _table(edit: Edit) -> type[Concept | Term]:
    return Term if edit.term_id else Concept


def _setting(edit: Edit) -> tuple[str, Any, Any] | None:
    """The column, with its values before and after. None if the entry only tells of something."""
    if edit.operation in _SWITCHED:
        column, value = _SWITCHED[edit.operation]
        return column, not value, value
    return (_COPIED[edit.operation], edit.before, edit.after) if edit.operation in _COPIED else None

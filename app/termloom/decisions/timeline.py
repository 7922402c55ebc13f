"""What has happened to a concept, for people to read."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import or_, select, true
from sqlalchemy.orm import Session

from termloom.decisions import log
from termloom.store import (
    Change,
    Concept,
    Decision,
    Edit,
    FileImported,
    FileRole,
    ImportedPair,
    Operation,
    Project,
    Term,
    User,
)
from termloom.store.visibility import WITH_PENDING

# The entry of a relabelling says it all, and a term's origin is no event to a reader.
_DETAILS = Operation.PROMOTED, Operation.DEMOTED, Operation.LISTED


@dataclass(frozen=True)
class Happening:
    change: Change
    undone: bool
    # For an import, the translations that it gave the concept.
    translations: Sequence[str] = ()

    @property
    def file_name(self) -> str | None:
        """Of its import. Another language's seed list is that project's own business."""
        upload = self.change.upload
        if upload is None or (upload.role is FileRole.SEED and upload.project_id != self.change.project_id):
            return None
        return upload.file_name

    def can_be_undone_by(self, user: User) -> bool:
        change = self.change
        return (
            isinstance(change, Decision)
            and change.user_id == user.id
            and not (change.undoes_id or self.undone)
        )


def of(session: Session, project: Project, concept: Concept, reader: User | None = None) -> list[Happening]:
    """Newest first, with the edits of its translations, and without what the reader must not see yet."""
    imported = select(ImportedPair).filter_by(project_id=project.id, concept_id=concept.id)
    pairs = session.scalars(imported.order_by(ImportedPair.id), execution_options=WITH_PENDING).all()
    visible = log.open_to(reader) if reader else true()
    decided = select(Decision.term_id).where(
        Decision.project_id + 0 == project.id, Decision.concept_id == concept.id, visible
    )
    targets = select(Term.concept_id).where(
        Term.id.in_(decided) | Term.id.in_([each.term_id for each in pairs])
    )
    written: list[Concept | Term | ImportedPair] = [concept, *concept.terms, *pairs]
    concerns_it = or_(
        Change.concept_id.in_([concept.id, *session.scalars(targets)]),
        Change.id.in_(
            select(FileImported.id).where(FileImported.import_id.in_({row.import_id for row in written}))
        ),
    )
    entries = select(Change, visible).where(Change.project_id + 0 == project.id, concerns_it)
    rows = session.execute(entries.order_by(Change.revision, Change.id)).all()
    standing = set(log.standing([change for change, _ in rows]))
    answered = {change.revision for change, _ in rows if not change.undoes_id}
    given = defaultdict(list)
    for pair in pairs:
        given[pair.import_id].append(pair.text)
    return [
        Happening(
            change,
            undone=not change.undoes_id and change not in standing,
            translations=given[change.import_id] if isinstance(change, FileImported) else (),
        )
        for change, is_visible in sorted(rows, key=lambda row: _place(row[0]), reverse=True)
        if is_visible and not _is_detail(change, answered)
    ]


def _is_detail(change: Change, answered: Collection[int]) -> bool:
    """An answer that replaces another is one line, and the earlier one is marked as undone."""
    if isinstance(change, Decision):
        return change.undoes_id is not None and change.revision in answered
    return isinstance(change, Edit) and change.operation in _DETAILS


def _place(change: Change) -> tuple[int, bool, int]:
    """Read from the newest down, an import heads the edits that it made."""
    return change.revision, isinstance(change, FileImported), change.id

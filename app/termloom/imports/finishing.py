"""Bring the stored concepts up to date with an import, or with its take-back, a batch at a time.

One commit shows or hides a file's own rows. What follows from that for the concepts that were there before
can take many seconds, and nobody's decision may wait so long. `Import.finished_up_to` says how far it has
got, so that whoever comes next can carry on after a crash.
"""

import io
import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying, log
from termloom.imports import detail_writer, siblings, staging
from termloom.lexicon import edits
from termloom.projects import termbase
from termloom.store import (
    Change,
    Concept,
    Edit,
    Import,
    ImportedPair,
    Operation,
    Project,
    StoredDetail,
    files,
)
from termloom.store.batches import Pace, in_batches
from termloom.store.visibility import WITH_PENDING

CONCEPTS_IN_BATCH = 500

_FIELDS = "term_id", "operation", "before", "after", "detail"


@dataclass(frozen=True)
class Remainder:
    """The stored concepts to bring up to date, each with the fields of the import's edits to it."""

    edits: dict[int, list[list[object]]]

    @classmethod
    def of(cls, changes: Sequence[Edit], concept_ids: Collection[int]) -> "Remainder":
        by_concept: dict[int, list[list[object]]] = defaultdict(list, {id: [] for id in concept_ids})
        for change in changes:
            by_concept[change.concept_id or 0].append([getattr(change, name) for name in _FIELDS])
        return cls(dict(sorted(by_concept.items())))

    def save(self, session: Session, project: Project) -> int | None:
        """Returns the id of a file for `Import.staged_file_id`; None if the first commit does it all."""
        if len(self.edits) <= CONCEPTS_IN_BATCH:
            return None
        return files.save(session, project.id, io.BytesIO(json.dumps(list(self.edits.items())).encode()))


def of_take_back(session: Session, upload: Import) -> Remainder:
    paired = select(ImportedPair.concept_id).join(Concept).where(ImportedPair.import_id == upload.id)
    edited = select(Edit.concept_id).filter_by(import_id=upload.id)
    described = select(StoredDetail.concept_id).join(Concept).where(StoredDetail.import_id == upload.id)
    stays = Concept.import_id.is_distinct_from(upload.id)
    ids = paired.where(stays).union(described.where(stays), edited)
    return Remainder.of([], session.scalars(ids, execution_options=WITH_PENDING).all())


def begin(session: Session, project: Project, upload: Import, remainder: Remainder, entry: Change) -> None:
    """Log the import or its take-back, with the first batch. The caller holds the lock, and commits."""
    _do(session, project, upload, remainder, list(remainder.edits)[:CONCEPTS_IN_BATCH], [entry])


def finish(session: Session, project: Project, upload: Import, remainder: Remainder) -> None:
    """Do the other batches. The caller commits the last."""
    pace, start = Pace(session), upload.finished_up_to
    for batch in in_batches(
        (id for id in remainder.edits if start is not None and id > start), CONCEPTS_IN_BATCH
    ):
        pace.commit()
        projects.lock(session, project)
        # The worker may be carrying on with a take-back that a request has begun.
        if (done := upload.finished_up_to) is not None and (rest := [id for id in batch if id > done]):
            _do(session, project, upload, remainder, rest, [])


def finish_interrupted(session: Session, project: Project) -> None:
    """In the whole termbase."""
    unfinished = select(Import).where(
        Import.project_id.in_(termbase.ids(project)), Import.finished_up_to.is_not(None)
    )
    for upload in session.scalars(unfinished).all():
        finish(session, session.get_one(Project, upload.project_id), upload, _remainder_of(session, upload))
        session.commit()
        staging.unstage(session, upload)


def _remainder_of(session: Session, upload: Import) -> Remainder:
    if upload.taken_back_at or not upload.staged_file_id:
        return of_take_back(session, upload)
    with files.on_disk(session, upload.staged_file_id) as path:
        return Remainder(dict(json.loads(path.read_bytes())))


def _do(
    session: Session,
    project: Project,
    upload: Import,
    remainder: Remainder,
    ids: list[int],
    first: list[Change],
) -> None:
    if upload.taken_back_at:
        changes = edits.take_back(session, upload, ids)
        changes += detail_writer.take_back(session, upload, ids, changes)
        log.append(session, project, [*first, *changes])
    else:
        changes = _possible(
            session, project, upload, [_edit(upload, id, each) for id in ids for each in remainder.edits[id]]
        )
        revision = log.append(session, project, [*first, *changes])
        if first:
            upload.revision = revision
        else:
            _renew_pairs(session, upload, changes, revision)
    # Even with nothing to log, the concepts get a version that nobody has seen.
    project.revision += not (first or changes)
    edits.carry_out(session, [] if upload.taken_back_at else changes)
    applying.apply(session, project, {*ids} | edits.concepts_affected(session, project, changes))
    siblings.follow(session, project, upload, ids, changes, is_first=bool(first))
    is_last = not ids or ids[-1] == next(reversed(remainder.edits))
    upload.finished_up_to = None if is_last else ids[-1]
    if is_last:
        # One language's pairs are evidence for the others.
        for each in project, *siblings.concerned(session, project, upload):
            projects.note_major_change(each)


def _edit(upload: Import, concept_id: int, fields: list[object]) -> Edit:
    values = dict(zip(_FIELDS, fields, strict=True))
    values["operation"] = Operation(str(values["operation"]))
    return Edit(concept_id=concept_id, import_id=upload.id, **values)


def _possible(session: Session, project: Project, upload: Import, changes: list[Edit]) -> list[Edit]:
    """Somebody may meanwhile have added a concept with an id that the import was to give."""
    ids = [each.after for each in changes if each.operation is Operation.IDENTIFIED]
    lexicon_id = project.lexicon_id(upload.role.side_of_ids)
    taken = set(
        session.scalars(
            select(Concept.own_id).filter_by(lexicon_id=lexicon_id).where(Concept.own_id.in_(ids))
        )
    )
    return [each for each in changes if each.operation is not Operation.IDENTIFIED or each.after not in taken]


def _renew_pairs(session: Session, upload: Import, changes: list[Edit], revision: int) -> None:
    """Nothing from before a relabelling counts, but this file speaks of the new label."""
    if relabelled := [each.concept_id for each in changes if each.operation is Operation.RELABELLED]:
        its_own = update(ImportedPair).where(
            ImportedPair.import_id + 0 == upload.id, ImportedPair.concept_id.in_(relabelled)
        )
        session.connection().execute(its_own.filter_by(known_since=None).values(known_since=revision))

"""A concept as programs get it: its line of a JSON Lines export, always with an id."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from termloom.exports import records
from termloom.formats.writers import JSONL, ExportedConcept, jsonl
from termloom.store import Project
from termloom.store.tables.base import Json


def of(session: Session, project: Project, concept_ids: Iterable[int]) -> dict[int, Json]:
    """By the row's id, for those of the concepts that an export holds."""
    found = records.records_of(session, project, concept_ids)
    return {id: of_record(project, record) for id, record in found.items() if JSONL.lists(record)}


def of_record(project: Project, record: ExportedConcept) -> Json:
    return jsonl.as_object(record, project.languages) | {"id": record.id or record.key}

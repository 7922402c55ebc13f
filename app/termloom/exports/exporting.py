"""Stream a project's dictionary or its decision log in any format, and say what that leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.errors import InvalidInput
from termloom.exports.records import BATCH, all_records
from termloom.formats import writers
from termloom.formats.writers import (
    Dictionary,
    DictionaryFormat,
    Format,
    LogFormat,
    Omission,
    Omissions,
)
from termloom.formats.writers.table import flag_cell
from termloom.store import Concept, Decision, Project, User
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX

LOG_HEADER = (
    "id",
    "created_at",
    "user",
    "verdict",
    "concept_id",
    "source",
    "target",
    "model_id",
    "rank",
    "undoes",
    "blind",
    "proposed",
    "ruling",
    "bulk_id",
    "wording",
    "typed_characters",
)


@dataclass(frozen=True)
class Export:
    file_name: str
    media_type: str
    content: Iterator[bytes]
    # Complete once the content has been read.
    omissions: Omissions


def format_named(name: str) -> DictionaryFormat | LogFormat:
    if name not in writers.FORMATS:
        raise InvalidInput(f"There is no such export format. Choose from: {', '.join(writers.FORMATS)}.")
    return writers.FORMATS[name]


def export(session: Session, project: Project, format_name: str = "tsv") -> Export:
    chosen, omissions = format_named(format_name), Omissions()
    if isinstance(chosen, LogFormat):
        content = chosen.write(LOG_HEADER, _log(session, project))
    else:
        records = all_records(session, project, chosen.lists_open_terms)
        content = chosen.file(Dictionary(project.slug, project.name, project.languages, records), omissions)
    return Export(project.slug + chosen.suffix, chosen.media_type, content, omissions)


def omissions(session: Session, project: Project, formats: Sequence[Format]) -> dict[str, list[Omission]]:
    """By the format's name, what an export would leave out now. One pass serves them all."""
    counts = {each.name: Omissions() for each in formats}
    if lossy := [each for each in formats if isinstance(each, DictionaryFormat)]:
        for record in all_records(session, project, any(each.lists_open_terms for each in lossy)):
            for each in lossy:
                each.fitted(record, counts[each.name])
    return {name: list(counted) for name, counted in counts.items()}


def _log(session: Session, project: Project) -> Iterator[list[str]]:
    """Every decision, the undone ones too, with the texts as the person saw them."""
    rows = session.execute(
        select(Decision, User.name, Concept.own_id)
        .join(Decision.user)
        .join(Decision.concept)
        .where(Decision.project_id == project.id)
        .order_by(Decision.revision, Decision.id)
        .execution_options(yield_per=BATCH)
    )
    for decision, user, own_id in rows:
        cells = (
            decision.id,
            f"{decision.created_at:%Y-%m-%dT%H:%M:%SZ}",
            user,
            decision.verdict,
            own_id or f"{GENERATED_ID_PREFIX}{decision.concept_id}",
            decision.source_text,
            decision.target_text,
            decision.model_id,
            decision.rank,
            decision.undoes_id,
            *map(flag_cell, (decision.blind, decision.proposed, decision.ruling)),
            decision.bulk_id,
            decision.wording,
            decision.typed_characters,
        )
        yield ["" if cell is None else str(cell) for cell in cells]

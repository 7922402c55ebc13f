"""Find a project's approved and forbidden terms in a text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.exports import records
from termloom.formats.writers import ExportedConcept
from termloom.publishing import backlog
from termloom.store import Project, Side
from termloom.store.batches import Pace, in_batches
from termloom.store.tables.publishing import Copy, IndexedSpelling
from termloom_models.corpora.inflected import InflectedText, Phrase

MAX_CHARACTERS = 100_000
_CONCEPTS_AT_ONCE = 500

Standing = Literal["preferred", "admitted", "forbidden"]

_WITH_KEYS = select(IndexedSpelling.concept_id, IndexedSpelling.text, IndexedSpelling.status).where(
    IndexedSpelling.key.in_(bindparam("keys")),
    IndexedSpelling.project_id + 0 == bindparam("project"),
    IndexedSpelling.side == bindparam("which_side"),
)
_REMOVE = delete(IndexedSpelling).where(
    IndexedSpelling.concept_id.in_(bindparam("concepts")),
    IndexedSpelling.project_id + 0 == bindparam("project"),
)


@dataclass(frozen=True)
class SpottedTerm:
    start: int
    end: int
    # As the dictionary spells it.
    term: str
    status: Standing
    concept: ExportedConcept


def spot(session: Session, project: Project, side: Side, text: str) -> list[SpottedTerm]:
    """In the order of the text, the longer first. A term inside a longer one is found too."""
    _update(session, project)
    read = InflectedText(text, project.language(side))
    places: dict[tuple[int, int, int], list[tuple[bool, bool, str, Standing]]] = defaultdict(list)
    for keys in in_batches(read.keys()):
        which = {"project": project.id, "which_side": side, "keys": keys}
        for concept_id, term, status in session.execute(_WITH_KEYS, which):
            for start, end in read.spans_of(Phrase(term, read.language)):
                is_inexact = text[start:end].casefold() != term.casefold()
                places[start, -end, concept_id].append(
                    (is_inexact, status == "forbidden", term, cast(Standing, status))
                )
    concepts = records.records_of(session, project, {concept_id for *_, concept_id in places})
    # Two terms of a concept may be forms of one word, and the one that is spelt like the text is meant.
    return [
        SpottedTerm(start, -negated_end, *min(terms)[2:], concepts[concept_id])
        for (start, negated_end, concept_id), terms in sorted(places.items())
        if concept_id in concepts
    ]


def _update(session: Session, project: Project) -> None:
    backlog.extend(session, project, Copy.SPOTTING)
    pace = Pace(session)
    while concept_ids := backlog.first(session, project, Copy.SPOTTING, _CONCEPTS_AT_ONCE):
        _index(session, project, concept_ids)
        pace.commit()
    session.commit()


def _index(session: Session, project: Project, concept_ids: Sequence[int]) -> None:
    projects.lock(session, project)
    rows = [
        {
            "project_id": project.id,
            "concept_id": concept_id,
            "side": side,
            "key": Phrase(text, project.language(side)).key,
            "text": text,
            "status": status,
        }
        for concept_id, record in records.records_of(session, project, concept_ids).items()
        for side, text, status in _terms_of(record)
    ]
    session.connection().execute(_REMOVE, {"project": project.id, "concepts": concept_ids})
    if rows:
        session.connection().execute(insert(IndexedSpelling), rows)
    backlog.strike(session, project, Copy.SPOTTING, concept_ids)


def _terms_of(record: ExportedConcept) -> Iterator[tuple[Side, str, Standing]]:
    sides = (
        (Side.SOURCE, record.sources, record.forbidden_sources),
        (Side.TARGET, record.targets, record.forbidden_targets),
    )
    for side, approved, forbidden in sides:
        for place, text in enumerate(approved if record.translations else ()):
            yield side, text, "admitted" if place else "preferred"
        for term in forbidden:
            yield side, term.text, "forbidden"

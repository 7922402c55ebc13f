"""Stream a project's dictionary or its decision log in any format, and say what that leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session, aliased

from termloom.errors import InvalidInput
from termloom.formats import writers
from termloom.formats.writers import (
    Dictionary,
    DictionaryFormat,
    ExportedConcept,
    ExportedTarget,
    Format,
    LogFormat,
    Omission,
    Omissions,
)
from termloom.formats.writers.table import flag_cell
from termloom.store import Concept, Decision, Pair, Project, State, Status, Term, User
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX

BATCH = 1000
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

_SETTLED = State.TRANSLATED, State.UNTRANSLATED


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
        records = _records(session, project, chosen.lists_open_terms)
        content = chosen.file(Dictionary(project.slug, project.name, project.languages, records), omissions)
    return Export(project.slug + chosen.suffix, chosen.media_type, content, omissions)


def omissions(session: Session, project: Project, formats: Sequence[Format]) -> dict[str, list[Omission]]:
    """By the format's name, what an export would leave out now. One pass serves them all."""
    counts = {each.name: Omissions() for each in formats}
    if lossy := [each for each in formats if isinstance(each, DictionaryFormat)]:
        for record in _records(session, project, any(each.lists_open_terms for each in lossy)):
            for each in lossy:
                each.fitted(record, counts[each.name])
    return {name: list(counted) for name, counted in counts.items()}


def _records(session: Session, project: Project, with_open_terms: bool) -> Iterator[ExportedConcept]:
    label, target, target_concept = aliased(Term), aliased(Term), aliased(Concept)
    query = (
        select(Concept.id, Concept.own_id, label.text, Concept.definition, Status.state)
        .add_columns(_spelt_like_an_earlier_one(label))
        .add_columns(target.text, target_concept.definition, Pair.relation, Pair.bulk)
        .join(Status, (Status.concept_id == Concept.id) & (Status.project_id == project.id))
        .join(label, (label.concept_id == Concept.id) & label.preferred)
        .outerjoin(
            Pair, (Pair.concept_id == Concept.id) & (Pair.project_id == Status.project_id) & Pair.in_force()
        )
        .outerjoin(target, target.id == Pair.term_id)
        .outerjoin(target_concept, target_concept.id == target.concept_id)
        .where(~Concept.retired)
        .order_by(Concept.id, Pair.place)
        .execution_options(yield_per=BATCH)
    )
    if not with_open_terms:
        query = query.where(Status.state.in_([*_SETTLED, State.NEAR_MATCH]))
    concepts = (list(rows) for _, rows in groupby(session.execute(query), itemgetter(0)))
    while batch := list(islice(concepts, BATCH)):
        synonyms = _synonyms(session, [rows[0][0] for rows in batch])
        for rows in batch:
            row_id, own_id, source, definition, state, repeats_source, *_ = rows[0]
            kept = state is State.UNTRANSLATED
            targets = [
                ExportedTarget(text, its_definition, relation, in_bulk)
                for *_, text, its_definition, relation, in_bulk in rows
                if text
            ]
            yield ExportedConcept(
                key=f"{GENERATED_ID_PREFIX}{row_id}",
                id=own_id,
                source=source,
                synonyms=synonyms[row_id],
                definition=definition,
                translations=[ExportedTarget(source)] if kept else [t for t in targets if not t.relation],
                kept=kept,
                repeats_source=repeats_source,
                near_matches=[t for t in targets if t.relation],
            )


def _spelt_like_an_earlier_one(label: type[Term]) -> ColumnElement[bool]:
    """Asked of the database, since a writer would have to remember every term."""
    other, its_status = aliased(Term), aliased(Status)
    is_exported = (
        exists()
        .where(
            its_status.concept_id == other.concept_id,
            its_status.project_id == Status.project_id,
            its_status.state.in_(_SETTLED),
            ~its_status.retired,
        )
        .correlate_except(its_status)
    )
    return exists().where(
        other.lexicon_id == label.lexicon_id,
        other.folded == label.folded,
        other.text == label.text,
        other.preferred,
        other.concept_id < label.concept_id,
        is_exported,
    )


def _synonyms(session: Session, concept_ids: Sequence[int]) -> dict[int, list[str]]:
    terms = select(Term.concept_id, Term.text).where(Term.concept_id.in_(concept_ids))
    synonyms = defaultdict(list)
    for concept_id, text in session.execute(terms.where(~Term.preferred, ~Term.retired).order_by(Term.id)):
        synonyms[concept_id].append(text)
    return synonyms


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

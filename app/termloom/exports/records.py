"""Gather all that an export shows of a source concept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session, aliased

from termloom.formats.writers import ExportedConcept, ExportedTarget
from termloom.store import Concept, Pair, Project, State, Status, Term
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX

BATCH = 1000

_SETTLED = State.TRANSLATED, State.UNTRANSLATED


def all_records(session: Session, project: Project, with_open_terms: bool) -> Iterator[ExportedConcept]:
    """In the order in which the concepts were added."""
    wanted = [] if with_open_terms else [Status.state.in_([*_SETTLED, State.NEAR_MATCH])]
    return (record for _, record in _records(session, project, *wanted))


def records_of(session: Session, project: Project, concept_ids: Iterable[int]) -> dict[int, ExportedConcept]:
    """By the source concept's row id. Open concepts are among them, and retired ones are not."""
    found: dict[int, ExportedConcept] = {}
    remaining = iter(concept_ids)
    while batch := list(islice(remaining, BATCH)):
        found.update(_records(session, project, Concept.id.in_(batch)))
    return found


def _records(
    session: Session, project: Project, *wanted: ColumnElement[bool]
) -> Iterator[tuple[int, ExportedConcept]]:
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
        .where(~Concept.retired, *wanted)
        .order_by(Concept.id, Pair.place)
        .execution_options(yield_per=BATCH)
    )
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
            yield (
                row_id,
                ExportedConcept(
                    key=f"{GENERATED_ID_PREFIX}{row_id}",
                    id=own_id,
                    source=source,
                    synonyms=synonyms[row_id],
                    definition=definition,
                    translations=[ExportedTarget(source)] if kept else [t for t in targets if not t.relation],
                    kept=kept,
                    repeats_source=repeats_source,
                    near_matches=[t for t in targets if t.relation],
                ),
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

"""Gather all that an export shows of a source concept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session, aliased

from termloom.details import hierarchy, reading
from termloom.details.values import Details
from termloom.formats.writers import ExportedConcept, ExportedTarget
from termloom.store import About, Concept, DetailKind, Pair, Project, State, Status, StoredDetail, Term
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX

BATCH = 1000

_SETTLED = State.TRANSLATED, State.UNTRANSLATED


def all_records(session: Session, project: Project, with_open_terms: bool) -> Iterator[ExportedConcept]:
    """In the order in which the concepts were added. A forbidden translation brings an open one in."""
    wanted = [] if with_open_terms else [_has_target_side(project)]
    return (record for _, record in _records(session, project, *wanted))


def count_open_with_details(session: Session, project: Project) -> int:
    """Of the concepts that `all_records` gives only on request."""
    concepts = select(func.count(Concept.id)).join(Status, Status.concept_id == Concept.id)
    concepts = concepts.where(Status.project_id == project.id, ~Concept.retired)
    return session.scalar(concepts.where(_has_detail(project), ~_has_target_side(project))) or 0


def _has_target_side(project: Project) -> ColumnElement[bool]:
    is_ban = (StoredDetail.kind == DetailKind.FORBIDDEN) & (StoredDetail.about == About.TARGET)
    return Status.state.in_([*_SETTLED, State.NEAR_MATCH]) | _has_detail(project, is_ban)


def _has_detail(project: Project, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(StoredDetail.concept_id == Concept.id, reading.in_force(project.id), *conditions)


def in_all_languages(
    session: Session, project: Project, others: Sequence[Project]
) -> Iterator[ExportedConcept]:
    """Every concept of the project, with what its siblings have for it."""
    records = _records(session, project)
    while batch := dict(islice(records, BATCH)):
        theirs = [records_of(session, each, batch) for each in others]
        for row_id, record in batch.items():
            yield replace(record, others=[_target_side(record, each.get(row_id)) for each in theirs])


def _target_side(record: ExportedConcept, theirs: ExportedConcept | None) -> ExportedConcept:
    bare = ExportedConcept(record.key, None, record.source)
    if theirs is None:
        return bare
    return replace(
        bare,
        translations=theirs.translations,
        kept=theirs.kept and not theirs.do_not_translate,
        near_matches=theirs.near_matches,
        target_fields=theirs.target_fields,
        forbidden_targets=theirs.forbidden_targets,
    )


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
        ids = [rows[0][0] for rows in batch]
        synonyms, details = _synonyms(session, ids), reading.with_translations(session, project, ids)
        names = {name for each in details.values() for name in each.parents}
        parents = hierarchy.exported_names(session, project.source_lexicon_id, names)
        for rows in batch:
            row_id, own_id, source, definition, state, repeats_source, *_ = rows[0]
            kept = state is State.UNTRANSLATED
            targets = [
                ExportedTarget(text, its_definition, relation, in_bulk)
                for *_, text, its_definition, relation, in_bulk in rows
                if text
            ]
            record = ExportedConcept(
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
            yield row_id, _described(record, details[row_id], parents) if row_id in details else record


def _described(record: ExportedConcept, details: Details, parents: dict[str, str]) -> ExportedConcept:
    def forbidden(about: About, in_use: list[str]) -> list[ExportedTarget]:
        texts = details.forbidden(about, in_use)
        return [ExportedTarget(text, fields=details.fields(about, text)) for text in texts]

    return replace(
        record,
        fields=details.fields(),
        source_fields=details.fields(About.SOURCE),
        target_fields=details.fields(About.TARGET),
        source_term_fields={text: details.fields(About.SOURCE, text) for text in record.sources},
        translations=[replace(t, fields=details.fields(About.TARGET, t.text)) for t in record.translations],
        forbidden_sources=forbidden(About.SOURCE, record.sources),
        forbidden_targets=forbidden(About.TARGET, record.targets),
        do_not_translate=details.do_not_translate,
        parents=list(dict.fromkeys(parents[name] for name in details.parents)),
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

"""Stream a project's dictionary or its decision log in any format, and say what that leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.errors import InvalidInput
from termloom.exports.records import BATCH, all_records, in_all_languages
from termloom.formats import writers
from termloom.formats.writers import (
    Dictionary,
    DictionaryFormat,
    ExportedConcept,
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


@dataclass(frozen=True)
class Scope:
    """What an export holds beyond the project's approved pairs."""

    siblings: tuple[Project, ...] = ()
    with_open_terms: bool = False


APPROVED = Scope()


def format_named(name: str) -> DictionaryFormat | LogFormat:
    if name not in writers.FORMATS:
        raise InvalidInput(f"There is no such export format. Choose from: {', '.join(writers.FORMATS)}.")
    return writers.FORMATS[name]


def export(session: Session, project: Project, format_name: str = "tsv", scope: Scope = APPROVED) -> Export:
    chosen, omissions = format_named(format_name), Omissions()
    _require_room(chosen, scope)
    if isinstance(chosen, LogFormat):
        content = chosen.write(LOG_HEADER, _log(session, project))
    else:
        dictionary = Dictionary(
            project.slug,
            project.name,
            project.languages,
            _records(session, project, [chosen], scope),
            tuple(each.target_language for each in scope.siblings),
            scope.with_open_terms,
        )
        content = chosen.file(dictionary, omissions)
    return Export(project.slug + chosen.suffix, chosen.media_type, content, omissions)


def omissions(
    session: Session, project: Project, formats: Sequence[Format], scope: Scope = APPROVED
) -> dict[str, list[Omission]]:
    """By the format's name, what an export would leave out now. One pass serves them all."""
    counts = {each.name: Omissions() for each in formats}
    for each in formats:
        _require_room(each, scope)
    if lossy := [each for each in formats if isinstance(each, DictionaryFormat)]:
        for record in _records(session, project, lossy, scope):
            for each in lossy:
                each.fitted(record, counts[each.name], scope.with_open_terms)
    return {name: list(counted) for name, counted in counts.items()}


def formats_for(scope: Scope) -> list[DictionaryFormat]:
    return [
        each
        for each in writers.DICTIONARY_FORMATS
        if (each.fit_among_languages or not scope.siblings)
        and (each.open_terms != "never" or not scope.with_open_terms)
    ]


def _require_room(chosen: Format, scope: Scope) -> None:
    if scope != APPROVED and chosen not in (fitting := formats_for(scope)):
        lack = "several target languages" if scope.siblings else "open terms"
        names = ", ".join(each.name for each in fitting)
        raise InvalidInput(f"The format “{chosen.name}” has no place for {lack}. Choose from: {names}.")


def _records(
    session: Session, project: Project, formats: Sequence[DictionaryFormat], scope: Scope
) -> Iterator[ExportedConcept]:
    if scope.siblings:
        return in_all_languages(session, project, scope.siblings)
    lists_all = scope.with_open_terms or any(each.open_terms == "always" for each in formats)
    return all_records(session, project, lists_all)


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

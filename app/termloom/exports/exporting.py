"""Stream a project's dictionary or its decision log in any format, and say what that leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from termloom.errors import InvalidInput
from termloom.exports import decision_log
from termloom.exports.records import all_records, count_open_with_details, in_all_languages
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
from termloom.store import Project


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
    _require_place_for(chosen, scope)
    if isinstance(chosen, LogFormat):
        content = chosen.write(decision_log.HEADER, decision_log.rows(session, project))
    else:
        dictionary = Dictionary(
            project.slug,
            project.name,
            project.languages,
            _records(session, project, {chosen: omissions}, scope),
            tuple(each.target_language for each in scope.siblings),
            scope.with_open_terms,
        )
        content = chosen.file(dictionary, omissions)
    return Export(project.slug + chosen.suffix, chosen.media_type, content, omissions)


def omissions(
    session: Session, project: Project, formats: Sequence[Format], scope: Scope = APPROVED
) -> dict[str, list[Omission]]:
    """By the format's name, what an export would leave out now. Formats that list the same share a pass."""
    counts = {each.name: Omissions() for each in formats}
    for each in formats:
        _require_place_for(each, scope)
    by_listing: dict[bool, dict[DictionaryFormat, Omissions]] = defaultdict(dict)
    for each in formats:
        if isinstance(each, DictionaryFormat):
            by_listing[each.lists_all(scope.with_open_terms)][each] = counts[each.name]
    for alike in by_listing.values():
        for record in _records(session, project, alike, scope):
            for each, counted in alike.items():
                each.fitted(record, counted, scope.with_open_terms)
    return {name: list(counted) for name, counted in counts.items()}


def formats_for(scope: Scope) -> list[DictionaryFormat]:
    return [
        each
        for each in writers.DICTIONARY_FORMATS
        if (each.fit_among_languages or not scope.siblings)
        and (each.open_terms != "never" or not scope.with_open_terms)
    ]


def _require_place_for(chosen: Format, scope: Scope) -> None:
    if scope != APPROVED and chosen not in (fitting := formats_for(scope)):
        lack = "several target languages" if scope.siblings else "open terms"
        names = ", ".join(each.name for each in fitting)
        raise InvalidInput(f"The format “{chosen.name}” has no place for {lack}. Choose from: {names}.")


def _records(
    session: Session, project: Project, formats: Mapping[DictionaryFormat, Omissions], scope: Scope
) -> Iterator[ExportedConcept]:
    """The open concepts that none of the formats would list are counted for each, and not read."""
    if scope.siblings:
        return in_all_languages(session, project, scope.siblings)
    lists_all = any(each.lists_all(scope.with_open_terms) for each in formats)
    unread = 0 if lists_all else count_open_with_details(session, project)
    for each, counted in formats.items():
        each.omit_open_terms(unread, counted)
    return all_records(session, project, lists_all)

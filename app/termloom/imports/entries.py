"""A file's entries on their way into a project."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sqlalchemy.orm import Session

from termloom.formats import Entry
from termloom.lexicon import lookup
from termloom.store import Project, Side

BATCH = 1000
# Synonyms count too, since a batch holds the project's lock and a statement may name each of its terms.
TERMS_IN_BATCH = 2000
MAX_HELD_BACK = 50_000


def prepared(session: Session, project: Project, entries: Iterable[Entry]) -> Iterator[Entry]:
    return _preferred_first(_corrected(session, project, entries), project.languages)


def as_drafts(entry: Entry, language: str) -> Entry:
    return replace(
        entry, terms=[replace(t, draft=True) if t.language == language else t for t in entry.terms]
    )


def without_ids(entries: Iterable[Entry], terms_by_id: Mapping[str, str]) -> Iterator[Entry]:
    """The parents are then named by their terms, since their ids would mean other concepts."""
    for entry in entries:
        yield replace(entry, id=None, parents=tuple(terms_by_id.get(name, name) for name in entry.parents))


def _preferred_first(entries: Iterable[Entry], languages: tuple[str, str]) -> Iterator[Entry]:
    """A table may give each term of a concept a row, in any order. The first to arrive names the concept."""

    def statuses(entry: Entry) -> set[str]:
        return {terms[0].status for language in languages if (terms := entry.terms_in(language))}

    def deprecated_last(held: list[Entry]) -> list[Entry]:
        return sorted(held, key=lambda entry: "deprecated" in statuses(entry))

    held: list[Entry] = []
    for entry in entries:
        has_others = any(term.status != "preferred" for term in entry.terms)
        if entry.id and has_others and statuses(entry) - {"preferred"}:
            held.append(entry)
        else:
            yield entry
        if len(held) >= MAX_HELD_BACK:
            yield from deprecated_last(held)
            held.clear()
    yield from deprecated_last(held)


def _corrected(session: Session, project: Project, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Apply the corrections that people have made, so that an old file does not bring its typos back."""
    corrections = {
        (project.language(side), former): (term.text, term.concept.own_id)
        for side in Side
        for former, term in lookup.corrections(session, project, side).items()
    }
    for entry in entries:
        for place, term in enumerate(entry.terms if corrections else ()):
            text, own_id = corrections.get((term.language, term.text), (None, None))
            if text and (own_id is None or entry.id in (None, own_id)):
                entry.terms[place] = replace(term, text=text)
        yield entry


def batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    terms = 0
    for entry in entries:
        batch.append(entry)
        terms += len(entry.terms)
        if len(batch) == BATCH or terms >= TERMS_IN_BATCH:
            yield batch
            batch, terms = [], 0
    if batch:
        yield batch

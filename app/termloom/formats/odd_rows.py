"""Collect the entries of a file that a person should look at before it is imported."""

from collections.abc import Iterable, Iterator

from termloom.formats.records import Entry, OddKind, OddRow, OddRows
from termloom.formats.text import excerpt, shortened

MAX_LISTED = 20

TITLES: dict[OddKind, str] = {
    "skipped": "Skipped",
    "placeholder": "Placeholders, left to translate",
    "merged": "Rows joined into one concept",
    "forbidden": "Forbidden or obsolete terms",
    "draft": "Drafts",
    "adjusted": "Read with a change",
}


def odd_rows(entries: Iterable[Entry]) -> list[OddRows]:
    found: dict[OddKind, list[OddRow]] = {kind: [] for kind in TITLES}
    counts = dict.fromkeys(TITLES, 0)
    labels: dict[str, str] = {}
    for entry in entries:
        for kind, note in _remarks(entry, labels):
            counts[kind] += 1
            if counts[kind] <= MAX_LISTED:
                text = " · ".join(term.text for term in entry.terms[:6]) or entry.id or ""
                found[kind].append(OddRow(entry.location, shortened(text), note))
    return [OddRows(kind, TITLES[kind], counts[kind], rows) for kind, rows in found.items() if rows]


def _remarks(entry: Entry, labels: dict[str, str]) -> Iterator[tuple[OddKind, str]]:
    """`labels` holds the first term of each id so far."""
    yield from entry.remarks
    for term in entry.terms:
        if term.status == "deprecated":
            yield "forbidden", f"{excerpt(term.text)} is not to be used"
        elif term.draft:
            yield "draft", f"{excerpt(term.text)} is only offered"
    if entry.id and entry.terms:
        label = labels.setdefault(entry.id, entry.terms[0].text)
        if all(term.text != label for term in entry.terms):
            yield "merged", f"it has the id {excerpt(entry.id)}, as {excerpt(label)} does"

"""Keep entries apart where a shared id cannot mean that they are one concept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from termloom.formats.records import Entry
from termloom.formats.text import excerpt


def kept_apart(
    entries: Iterable[Entry], applies: Callable[[Entry], bool] = bool, advice: str = ""
) -> Iterator[Entry]:
    """Of entries with one id and different terms, only the first keeps the id."""
    labels: dict[str, str] = {}
    for entry in entries:
        if entry.id and entry.terms and applies(entry):
            label = labels.setdefault(entry.id, entry.terms[0].text)
            if label != entry.terms[0].text:
                note = f"its id {excerpt(entry.id)} is left out: {excerpt(label)} has it{advice}"
                entry = replace(entry, id=None, remarks=(*entry.remarks, ("adjusted", note)))
        yield entry

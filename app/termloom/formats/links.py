"""Point each parent and cross reference at an id, whatever the file calls the entry that it means."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from termloom.formats.fields import CROSS_REFERENCE, Field, link_parts, link_text
from termloom.formats.omissions import Omissions
from termloom.formats.records import GENERATED_ID, Entry


def references(entry: Entry) -> Iterator[str]:
    yield from entry.parents
    yield from (link_parts(text)[1] for name, text in entry.fields if name == CROSS_REFERENCE)


def linked(entries: Iterable[Entry], wanted: set[str], left_out: Omissions) -> Iterator[Entry]:
    """Goes through the entries twice. `wanted` holds all their references."""
    ids = _ids(entries, wanted)
    for entry in entries:
        parents = [
            ids.get(each, each) for each in entry.parents if each in ids or not GENERATED_ID.fullmatch(each)
        ]
        left_out.add(
            "Links to parents",
            len(entry.parents) - len(parents),
            "the parent has no id, and is not in the file",
        )
        fields = tuple(_pointed(field, ids) for field in entry.fields)
        yield replace(entry, parents=tuple(dict.fromkeys(parents)), fields=fields)


def _ids(entries: Iterable[Entry], wanted: set[str]) -> dict[str, str]:
    """A reference is an id if it can be, else a key, and else a term that only one concept has."""
    by_id: dict[str, str] = {}
    by_key: dict[str, str] = {}
    by_term: dict[str, set[str]] = {}
    for entry in entries:
        if entry.id in wanted:
            by_id[entry.id] = entry.id
        if entry.key in wanted and _name(entry):
            by_key.setdefault(entry.key, _name(entry))
        for term in entry.terms:
            if term.text in wanted and term.status == "preferred":
                by_term.setdefault(term.text, set()).add(_name(entry))
    return {term: ids.pop() for term, ids in by_term.items() if len(ids) == 1} | by_key | by_id


def _name(entry: Entry) -> str:
    """The cleaner has put the terms of the first language that is read first."""
    return entry.id or (entry.terms_in(entry.terms[0].language)[0].text if entry.terms else "")


def _pointed(field: Field, ids: dict[str, str]) -> Field:
    if field.name != CROSS_REFERENCE:
        return field
    label, address = link_parts(field.text)
    own_id = ids.get(address, address)
    if GENERATED_ID.fullmatch(own_id):
        return Field(field.name, label)
    return Field(field.name, link_text("" if label == address else label, own_id))

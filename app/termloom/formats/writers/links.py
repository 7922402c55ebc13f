"""Find the record that a parent or a cross reference names, in a file that has to point at it."""

from collections import Counter
from collections.abc import Callable, Iterable

from termloom.formats.fields import CROSS_REFERENCE, link_parts
from termloom.formats.writers.records import ExportedConcept


def addresses(
    records: Iterable[ExportedConcept], address_of: Callable[[ExportedConcept], str]
) -> dict[str, str]:
    """By each name that means one of the records: its id, or else its term. Goes through them twice."""
    wanted: set[str] = set()
    for record in records:
        wanted.update(record.parents)
        wanted.update(link_parts(text)[1] for name, text in record.fields if name == CROSS_REFERENCE)
    by_id: dict[str, str] = {}
    by_term: dict[str, str] = {}
    namesakes: Counter[str] = Counter()
    for record in records if wanted else ():
        if record.id in wanted:
            by_id[record.id] = address_of(record)
        if record.source in wanted:
            by_term[record.source] = address_of(record)
            namesakes[record.source] += 1
    return {term: address for term, address in by_term.items() if namesakes[term] == 1} | by_id

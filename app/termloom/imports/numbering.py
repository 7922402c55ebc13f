"""Tell a file's ids from numbers of its own, which say nothing about the stored concepts."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.formats import Entry
from termloom.store import Concept, Project, Side, Term
from termloom_models.text import fold

_ENTRIES_COMPARED = 2000


class IdEvidence(NamedTuple):
    """How the first entries' ids and terms compare with the stored ones."""

    agreeing: int
    # Their id is that of a concept with other terms.
    clashing: int
    # Their term is that of a concept with another id.
    elsewhere: int
    are_numbers: bool
    count_from_one: bool

    @property
    def ids_are_its_own(self) -> bool:
        if not self.are_numbers or self.agreeing >= max(self.clashing, self.elsewhere):
            return False
        if self.count_from_one:
            return self.elsewhere > 0 or self.clashing > 1
        return 0 < self.clashing <= 2 * self.elsewhere


def evidence(session: Session, project: Project, side: Side, entries: Iterable[Entry]) -> IdEvidence:
    language, lexicon_id = project.language(side), project.lexicon_id(side)
    labels: dict[str, str] = {}
    for entry in islice(entries, _ENTRIES_COMPARED):
        if entry.id and (terms := entry.terms_in(language)):
            labels.setdefault(entry.id, terms[0].text)
    stored = select(Concept.own_id, Term.text).join(Concept.terms)
    by_id = stored.where(Concept.lexicon_id == lexicon_id, Concept.own_id.in_(labels))
    by_text = stored.where(Term.lexicon_id == lexicon_id, Term.folded.in_(map(fold, labels.values())))
    known = {(own_id, text) for own_id, text in session.execute(by_id)}
    taken_ids = {own_id for own_id, _ in known}
    identified = {text for own_id, text in session.execute(by_text.where(Term.preferred)) if own_id}
    others = {own_id: label for own_id, label in labels.items() if (own_id, label) not in known}
    numbers = [int(digits) for own_id in labels if (digits := own_id.rstrip(".)")).isdecimal()]
    are_numbers = len(numbers) == len(labels) > 0
    return IdEvidence(
        agreeing=len(labels) - len(others),
        clashing=len(others.keys() & taken_ids),
        elsewhere=sum(label in identified for label in others.values()),
        are_numbers=are_numbers,
        count_from_one=are_numbers and min(numbers) <= 1 and max(numbers) <= 2 * len(numbers),
    )

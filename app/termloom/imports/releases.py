"""Compare a file with the stored lexicon by id, to learn what it would change as a new release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, Select, exists, select
from sqlalchemy.orm import Session

from termloom.formats import Entry
from termloom.imports.entries import batches
from termloom.imports.report import Relabelling, Release
from termloom.store import Concept, Edit, FileRole, Operation, Project, Side, Term
from termloom.store.batches import in_batches
from termloom.store.visibility import WITH_PENDING

EXAMPLES = 10

# "HP:" of "HP:0001945". A project may hold several vocabularies, and a release speaks only for its own.
_VOCABULARY = re.compile(r".*[:/#]|")

# A row of `_stored_terms`: a term, with its concept's columns.
StoredTerm = Row[*tuple[Any, ...]]


@dataclass
class ReleaseComparison:
    new_ids: set[str | None] = field(default_factory=set)
    # Row ids of the stored concepts that the file names.
    listed: set[int] = field(default_factory=set)
    missing: int = 0
    removed: list[str] = field(default_factory=list)
    relabelled: dict[int, Relabelling] = field(default_factory=dict)
    changes: list[Edit] = field(default_factory=list)

    def is_likely_for(self, role: FileRole) -> bool:
        """A seed list often covers part of a lexicon, and row numbers are alike in unrelated files."""
        covers = len(self.listed) >= self.missing and len(self.listed) >= 2 * len(self.relabelled)
        return covers and role is not FileRole.SEED

    @property
    def summary(self) -> Release:
        return Release(
            new=len(self.new_ids),
            changed=len(self.relabelled),
            removed=len(self.removed),
            changed_examples=list(self.relabelled.values())[:EXAMPLES],
            removed_examples=self.removed[:EXAMPLES],
        )


def side_of(role: FileRole) -> Side:
    """The side that a file's ids name."""
    return Side.SOURCE if role is FileRole.SEED else role.side


def compare(
    session: Session, project: Project, side: Side, entries: Iterable[Entry]
) -> ReleaseComparison | None:
    """None if the file and the lexicon have no id in common."""
    stored = _stored_terms(project, side)
    if session.execute(stored.limit(1)).first() is None:
        return None
    comparer = _Comparer(project.language(side))
    for batch in batches(entry for entry in entries if entry.id and entry.terms_in(comparer.language)):
        by_id = defaultdict(list)
        for row in session.execute(stored.where(Concept.own_id.in_({entry.id for entry in batch}))):
            by_id[row.own_id].append(row)
        for entry in batch:
            comparer.add(entry, by_id[entry.id])
    if not comparer.comparison.listed or not comparer.has_labels:
        return None
    for row in session.execute(stored.execution_options(yield_per=1000)):
        comparer.check_listed(row)
    return comparer.comparison


def label_changes(session: Session, comparison: ReleaseComparison) -> Iterator[Edit]:
    """Make each new label the preferred term. For the last commit, when the new terms are there."""
    for concept_id, relabelling in comparison.relabelled.items():
        yield Edit(
            concept_id=concept_id,
            operation=Operation.RELABELLED,
            before=relabelling.before,
            after=relabelling.after,
        )
    for ids in in_batches(comparison.relabelled):
        terms = select(Term.concept_id, Term.id, Term.text, Term.preferred).where(Term.concept_id.in_(ids))
        for concept_id, term_id, text, preferred in session.execute(
            terms, execution_options=WITH_PENDING
        ).all():
            if preferred != (text == comparison.relabelled[concept_id].after):
                operation = Operation.DEMOTED if preferred else Operation.PROMOTED
                yield Edit(concept_id=concept_id, term_id=term_id, operation=operation, after=text)


class _Comparer:
    def __init__(self, language: str) -> None:
        self.language = language
        self.comparison = ReleaseComparison()
        # A file of synonyms alone is no release, and one of labels alone says nothing about synonyms.
        self.has_labels = self.has_synonyms = False
        self._vocabularies: set[str] = set()
        self._listed_terms: set[int] = set()

    def add(self, entry: Entry, stored: Sequence[StoredTerm]) -> None:
        terms = entry.terms_in(self.language)
        self._vocabularies.add(_vocabulary(entry.id or ""))
        self.has_labels |= terms[0].status == "preferred"
        self.has_synonyms |= len(terms) > 1
        if not stored:
            if terms[0].status != "deprecated":
                self.comparison.new_ids.add(entry.id)
            return
        in_use = {term.text for term in terms if term.status != "deprecated"}
        self._listed_terms.update(row.term_id for row in stored if row.text in in_use)
        label = next(row for row in stored if row.preferred)
        if label.id not in self.comparison.listed:
            self.comparison.listed.add(label.id)
            self._compare_concept(entry, label)

    def check_listed(self, row: StoredTerm) -> None:
        """Once the whole file is read: retire what it lacks, and bring back what it has again."""
        comparison = self.comparison
        if row.id not in comparison.listed:
            if row.preferred and not row.retired and _vocabulary(row.own_id) in self._vocabularies:
                comparison.missing += 1
                self._remove(row)
            return
        relabelling = comparison.relabelled.get(row.id)
        if row.term_id in self._listed_terms:
            retired = (
                row.term_retired
                and row.retired_by_hand
                and not (relabelling and relabelling.after == row.text)
            )
        elif row.preferred:
            retired = relabelling is not None
        else:
            retired = row.term_retired or (self.has_synonyms and row.import_id is not None)
        if retired != row.term_retired:
            comparison.changes.append(_retirement(row, retired, row.term_id))

    def _compare_concept(self, entry: Entry, label: StoredTerm) -> None:
        first, changes = entry.terms_in(self.language)[0], self.comparison.changes
        if first.status == "deprecated":
            if not label.retired:
                self._remove(label)
            return
        if label.retired and not label.retired_by_hand:
            self.comparison.new_ids.add(entry.id)
            changes.append(_retirement(label, False))
        if first.status == "preferred" and first.text != label.text:
            self.comparison.relabelled[label.id] = Relabelling(
                id=label.own_id, before=label.text, after=first.text
            )
        definition = entry.definitions.get(self.language)
        if definition and label.definition not in (None, definition) and not label.defined_by_hand:
            changes.append(
                Edit(
                    concept_id=label.id,
                    operation=Operation.DEFINED,
                    before=label.definition,
                    after=definition,
                )
            )

    def _remove(self, label: StoredTerm) -> None:
        self.comparison.removed.append(label.text)
        self.comparison.changes.append(_retirement(label, True))


def _retirement(row: StoredTerm, retired: bool, term_id: int | None = None) -> Edit:
    operation = Operation.RETIRED if retired else Operation.RESTORED
    return Edit(concept_id=row.id, term_id=term_id, operation=operation, after=row.text)


def _stored_terms(project: Project, side: Side) -> Select[*tuple[Any, ...]]:
    edited = exists().where(Edit.concept_id == Concept.id, Edit.user_id.is_not(None))
    its_term = (Edit.term_id == Term.id) | (Edit.term_id.is_(None) & (Edit.after == Term.text))
    retired_by_hand = edited.where(Edit.operation == Operation.RETIRED, its_term)
    defined_by_hand = edited.where(Edit.operation == Operation.DEFINED, Edit.after == Concept.definition)
    return (
        select(Concept.id, Concept.own_id, Concept.definition, Concept.retired)
        .add_columns(defined_by_hand.label("defined_by_hand"))
        .add_columns(Term.id.label("term_id"), Term.text, Term.preferred, Term.import_id)
        .add_columns(Term.retired.label("term_retired"), retired_by_hand.label("retired_by_hand"))
        .join(Concept.terms)
        .where(Concept.lexicon_id == project.lexicon_id(side), Concept.own_id.is_not(None))
    )


def _vocabulary(own_id: str) -> str:
    return match[0] if (match := _VOCABULARY.match(own_id)) else ""

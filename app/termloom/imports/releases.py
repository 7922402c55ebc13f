"""Compare a file with the stored lexicon, to learn what it would change as a new release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from sqlalchemy import CompoundSelect, Row, Select, exists, select
from sqlalchemy.orm import Session

from termloom.formats import Entry
from termloom.imports.corrections import Corrections
from termloom.imports.entries import batches
from termloom.imports.report import Relabelling, Release
from termloom.store import Concept, Edit, FileRole, Import, Operation, Project, Repeat, Term
from termloom.store.batches import in_batches
from termloom.store.visibility import WITH_PENDING
from termloom_models.text import fold

EXAMPLES = 10

# "HP:" of "HP:0001945". A project may hold several vocabularies, and a release speaks only for its own.
_VOCABULARY = re.compile(r".*[:/#]|")

# A row of `_stored_terms`: a term, with its concept's columns.
StoredTerm = Row[*tuple[Any, ...]]
# The stored concepts, each as its terms, under ("id", its id) and under ("spelling", its preferred term).
Found = dict[tuple[str, str], list[list[StoredTerm]]]


@dataclass
class ReleaseComparison:
    by_id: bool
    # A file of synonyms alone is no release.
    has_labels: bool = False
    # The ids, or else the spellings, of the new concepts.
    new: set[str] = field(default_factory=set)
    # Row ids of the stored concepts that the file names, and of those that it changes in each way.
    listed: set[int] = field(default_factory=set)
    relabelled: dict[int, Relabelling] = field(default_factory=dict)
    redefined: set[int] = field(default_factory=set)
    with_other_synonyms: set[int] = field(default_factory=set)
    corrections: Corrections = field(default_factory=Corrections)
    missing: int = 0
    changes: list[Edit] = field(default_factory=list)
    # Of whole concepts. They are apart, since they need a person's consent.
    retirements: list[Edit] = field(default_factory=list)

    @property
    def is_likely(self) -> bool:
        """Row numbers are alike in unrelated files, so most of the terms must be the same too."""
        return self.by_id and len(self.listed) >= max(self.missing, 2 * len(self.relabelled))

    @cached_property
    def changed(self) -> set[int]:
        return self.relabelled.keys() | self.redefined | self.with_other_synonyms | self.corrections.changed

    def summary(self, retires: bool) -> Release:
        return Release(
            by="id" if self.by_id else "spelling",
            new=len(self.new),
            changed=len(self.changed),
            changed_terms=len(self.relabelled),
            changed_definitions=len(self.redefined),
            changed_synonyms=len(self.with_other_synonyms),
            changed_translations=len(self.corrections.changed),
            removed=len(self.retirements),
            retires=retires,
            changed_examples=[*islice(self.relabelled.values(), EXAMPLES), *self._corrected_examples()][
                :EXAMPLES
            ],
            removed_examples=[each.after or "" for each in self.retirements[:EXAMPLES]],
        )

    def _corrected_examples(self) -> Iterator[Relabelling]:
        for each in self.corrections.replacements[:EXAMPLES]:
            yield Relabelling(id="", before=each.before or "", after=each.after or "")


def compare(
    session: Session, project: Project, role: FileRole, entries: Iterable[Entry], by_id: bool
) -> ReleaseComparison | None:
    """None if the file and the lexicon have no concept in common."""
    stored = _stored_terms(project, role)
    if session.execute(stored.limit(1)).first() is None:
        return None
    language = project.language(role.side_of_ids)
    comparer = _Comparer(language, project.target_language if role is FileRole.SEED else None, by_id)
    for batch in batches(entry for entry in entries if entry.terms_in(language) or entry.id):
        found = _find(session, project, role, batch)
        for entry in batch:
            comparer.add(entry, _meant(entry, language, found))
    if not comparer.comparison.listed:
        return None
    whole = stored.where(Concept.own_id.is_not(None)) if by_id else stored
    for row in session.execute(whole.execution_options(yield_per=1000)):
        comparer.check_listed(row)
    comparer.comparison.corrections.compare(session, project)
    return comparer.comparison


def _meant(entry: Entry, language: str, found: Found) -> list[list[StoredTerm]]:
    """By its id, or else by its spelling. A concept with another id is another concept."""
    if by_id := found.get(("id", entry.id)) if entry.id else None:
        return by_id
    terms = entry.terms_in(language)
    spelt = found.get(("spelling", terms[0].text), []) if terms else []
    return [stored for stored in spelt if not (entry.id and stored[0].own_id)]


def _find(session: Session, project: Project, role: FileRole, batch: Sequence[Entry]) -> Found:
    side = role.side_of_ids
    labels = {fold(terms[0].text) for entry in batch if (terms := entry.terms_in(project.language(side)))}
    here = {"lexicon_id": project.lexicon_id(side)}
    named = (
        select(Concept.id).filter_by(**here).where(Concept.own_id.in_({each.id for each in batch if each.id}))
    )
    spelt = select(Term.concept_id).filter_by(**here).where(Term.folded.in_(labels), Term.preferred)
    concepts = defaultdict(list)
    for row in session.execute(_stored_terms(project, role, among=named.union(spelt))):
        concepts[row.id].append(row)
    found: Found = defaultdict(list)
    for stored in concepts.values():
        label = next(row for row in stored if row.preferred)
        found["id", label.own_id].append(stored)
        found["spelling", label.text].append(stored)
    return found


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
    def __init__(self, language: str, translated_into: str | None, by_id: bool) -> None:
        self.language, self.translated_into = language, translated_into
        self.comparison = ReleaseComparison(by_id)
        # A file of labels alone says nothing about synonyms.
        self.has_synonyms = False
        self._vocabularies: set[str] = set()
        self._listed_terms: set[int] = set()
        self._untouched: set[int] = set()

    def add(self, entry: Entry, concepts: Sequence[Sequence[StoredTerm]]) -> None:
        comparison, terms = self.comparison, entry.terms_in(self.language)
        if not terms or len(concepts) > 1:
            # A line that cannot be read or placed is no reason to retire or change anything.
            comparison.listed.update(stored[0].id for stored in concepts if terms or entry.why_skipped)
            self._untouched.update(stored[0].id for stored in concepts if terms or entry.why_skipped)
            return
        self._vocabularies.update([_vocabulary(entry.id)] if entry.id else [])
        comparison.has_labels |= terms[0].status == "preferred"
        self.has_synonyms |= len(terms) > 1 or terms[0].status == "admitted"
        if not concepts:
            if terms[0].status != "deprecated":
                comparison.new.add(entry.id or terms[0].text)
            return
        [stored] = concepts
        label = next(row for row in stored if row.preferred)
        in_use = {term.text for term in terms if term.status != "deprecated"}
        self._listed_terms.update(row.term_id for row in stored if row.text in in_use)
        if label.id not in comparison.listed:
            comparison.listed.add(label.id)
            self._compare_concept(entry, label)
        new_label = each.after if (each := comparison.relabelled.get(label.id)) else None
        if in_use - {new_label, *(row.text for row in stored)}:
            comparison.with_other_synonyms.add(label.id)
        if self.translated_into:
            comparison.corrections.note(label.id, entry.terms_in(self.translated_into))

    def check_listed(self, row: StoredTerm) -> None:
        """Once the whole file is read: retire what it lacks, and bring back what it has again."""
        comparison = self.comparison
        if row.id not in comparison.listed:
            is_its_own = (
                _vocabulary(row.own_id) in self._vocabularies if comparison.by_id else row.from_alike_file
            )
            if row.preferred and not row.retired and is_its_own:
                comparison.missing += 1
                comparison.retirements.append(_retirement(row, True))
            return
        if row.id in self._untouched:
            return
        relabelling = comparison.relabelled.get(row.id)
        is_new_label = relabelling is not None and relabelling.after == row.text
        if row.term_id in self._listed_terms:
            retired = row.term_retired and row.retired_by_hand and not is_new_label
        elif row.preferred:
            retired = relabelling is not None
        else:
            retired = row.term_retired or (self.has_synonyms and row.import_id is not None)
        if retired != row.term_retired:
            comparison.changes.append(_retirement(row, retired, row.term_id))
            if not (row.preferred or is_new_label):
                comparison.with_other_synonyms.add(row.id)

    def _compare_concept(self, entry: Entry, label: StoredTerm) -> None:
        comparison, first = self.comparison, entry.terms_in(self.language)[0]
        if first.status == "deprecated":
            comparison.retirements += [] if label.retired else [_retirement(label, True)]
            return
        if label.retired and not label.retired_by_hand:
            comparison.new.add(entry.id or first.text)
            comparison.changes.append(_retirement(label, False))
        if first.status == "preferred" and first.text != label.text:
            comparison.relabelled[label.id] = Relabelling(
                id=label.own_id, before=label.text, after=first.text
            )
        definition = entry.definitions.get(self.language)
        if definition and definition != label.definition and not label.defined_by_hand:
            comparison.redefined.add(label.id)
            # Any import fills in one that is missing.
            if label.definition:
                comparison.changes.append(
                    Edit(
                        concept_id=label.id,
                        operation=Operation.DEFINED,
                        before=label.definition,
                        after=definition,
                    )
                )


def _retirement(row: StoredTerm, retired: bool, term_id: int | None = None) -> Edit:
    operation = Operation.RETIRED if retired else Operation.RESTORED
    return Edit(concept_id=row.id, term_id=term_id, operation=operation, after=row.text)


def _stored_terms(
    project: Project, role: FileRole, among: CompoundSelect[int] | None = None
) -> Select[*tuple[Any, ...]]:
    """Of the lexicon that the file's ids name, or of these of its concepts."""
    alike = select(Import.id).where(Import.role == role, Import.revision.is_not(None), ~Import.extracted)
    if role is not FileRole.SOURCE:
        alike = alike.where(Import.project_id == project.id)
    # Without ids, a list speaks for what lists of its kind gave, and not for what seeds or people added.
    repeated = exists().where(Repeat.term_id == Term.id, Repeat.import_id.in_(alike))
    from_alike_file = Term.import_id.in_(alike) | repeated
    edited = exists().where(Edit.concept_id == Concept.id, Edit.user_id.is_not(None))
    its_term = (Edit.term_id == Term.id) | (Edit.term_id.is_(None) & (Edit.after == Term.text))
    retired_by_hand = edited.where(Edit.operation == Operation.RETIRED, its_term)
    defined_by_hand = edited.where(Edit.operation == Operation.DEFINED, Edit.after == Concept.definition)
    return (
        select(Concept.id, Concept.own_id, Concept.definition, Concept.retired)
        .add_columns(defined_by_hand.label("defined_by_hand"))
        .add_columns(Term.id.label("term_id"), Term.text, Term.preferred, Term.import_id)
        .add_columns(Term.retired.label("term_retired"), retired_by_hand.label("retired_by_hand"))
        .add_columns(from_alike_file.label("from_alike_file"))
        .join(Concept.terms)
        .where(
            Concept.lexicon_id == project.lexicon_id(role.side_of_ids)
            if among is None
            else Concept.id.in_(among)
        )
    )


def _vocabulary(own_id: str) -> str:
    return match[0] if (match := _VOCABULARY.match(own_id)) else ""

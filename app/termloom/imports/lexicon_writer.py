"""Merge a file's entries into one lexicon, a batch at a time, so that memory does not grow with the file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from termloom.formats import Entry
from termloom.imports import namesakes, repeats
from termloom.imports.namesakes import Known, Skipped
from termloom.projects import termbase
from termloom.store import Concept, Edit, FileRole, Import, Operation, Origin, Project, Side, Term
from termloom.store.visibility import WITH_PENDING
from termloom_models.text import fold

_COMPLETIONS = {
    "own_id": Operation.IDENTIFIED,
    "definition": Operation.DEFINED,
    "retired": Operation.RESTORED,
}


class Placement(Enum):
    ADDED = auto()
    UPDATED = auto()
    UNCHANGED = auto()


class LexiconWriter:
    """Use `load`, then `place` for each entry of the batch, then `write`; and `edits` at the end."""

    def __init__(
        self,
        session: Session,
        project: Project,
        side: Side,
        upload: Import,
        is_release: bool,
        adds_only: bool = False,
    ) -> None:
        self.session, self.lexicon_id, self.side = session, project.lexicon_id(side), side
        self.language = project.language(side)
        self.import_id, self.for_seeds = upload.id, upload.role is FileRole.SEED
        self.origin = Origin.EXTRACTED if upload.extracted else Origin.LEXICON
        self.is_release, self._adds_only = is_release, adds_only
        # The stored concepts that the file would change, if it could do more than add.
        self.withheld: set[int] = set()
        self.terms_added = 0
        self._seed_lists = set(
            session.scalars(
                select(Import.id).where(
                    Import.project_id.in_(termbase.ids(project)), Import.role == FileRole.SEED
                )
            )
        )
        # Changes to rows that people can already see wait for the last commit.
        self._amendments: dict[int, dict[str, Any]] = defaultdict(dict)
        self._former_ids: dict[int, str] = {}
        self._listings: dict[int, Edit] = {}
        self._retirements: dict[int, Edit] = {}
        # The entries whose definition is not the one that their concept has, and keeps.
        self.other_definitions = 0
        any_concept = select(Concept.id).filter_by(lexicon_id=self.lexicon_id).limit(1)
        # If the lexicon was empty: the spellings that it has got since, as only those need be looked up.
        self._written: set[str] | None = None if session.scalar(any_concept) else set()
        self._concepts: list[Known] = []
        self._by_id: dict[str, Known] = {}
        self._repeated: set[int] = set()
        self._by_text: dict[str, list[Known]] = defaultdict(list)

    def load(self, entries: Sequence[Entry]) -> None:
        """Fetch the stored concepts that these entries might mean."""
        labels = {terms[0].text for entry in entries if (terms := entry.terms_in(self.language))}
        if self._written is not None:
            labels &= self._written
        own_ids = {entry.id for entry in entries if entry.id}
        here = {"lexicon_id": self.lexicon_id}
        by_text = select(Term.concept_id).filter_by(**here).where(Term.folded.in_(set(map(fold, labels))))
        by_id = select(Concept.id).filter_by(**here).where(Concept.own_id.in_(own_ids))
        rows = self.session.execute(
            select(Concept.__table__, Term.id.label("term_id"), Term.text, Term.origin)
            .add_columns(Term.retired.label("term_retired"))
            .join(Term.__table__)
            .where(Concept.id.in_(by_text.union(by_id)))
            .order_by(Concept.id, Term.preferred.desc()),
            execution_options=WITH_PENDING,
        )
        stored: dict[int, Known] = {}
        for row in rows:
            if row.id not in stored:
                found = Known(
                    row.own_id, row.definition, row.import_id == self.import_id, row.id, row.text, row.retired
                )
                if amended := self._amendments.get(row.id):
                    found = replace(found, **amended)
                found.is_numbered = (
                    not self.for_seeds
                    and row.import_id in self._seed_lists
                    and (found.own_id or "").isdecimal()
                )
                stored[row.id] = found
            known = stored[row.id]
            known.terms[row.text] = row.term_id
            if row.term_retired:
                known.retired_terms.add(row.text)
            if row.origin in (Origin.TYPED, Origin.DRAFT):
                known.unlisted[row.text] = row.origin
        self._concepts = list(stored.values())
        self._by_id = {known.own_id: known for known in self._concepts if known.own_id}
        self._by_text = defaultdict(list)
        for known in self._concepts:
            for text in known.terms:
                self._by_text[text].append(known)

    def is_retired(self, text: str) -> bool:
        spelt = self._by_text[text]
        return bool(spelt) and all(known.retired or text in known.retired_terms for known in spelt)

    def with_id(self, own_id: str | None) -> Known | None:
        return self._by_id.get(own_id or "")

    def place(self, entry: Entry) -> tuple[Known, Placement]:
        terms = entry.terms_in(self.language)
        label, definition = terms[0].text, entry.definitions.get(self.language) or None
        known = self.with_id(entry.id) or self._spelt_alike(entry.id, label, definition)
        is_relabelled = known and label not in known.terms and terms[0].status == "preferred"
        if known and is_relabelled and not known.from_this_file and not self.is_release:
            raise Skipped(f"its id belongs to “{known.label}”; to change that, import it as a new release")
        if known and self._is_closed(known):
            has_news = (entry.id and not known.own_id) or (definition and definition != known.definition)
            in_use = known.terms.keys() - known.retired_terms
            if has_news or any(
                term.text not in known.terms or (term.status == "deprecated" and term.text in in_use)
                for term in terms
                if term.text != known.label
            ):
                self.withheld.add(known.id)
            return known, Placement.UNCHANGED
        return self.merge_into(known, entry)

    def spelt(self, text: str) -> list[Known]:
        return self._by_text[text]

    def merge_into(self, known: Known | None, entry: Entry) -> tuple[Known, Placement]:
        """With None, the entry is a new concept."""
        terms = entry.terms_in(self.language)
        label, definition = terms[0].text, entry.definitions.get(self.language) or None
        if known is None:
            known = Known(entry.id, definition, True, label=label, retired=terms[0].status == "deprecated")
            self._concepts.append(known)
            result = Placement.ADDED
        else:
            result = Placement.UPDATED if self._complete(known, entry.id, definition) else Placement.UNCHANGED
            if known.from_this_file and known.retired and terms[0].status != "deprecated":
                # One file can deprecate a term for one concept, and use it for another.
                self._amend(known, retired=False)
        if known.own_id:
            self._by_id[known.own_id] = known
        for term in terms:
            if term_id := known.terms.get(term.text):
                self._repeated.add(term_id)
            if term.text in known.unlisted:
                self._list(known, term.text, Origin.DRAFT if term.draft else self.origin)
            elif term.text not in known.terms:
                known.terms[term.text] = 0
                self._by_text[term.text].append(known)
                if term.draft:
                    known.unlisted[term.text] = Origin.DRAFT
                if term.status == "deprecated" and term.text != known.label:
                    known.retired_terms.add(term.text)
                result = Placement.ADDED if result is Placement.ADDED else Placement.UPDATED
        return known, result

    def ban(self, known: Known, entry: Entry) -> list[str]:
        """Once the entry is placed: the synonyms that it forbids, which are retired if they were in use."""
        if self._is_closed(known) or all(term.status != "deprecated" for term in entry.terms):
            return []
        terms = entry.terms_in(self.language)
        # A table's mark on a whole row is against its translation, and not against a stored source term.
        is_against_a_pair = (
            self.for_seeds
            and len(terms) < len(entry.terms)
            and all(term.status == "deprecated" for term in entry.terms)
        )
        label = terms[0].text if self.is_release and terms and terms[0].status == "preferred" else known.label
        banned = [term.text for term in terms if term.status == "deprecated" and term.text != label]
        for text in banned:
            if text in known.retired_terms or is_against_a_pair:
                continue
            known.retired_terms.add(text)
            if (term_id := known.terms[text]) and not self.is_release:
                self._retirements[term_id] = Edit(
                    concept_id=known.id, term_id=term_id, operation=Operation.RETIRED, after=text
                )
        return [text for text in banned if text in known.retired_terms]

    def write(self) -> None:
        new = [known for known in self._concepts if not known.id]
        concept_rows = [{"own_id": k.own_id, "definition": k.definition, "retired": k.retired} for k in new]
        for known, row_id in zip(new, self._insert(Concept, concept_rows), strict=True):
            known.id = row_id
        terms = [
            (known, text) for known in self._concepts for text, stored in known.terms.items() if not stored
        ]
        term_rows = [
            {
                "concept_id": known.id,
                "text": text,
                "folded": fold(text),
                "origin": known.unlisted.get(text, self.origin),
                "preferred": text == known.label,
                "retired": text in known.retired_terms,
            }
            for known, text in terms
        ]
        for (known, text), row_id in zip(terms, self._insert(Term, term_rows), strict=True):
            known.terms[text] = row_id
        self.terms_added += len(terms)
        if self._written is not None:
            self._written.update(text for _, text in terms)
        repeats.note(self.session, self.import_id, self._repeated)
        self._repeated = set()

    def concepts_from_this_file(self) -> list[int]:
        """Of this batch."""
        return [known.id for known in self._concepts if known.from_this_file]

    def edits(self) -> list[Edit]:
        completions = [
            Edit(
                concept_id=concept_id,
                operation=_COMPLETIONS[name],
                before=self._former_ids.get(concept_id) if name == "own_id" else None,
                after=value or None,
            )
            for concept_id, values in self._amendments.items()
            for name, value in values.items()
        ]
        return [*completions, *self._listings.values(), *self._retirements.values()]

    def _is_closed(self, known: Known) -> bool:
        return self._adds_only and not known.from_this_file

    def _spelt_alike(self, own_id: str | None, label: str, definition: str | None) -> Known | None:
        spelt = self._by_text[label]
        if not spelt:
            return None
        if own_id:
            return namesakes.for_id(spelt, own_id, label)
        if self.for_seeds:
            return namesakes.for_seed_source(spelt, label, definition)
        return namesakes.for_lexicon(spelt, label, definition, self.is_release)

    def _complete(self, known: Known, own_id: str | None, definition: str | None) -> bool:
        """Fill in what the concept lacks, and say whether there was anything."""
        if own_id and known.is_numbered and known.own_id and own_id != known.own_id:
            self._former_ids[known.id], known.own_id, known.is_numbered = known.own_id, None, False
        is_replaced = self.is_release and not known.from_this_file
        self.other_definitions += bool(
            definition and known.definition not in (None, definition) and not is_replaced
        )
        offered = {"own_id": own_id, "definition": definition}
        lacking = {name: value for name, value in offered.items() if value and not getattr(known, name)}
        self._amend(known, **lacking)
        return bool(lacking)

    def _amend(self, known: Known, **values: object) -> None:
        for name, value in values.items():
            setattr(known, name, value)
            if known.id:
                self._amendments[known.id][name] = value

    def _list(self, known: Known, text: str, origin: Origin) -> None:
        """A term that was only typed, or only a draft, now has a file behind it."""
        if origin is known.unlisted[text]:
            return
        if term_id := known.terms[text]:
            self._listings[term_id] = Edit(
                concept_id=known.id,
                term_id=term_id,
                operation=Operation.LISTED,
                before=known.unlisted[text],
                after=origin,
            )
        del known.unlisted[text]

    def _insert(self, table: type[Concept | Term], rows: Sequence[dict[str, Any]]) -> list[int]:
        if not rows:
            return []
        shared = {"lexicon_id": self.lexicon_id, "import_id": self.import_id}
        # Ids rise in the order of the rows. Asking for that order would make SQLite insert them one by one.
        inserted = self.session.connection().execute(
            insert(table).returning(table.id), [shared | r for r in rows]
        )
        return sorted(inserted.scalars())

"""Merge a seed list's entries into both lexicons, and note its pairs and drafts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Row, func, insert, select
from sqlalchemy.orm import Session

from termloom.formats import Entry, EntryTerm
from termloom.imports.lexicon_writer import Known, LexiconWriter, Skipped
from termloom.imports.report import ImportReport
from termloom.lexicon import dictionary
from termloom.store import Edit, Import, ImportedDraft, ImportedPair, Pair, Project, Side, Term
from termloom.store.visibility import WITH_PENDING
from termloom_models.text import fold

# A source concept's id, and a target's spelling.
Key = tuple[int, str]


class PlacedPair(NamedTuple):
    entry: Entry
    source: Known
    # None for a draft, which joins no lexicon.
    target: Known | None
    term: EntryTerm

    @property
    def key(self) -> Key:
        return self.source.id, self.term.text


class Said(NamedTuple):
    """What a file has said about a pair."""

    term_id: int
    import_id: int
    since: int | None


class PairWriter:
    def __init__(self, session: Session, project: Project, upload: Import, report: ImportReport) -> None:
        self.session, self.project, self.import_id, self.report = session, project, upload.id, report
        self.sources = LexiconWriter(session, project, Side.SOURCE, upload, report.release is not None)
        self.targets = LexiconWriter(session, project, Side.TARGET, upload, is_release=False)
        self.lexicons = self.sources, self.targets
        self.all_drafts = bool(upload.options.get("drafts"))
        # The concepts from before the import that it gives pairs.
        self.paired: set[int] = set()

    def merge(self, entries: Sequence[Entry]) -> list[int]:
        """Returns the ids of the batch's source concepts that this import has made."""
        targets = [self._targets_of(entry) for entry in entries]
        self.sources.load(entries)
        self.targets.load([target for of_entry in targets for target in of_entry])
        placed: list[PlacedPair] = []
        for entry, of_entry in zip(entries, targets, strict=True):
            try:
                source = self._place_source(entry)
            except Skipped as reason:
                self.report.skip(entry, str(reason))
                continue
            self.report.untranslated += not of_entry
            for target in of_entry:
                [term] = target.terms
                placed.append(
                    PlacedPair(entry, source, None if term.draft else self.targets.place(target)[0], term)
                )
        self.sources.write()
        self.targets.write()
        self._write([pair for pair in placed if self._is_in_use(pair)])
        return self.sources.concepts_from_this_file()

    def edits(self) -> list[Edit]:
        return self.sources.edits() + self.targets.edits()

    def _place_source(self, entry: Entry) -> Known:
        terms = entry.terms_in(self.sources.language)
        if not terms:
            # A file of synonyms names its concepts by id alone.
            if known := self.sources.with_id(entry.id):
                return known
            raise Skipped(
                "it has no source term" + (", and its id is not in the lexicon" if entry.id else "")
            )
        known, _ = self.sources.place(entry)
        is_outdated = terms[0].text in known.retired_terms and not self.sources.is_release
        if is_outdated and not known.retired:
            raise Skipped(f"that term is retired; the concept is now “{known.label}”")
        return known

    def _targets_of(self, entry: Entry) -> list[Entry]:
        """Each translation as an entry of its own: the entry's id names the source concept."""
        terms = entry.terms_in(self.targets.language)
        if self.all_drafts:
            terms = [replace(term, draft=True) for term in terms]
        return [Entry(entry.location, None, [term], entry.definitions) for term in terms]

    def _is_in_use(self, proposal: PlacedPair) -> bool:
        entry, source, target, term = proposal
        if term.status == "deprecated":
            self.report.skip(entry, f"“{term.text}” is deprecated")
        elif source.retired and not (self.sources.is_release and not source.from_this_file):
            self.report.skip(entry, f"“{source.label}” is retired")
        elif (
            (target.retired or term.text in target.retired_terms)
            if target
            else self.targets.is_retired(term.text)
        ):
            self.report.skip(entry, f"“{term.text}” is retired")
        else:
            return True
        return False

    def _write(self, placed: Sequence[PlacedPair]) -> None:
        concept_ids = list({pair.source.id for pair in placed})
        decided, said, drafted = (
            self._decided(concept_ids),
            self._said(concept_ids),
            self._drafted(concept_ids),
        )
        facts, drafts = [], []
        for pair in placed:
            key, target, text = pair.key, pair.target, pair.term.text
            stored, earlier = decided.get(key), said.get(key)
            is_own = earlier is not None and earlier.import_id == self.import_id
            if stored and not stored.approved:
                fate = "someone has turned down" if stored.rejected else "a person must confirm again"
                self.report.skip(pair.entry, f"{fate} “{text}” for this term")
            elif earlier and earlier.since is not None and not stored:
                self.report.skip(pair.entry, f"a person must confirm again “{text}” for this term")
            elif stored or is_own or (target is None and key in drafted):
                self.report.already_there += 1
            else:
                self.report.added += target is not None
                self.report.drafts += target is None
            if target is None:
                if not (stored or earlier or drafted.get(key) == self.import_id):
                    drafted[key] = self.import_id
                    definition = pair.entry.definitions.get(self.targets.language) or None
                    drafts.append(
                        {"concept_id": key[0], "text": text, "folded": fold(text), "definition": definition}
                    )
            elif not is_own and (earlier or not stored or stored.approved):
                term_id = earlier.term_id if earlier else stored.term_id if stored else target.terms[text]
                # A release that relabels the source does not vouch for a translation that it merely repeats.
                since = earlier.since if earlier else self.project.revision if stored else None
                said[key] = Said(term_id, self.import_id, since)
                facts.append(
                    {"concept_id": key[0], "term_id": term_id, "text": text, "known_since": said[key].since}
                )
                if not (earlier or pair.source.from_this_file):
                    self.paired.add(key[0])
        shared = {"project_id": self.project.id, "import_id": self.import_id}
        for table, rows in (ImportedPair, facts), (ImportedDraft, drafts):
            if rows:
                self.session.connection().execute(insert(table), [row | shared for row in rows])

    def _decided(self, concept_ids: Sequence[int]) -> dict[Key, Row[int, str, int, bool, bool]]:
        pairs = select(Pair.concept_id, Term.text, Pair.term_id, Pair.approved, Pair.rejected).join(Term)
        pairs = pairs.where(dictionary.OF_PROJECT, Pair.concept_id.in_(concept_ids))
        rows = self.session.execute(pairs, {"project": self.project.id}, execution_options=WITH_PENDING)
        return {(row.concept_id, row.text): row for row in rows}

    def _said(self, concept_ids: Sequence[int]) -> dict[Key, Said]:
        since = func.coalesce(ImportedPair.known_since, Import.revision)
        rows = self.session.execute(
            select(ImportedPair.concept_id, Term.text, Term.id, Import.id, since)
            .join(Term, Term.id == ImportedPair.term_id)
            .join(Import, Import.id == ImportedPair.import_id)
            .where(ImportedPair.project_id == self.project.id, ImportedPair.concept_id.in_(concept_ids))
            .where(Import.revision.is_not(None) | (Import.id == self.import_id))
            .order_by(ImportedPair.id),
            execution_options=WITH_PENDING,
        )
        return {(concept_id, text): Said(*rest) for concept_id, text, *rest in rows}

    def _drafted(self, concept_ids: Sequence[int]) -> dict[Key, int | None]:
        """The id of the last import that holds each draft."""
        drafts = select(ImportedDraft.concept_id, ImportedDraft.text, ImportedDraft.import_id).order_by(
            ImportedDraft.id
        )
        drafts = drafts.where(
            ImportedDraft.project_id + 0 == self.project.id, ImportedDraft.concept_id.in_(concept_ids)
        )
        rows = self.session.execute(drafts, execution_options=WITH_PENDING)
        return {(concept_id, text): import_id for concept_id, text, import_id in rows}

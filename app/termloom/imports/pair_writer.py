"""Merge a seed list's entries into both lexicons and the dictionary."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from termloom import formats
from termloom.decisions import recording
from termloom.formats import Entry
from termloom.imports import repeats
from termloom.imports.amendments import Change
from termloom.imports.lexicon_writer import Known, LexiconWriter, Skipped
from termloom.imports.report import ImportReport
from termloom.store import Concept, Draft, Import, Pair, Project, Side, State, Term
from termloom.store.tables.base import UNSYNCED
from termloom.store.visibility import WITH_PENDING


class PlacedPair(NamedTuple):
    entry: Entry
    source: Known
    target: Known
    term: formats.EntryTerm

    @property
    def key(self) -> tuple[int, str]:
        return self.source.id, self.term.text

    @property
    def ids(self) -> dict[str, int]:
        return {"concept_id": self.source.id, "term_id": self.target.terms[self.term.text]}


class PairWriter:
    def __init__(self, session: Session, project: Project, upload: Import, report: ImportReport) -> None:
        self.session, self.project, self.import_id, self.report = session, project, upload.id, report
        self.sources = LexiconWriter(session, project, Side.SOURCE, upload, report.release is not None)
        self.targets = LexiconWriter(session, project, Side.TARGET, upload, is_release=False)
        self.lexicons = self.sources, self.targets
        self.all_drafts = bool(upload.options.get("drafts"))
        self.after_decision_id = recording.newest_id(session, project)

    def merge(self, entries: Sequence[Entry]) -> None:
        targets = [self._targets_of(entry) for entry in entries]
        self.sources.load(entries)
        self.targets.load([target for of_entry in targets for target in of_entry])
        proposals: list[PlacedPair] = []
        for entry, of_entry in zip(entries, targets, strict=True):
            try:
                source = self._place_source(entry)
            except Skipped as reason:
                self.report.skip(entry, str(reason))
                continue
            self.report.untranslated += not of_entry
            proposals += [PlacedPair(entry, source, self.targets.place(t)[0], t.terms[0]) for t in of_entry]
        self.sources.write()
        self.targets.write()
        self._write([proposal for proposal in proposals if self._is_in_use(proposal)])

    def finish(self) -> list[Change]:
        """Runs in the last commit, once the import's rows are visible."""
        paired = Concept.id.in_(select(Pair.concept_id).filter_by(import_id=self.import_id))
        translated = update(Concept).where(paired).values(state=State.TRANSLATED)
        self.session.execute(translated, execution_options=UNSYNCED)
        return self.sources.changes() + self.targets.changes()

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
        elif target.retired or term.text in target.retired_terms:
            self.report.skip(entry, f"“{term.text}” is retired")
        else:
            return True
        return False

    def _write(self, proposals: Sequence[PlacedPair]) -> None:
        concept_ids = {proposal.source.id for proposal in proposals}
        stored = self.session.execute(
            select(Pair.id, Pair.concept_id, Term.text, Pair.approved, Pair.rejected)
            .join(Term)
            .where(Pair.concept_id.in_(concept_ids)),
            execution_options=WITH_PENDING,
        ).all()
        approved = {(pair.concept_id, pair.text) for pair in stored if pair.approved}
        unapproved = {(pair.concept_id, pair.text): pair.rejected for pair in stored if not pair.approved}
        translated = {concept_id for concept_id, _ in approved}
        confirmed = {proposal.key for proposal in proposals if not proposal.term.draft}
        repeated = [pair.id for pair in stored if (pair.concept_id, pair.text) in confirmed]
        repeats.note(self.session, self.import_id, Pair, repeated)
        pairs, drafts = [], []
        for proposal in proposals:
            if proposal.key in approved:
                self.report.already_there += 1
            elif proposal.key in unapproved:
                fate = (
                    "someone has turned down" if unapproved[proposal.key] else "a person must confirm again"
                )
                self.report.skip(proposal.entry, f"{fate} “{proposal.term.text}” for this term")
            elif proposal.term.draft:
                drafts.append(proposal)
            else:
                pairs.append(proposal.ids | {"preferred": proposal.source.id not in translated})
                approved.add(proposal.key)
                translated.add(proposal.source.id)
        shared = {
            "project_id": self.project.id,
            "approved": True,
            "after_decision_id": self.after_decision_id,
        }
        self.report.added += self._insert(Pair, [pair | shared for pair in pairs])
        if drafts:
            self._write_drafts(drafts)

    def _write_drafts(self, proposals: Sequence[PlacedPair]) -> None:
        stored = select(Draft.concept_id, Term.text, Draft.id).join(Term)
        stored = stored.where(Draft.concept_id.in_({proposal.source.id for proposal in proposals}))
        rows = self.session.execute(stored, execution_options=WITH_PENDING)
        known = {(concept_id, text): draft_id for concept_id, text, draft_id in rows}
        repeats.note(self.session, self.import_id, Draft, [known[p.key] for p in proposals if p.key in known])
        new = {proposal.key: proposal.ids for proposal in proposals if proposal.key not in known}
        self.report.drafts += self._insert(Draft, list(new.values()))
        self.report.already_there += len(proposals) - len(new)

    def _insert(self, table: type[Pair | Draft], rows: Sequence[dict[str, int]]) -> int:
        if rows:
            self.session.connection().execute(
                insert(table), [r | {"import_id": self.import_id} for r in rows]
            )
        return len(rows)

"""Merge a seed list's entries into both lexicons, and note its pairs and drafts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import insert
from sqlalchemy.orm import Session

from termloom.formats import Entry, EntryTerm
from termloom.formats.fields import Field
from termloom.imports import namesakes
from termloom.imports.choices import ImportOrder
from termloom.imports.detail_writer import DetailWriter
from termloom.imports.lexicon_writer import LexiconWriter
from termloom.imports.namesakes import Known, Skipped
from termloom.imports.releases import ReleaseComparison
from termloom.imports.report import ImportReport
from termloom.imports.stored_pairs import Key, Said, StoredPairs, translating
from termloom.store import About, Edit, Import, ImportedDraft, ImportedPair, Operation, Project, Side
from termloom_models.text import fold


class PlacedPair(NamedTuple):
    entry: Entry
    source: Known
    # None for a draft, which joins no lexicon.
    target: Known | None
    term: EntryTerm

    @property
    def key(self) -> Key:
        return self.source.id, self.term.text


class PairWriter:
    def __init__(
        self,
        session: Session,
        project: Project,
        upload: Import,
        report: ImportReport,
        release: ReleaseComparison | None,
    ) -> None:
        self.session, self.project, self.import_id, self.report = session, project, upload.id, report
        is_release, adds_only = release is not None, ImportOrder(**upload.options).adds_only
        self.sources = LexiconWriter(session, project, Side.SOURCE, upload, is_release, adds_only)
        self.targets = LexiconWriter(session, project, Side.TARGET, upload, is_release=False)
        self.details = DetailWriter(session, project, upload, report, is_release, adds_only)
        self.lexicons = self.sources, self.targets
        # The concepts from before the import that it gives pairs.
        self.paired: set[int] = set()
        self._to_put_first = release.corrections.put_first if release else {}
        self._put_first: dict[int, Edit] = {}

    def merge(self, entries: Sequence[Entry]) -> list[int]:
        """Returns the ids of the batch's source concepts that this import has made."""
        self.sources.load(entries)
        translated = [(entry, source) for entry in entries if (source := self._place_source(entry))]
        self.sources.write()
        self.details.write()
        wanted = [
            (entry, source, term)
            for entry, source in translated
            for term in self._translations(entry, source)
        ]
        stored = StoredPairs.of(self.session, self.project, self.import_id, {each[1].id for each in wanted})
        placed = self._place_targets(wanted, stored)
        self.targets.write()
        self._write([pair for pair in placed if self._is_in_use(pair)], stored)
        return self.sources.concepts_from_this_file()

    def edits(self) -> list[Edit]:
        return [
            *self.sources.edits(),
            *self.targets.edits(),
            *self._put_first.values(),
            *self.details.edits(),
        ]

    def _place_source(self, entry: Entry) -> Known | None:
        try:
            known = self._source_of(entry)
        except Skipped as reason:
            self.report.skip(entry, str(reason))
            return None
        language = self.targets.language
        terms = entry.terms_in(language)
        banned = [term.text for term in terms if term.status == "deprecated"]
        if len(banned) == len(terms) and (definition := entry.definitions.get(language)):
            # There is no translation to hold it.
            fields = *entry.language_fields.get(language, ()), Field("definition", definition)
            entry = replace(entry, language_fields=entry.language_fields | {language: fields})
        self.details.note(known, entry)
        self.details.note_language(known, entry, About.SOURCE, self.sources.ban(known, entry))
        self.details.note_language(known, entry, About.TARGET, banned)
        return known

    def _source_of(self, entry: Entry) -> Known:
        terms = entry.terms_in(self.sources.language)
        if not terms:
            # A file of synonyms names its concepts by id alone.
            if entry.terms and (known := self.sources.with_id(entry.id)):
                return known
            raise Skipped(
                "it has no source term" + (", and its id is not in the lexicon" if entry.id else "")
            )
        known, _ = self.sources.place(entry)
        is_outdated = terms[0].text in known.retired_terms and not self.sources.is_release
        if is_outdated and not known.retired and terms[0].status != "deprecated":
            raise Skipped(f"that term is retired; the concept is now “{known.label}”")
        return known

    def _translations(self, entry: Entry, source: Known) -> list[EntryTerm]:
        terms, sources = entry.terms_in(self.targets.language), entry.terms_in(self.sources.language)
        self.report.untranslated += not (terms or entry.do_not_translate)
        terms = [term for term in terms if term.status != "deprecated"]
        objections = [self.details.objection(source, entry, term.text) for term in terms]
        for reason in filter(None, objections):
            self.report.skip(entry, reason)
        terms = [term for term, objection in zip(terms, objections, strict=True) if not objection]
        if terms and sources and sources[0].text in source.retired_terms and not self.sources.is_release:
            self.report.skip(entry, f"that term is retired; the concept is now “{source.label}”")
            return []
        # A pair is no surer than its source term.
        return [replace(term, draft=True) for term in terms] if sources and sources[0].draft else terms

    def _place_targets(
        self, wanted: Sequence[tuple[Entry, Known, EntryTerm]], stored: StoredPairs
    ) -> list[PlacedPair]:
        """Each translation is a target concept of its own: the entry's id names the source concept."""
        language = self.targets.language
        targets = [Entry(entry.location, None, [term], entry.definitions) for entry, _, term in wanted]
        self.targets.load(targets)
        loaded = {known for _, _, term in wanted for known in self.targets.spelt(term.text)}
        if any(known.definition for known in loaded) or any(language in each.definitions for each in targets):
            in_pairs = translating(self.session, [id for known in loaded for id in known.terms.values()])
            for known in loaded:
                known.translates = not in_pairs.isdisjoint(known.terms.values())
        chosen: dict[Key, Known] = {}
        placed = []
        for (entry, source, term), target in zip(wanted, targets, strict=True):
            key, spelt = (source.id, term.text), self.targets.spelt(term.text)
            if term.draft:
                placed.append(PlacedPair(entry, source, None, term))
                continue
            term_id = stored.term_id(key)
            meant = (
                chosen.get(key)
                or next((each for each in spelt if each.terms[term.text] == term_id), None)
                or namesakes.for_translation(spelt, term.text, entry.definitions.get(language))
            )
            known = chosen[key] = self.targets.merge_into(meant, target)[0]
            known.translates = True
            placed.append(PlacedPair(entry, source, known, term))
        return placed

    def _is_in_use(self, pair: PlacedPair) -> bool:
        entry, source, target, term = pair
        is_retired = (
            (target.retired or term.text in target.retired_terms)
            if target
            else self.targets.is_retired(term.text)
        )
        if source.retired and not (self.sources.is_release and not source.from_this_file):
            self.report.skip(entry, f"“{source.label}” is retired")
        elif is_retired:
            self.report.skip(entry, f"“{term.text}” is retired")
        else:
            return True
        return False

    def _write(self, placed: Sequence[PlacedPair], stored: StoredPairs) -> None:
        facts, drafts = [], []
        for pair in placed:
            if pair.target and self.sources.is_release:
                stored.forget_withdrawal(pair.key)
            self._count(pair, stored)
            if pair.target is None and (draft := self._draft(pair, stored)):
                drafts.append(draft)
            elif pair.target and (fact := self._fact(pair, pair.target, stored)):
                facts.append(fact)
        shared = {"project_id": self.project.id, "import_id": self.import_id}
        for table, rows in (ImportedPair, facts), (ImportedDraft, drafts):
            if rows:
                self.session.connection().execute(insert(table), [row | shared for row in rows])

    def _count(self, pair: PlacedPair, stored: StoredPairs) -> None:
        key, text = pair.key, pair.term.text
        decided, earlier = stored.decided.get(key), stored.said.get(key)
        if key in stored.withdrawn and not (decided and decided.approved):
            self.report.skip(pair.entry, f"a later file withdrew “{text}”; only a release brings it back")
        elif decided and decided.rejected:
            self.report.skip(pair.entry, f"someone has turned down “{text}” for this term")
        elif (decided and not decided.approved) or (earlier and earlier.since is not None and not decided):
            self.report.skip(pair.entry, f"a person must confirm again “{text}” for this term")
        elif decided or earlier or (pair.target is None and key in stored.drafted):
            self.report.already_there += 1
        elif pair.target:
            self.report.added += 1
        else:
            self.report.drafts += 1

    def _draft(self, pair: PlacedPair, stored: StoredPairs) -> dict[str, Any] | None:
        key, text = pair.key, pair.term.text
        if key in stored.decided or key in stored.said or stored.drafted.get(key) == self.import_id:
            return None
        stored.drafted[key] = self.import_id
        definition = pair.entry.definitions.get(self.targets.language) or None
        return {"concept_id": key[0], "text": text, "folded": fold(text), "definition": definition}

    def _fact(self, pair: PlacedPair, target: Known, stored: StoredPairs) -> dict[str, Any] | None:
        key, text = pair.key, pair.term.text
        decided, earlier = stored.decided.get(key), stored.said.get(key)
        is_own = earlier is not None and earlier.import_id == self.import_id
        if is_own or (decided and not decided.approved and not earlier):
            return None
        term_id = stored.term_id(key) or target.terms[text]
        # To repeat a pair is not to renew it: a release that relabels the source does not vouch for it.
        since = earlier.since if earlier else self.project.revision if decided else None
        stored.said[key] = Said(term_id, self.import_id, since)
        if not (earlier or pair.source.from_this_file):
            self.paired.add(key[0])
        if self._to_put_first.get(key[0]) == text:
            self._put_first[key[0]] = Edit(
                concept_id=key[0], term_id=term_id, operation=Operation.PUT_FIRST, after=text
            )
        return {"concept_id": key[0], "term_id": term_id, "text": text, "known_since": since}

"""Merge a lexicon file's entries into its lexicon."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from termloom.formats import Entry, language_name
from termloom.imports.detail_writer import DetailWriter
from termloom.imports.lexicon_writer import LexiconWriter, Placement
from termloom.imports.namesakes import Known, Skipped
from termloom.imports.releases import ReleaseComparison
from termloom.imports.report import ImportReport
from termloom.store import About, Edit, Import, Project


class ConceptWriter:
    """The importer uses it just as it does `PairWriter`, which is for a seed list."""

    def __init__(
        self,
        session: Session,
        project: Project,
        upload: Import,
        report: ImportReport,
        release: ReleaseComparison | None,
    ) -> None:
        self.lexicon = LexiconWriter(session, project, upload.role.side, upload, release is not None)
        self.details = DetailWriter(session, project, upload, report, release is not None)
        self.changed = release.changed if release else set()
        self.lexicons = (self.lexicon,)
        self.report = report
        # The concepts from before the import that it gives pairs.
        self.paired: set[int] = set()

    def merge(self, entries: Sequence[Entry]) -> list[int]:
        """Returns the ids of the batch's concepts that this import has made."""
        self.lexicon.load(entries)
        placed = []
        for entry in entries:
            try:
                if not entry.terms_in(self.lexicon.language):
                    raise Skipped(f"it has no {language_name(self.lexicon.language)} term")
                known, placement = self.lexicon.place(entry)
                self.details.note(known, entry)
                self.details.note_language(
                    known, entry, About(self.lexicon.side), self.lexicon.ban(known, entry)
                )
                placed.append((known, placement))
            except Skipped as reason:
                self.report.skip(entry, str(reason))
        self.lexicon.write()
        self.details.write()
        results = [Placement.UPDATED if self._has_changed(known) else result for known, result in placed]
        self.report.added += results.count(Placement.ADDED)
        self.report.updated += results.count(Placement.UPDATED)
        self.report.already_there += results.count(Placement.UNCHANGED)
        return self.lexicon.concepts_from_this_file()

    def edits(self) -> list[Edit]:
        return [*self.lexicon.edits(), *self.details.edits()]

    def _has_changed(self, known: Known) -> bool:
        return known.id in self.changed or self.details.has_described(known)

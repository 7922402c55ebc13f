"""Run an import: check the whole file, write it in batches, and show it all in one commit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from termloom.curation import lexicon, projects
from termloom.curation.importing import uploads
from termloom.curation.importing.lexicon_writer import LexiconWriter, Result, Skipped
from termloom.curation.importing.pair_writer import PairWriter
from termloom.curation.importing.report import Report
from termloom.formats import Entry, ReadOptions, language_name
from termloom.store import Concept, Import, Pair, Project, Role, Side, Term, files
from termloom.store.visibility import WITH_PENDING

BATCH = 500


class ConceptWriter:
    """Merges the entries of a lexicon file, as `PairWriter` does those of a seed list."""

    def __init__(self, session: Session, project: Project, upload: Import, report: Report) -> None:
        self.lexicon = LexiconWriter(session, project, upload.role.side, upload)
        self.report = report

    def merge(self, entries: Sequence[Entry]) -> None:
        self.lexicon.load(entries)
        for entry in entries:
            try:
                if not entry.terms_in(self.lexicon.language):
                    raise Skipped(f"it has no {language_name(self.lexicon.language)} term")
                _, result = self.lexicon.place(entry)
            except Skipped as reason:
                self.report.skip(entry, str(reason))
            else:
                self.report.added += result is Result.ADDED
                self.report.updated += result is Result.UPDATED
                self.report.already_there += result is Result.UNCHANGED
        self.lexicon.write()

    def finish(self) -> None:
        self.lexicon.finish()
        self.report.new_terms[self.lexicon.side] = self.lexicon.terms_added


def run(session: Session, project: Project, upload: Import, progress: Callable[[float, str], None]) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    assert upload.file_id is not None
    erase_pending_rows(session, project)
    report = Report()
    writer = (PairWriter if upload.role is Role.SEED else ConceptWriter)(session, project, upload, report)
    with files.on_disk(session, upload.file_id) as path:
        progress(0.0, "Checking the file")
        reading = uploads.read(project, upload.role, path, upload.file_name, ReadOptions(**upload.options))
        total = sum(1 for _ in reading.entries())
        for number, batch in enumerate(_batches(_corrected(session, project, reading.entries()))):
            progress(number * BATCH / total, f"{number * BATCH:,} of {total:,} entries")
            projects.lock(session, project)
            writer.merge(batch)
            session.commit()
    projects.lock_for_change(session, project)
    upload.revision = projects.note_major_change(project)
    writer.finish()
    upload.report = report.model_dump(mode="json")


def erase_pending_rows(session: Session, project: Project) -> None:
    """Remove what failed or interrupted imports wrote. Nobody has seen those rows."""
    uncommitted = select(Import.id).filter_by(project_id=project.id, revision=None)
    for table in Pair, Term, Concept:
        pending = select(table.id).where(table.import_id.in_(uncommitted)).limit(BATCH)
        while ids := session.scalars(pending, execution_options=WITH_PENDING).all():
            session.execute(delete(table).where(table.id.in_(ids)))
            session.commit()


def _corrected(session: Session, project: Project, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Apply the corrections that people have made, so that an old file does not bring its typos back."""
    corrections = {
        (project.language(side), former): (term.text, term.concept.own_id)
        for side in Side
        for former, term in lexicon.corrections(session, project, side).items()
    }
    for entry in entries:
        for place, term in enumerate(entry.terms if corrections else ()):
            text, own_id = corrections.get((term.language, term.text), (None, None))
            if text and (own_id is None or entry.id in (None, own_id)):
                entry.terms[place] = replace(term, text=text)
        yield entry


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    remaining = iter(entries)
    while batch := list(islice(remaining, BATCH)):
        yield batch

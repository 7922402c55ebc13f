"""Import a translation memory. Its words are aligned here once, and it is stored with its links."""

import hashlib
import io
from collections.abc import Iterator

from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import TooLarge
from termloom.formats import Reading, memories
from termloom.imports import staging
from termloom.imports.choices import ImportChoices
from termloom.imports.report import ImportReport
from termloom.lexicon import corpora
from termloom.store import FileRole, Import, Project, files
from termloom.store.postgres import stop_reading
from termloom_models.memories import Memory
from termloom_models.model import Progress


def run(session: Session, project: Project, upload: Import, progress: Progress) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    progress(0.0, "Reading")
    reading = staging.reading_of(session, project, upload, ImportChoices(**upload.options))
    report, digest, size = ImportReport(), hashlib.sha256(), 0
    for line in _lines(reading, report):
        digest.update(line.encode())
        size += 1
    others = corpora.listing(session, project, FileRole.MEMORY)
    file_id = None
    if all(other.digest != digest.hexdigest() for other in others):
        if size + sum(other.size for other in others) > memories.MAX_SEGMENTS:
            raise TooLarge(
                f"With this file the memories would pass the limit of {memories.MAX_SEGMENTS:,} segments."
            )
        stop_reading(session)
        content = io.BytesIO()
        Memory.of(project.languages, memories.segment_pairs(reading), progress).save(content)
        content.seek(0)
        file_id = files.save(session, project.id, content)

    projects.lock_for_change(session, project)
    if file_id:
        corpora.add(session, project, upload, file_id, size, digest.hexdigest())
    report.added, report.already_there = (size, 0) if file_id else (0, size)
    upload.revision, upload.report = project.revision, report.model_dump(mode="json")


def _lines(reading: Reading, report: ImportReport) -> Iterator[str]:
    for entry in reading.entries():
        if entry.why_skipped:
            report.skip(entry, entry.why_skipped)
        else:
            yield "\t".join(term.text for term in entry.terms) + "\n"

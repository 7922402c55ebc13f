"""Guess what a dropped file holds. Its preview shows the guess, and lets the person change it."""

from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO

from sqlalchemy.orm import Session

from termloom.formats import ChoiceNeeded, FormatError, Reading
from termloom.formats.archives import is_archive
from termloom.formats.documents.conversion import kind_of
from termloom.formats.documents.unwrapping import has_full_stops
from termloom.formats.language_evidence import votes_for
from termloom.formats.languages import is_among
from termloom.formats.memories import end_as_sentences, holds_sentences
from termloom.formats.running_text import passages
from termloom.imports import choices, staging, uploads
from termloom.imports.choices import ImportChoices
from termloom.store import FileRole, Import, Project, Side, files
from termloom.store.postgres import stop_reading

SAMPLE_ENTRIES = 300
SAMPLE_CHARACTERS = 20_000
SHORTEST_LINE_OF_PROSE = 30

_AS_FOUND = ImportChoices()


def receive(
    session: Session,
    project: Project,
    role: FileRole | None,
    name: str,
    file: IO[bytes],
    chosen: ImportChoices,
) -> Import:
    """With no role, it gets the one that it seems to have. A corpus has no preview, so it starts now."""
    upload = uploads.receive(session, project, role or FileRole.SEED, name, file, chosen)
    if role is None:
        _recognise(session, project, upload)
    if upload.role.is_corpus:
        uploads.start(session, project, upload)
    return upload


def _recognise(session: Session, project: Project, upload: Import) -> None:
    assert upload.file_id is not None
    with files.on_disk(session, upload.file_id) as path:
        stop_reading(session)
        role, reading = guess(project, path, upload.file_name)
    uploads.take_as(session, project, upload, role)
    if reading and not reading.problem:
        staging.stage(session, project, upload, reading, _AS_FOUND)


def guess(project: Project, path: Path, name: str) -> tuple[FileRole, Reading | None]:
    """With the file as it reads in that role, if it had to be read so."""
    if holds_sentences(path, name):
        return FileRole.MEMORY, None
    if (text := _running_text(project, path, name)) is not None:
        return FileRole.corpus_of(_side_of(project, [text])), None
    pairs = _read(project, FileRole.SEED, path, name)
    if _terms(pairs, project.target_language) and _terms(pairs, project.source_language):
        return _memory_or_seed_list(project, pairs, path, name)
    if pairs and pairs.layout.format == "synonym-template":
        return FileRole.SEED, pairs
    sources = _read(project, FileRole.SOURCE, path, name)
    named = sources.layout.languages if sources else []
    has_source, has_target = (any(is_among(tag, (each,)) for tag in named) for each in project.languages)
    is_in_doubt = pairs and isinstance(pairs.problem, ChoiceNeeded) and not _is_one_list(sources)
    if (has_source and has_target) or (is_in_doubt and not has_target):
        return _memory_or_seed_list(project, pairs, path, name)
    is_target = has_target or _side_of(project, _terms(sources, project.source_language)) is Side.TARGET
    return (FileRole.TARGET, None) if is_target else (FileRole.SOURCE, sources)


def _running_text(project: Project, path: Path, name: str) -> str | None:
    """The start of a document, of an archive of them, or of a text file that holds sentences."""
    is_document = kind_of(path, name) is not None or is_archive(path)
    if not is_document and not name.lower().endswith((".txt", ".md")):
        return None
    try:
        with closing(passages(path, name, project.source_language)) as pieces:
            text = "".join(islice(pieces, 20))[:SAMPLE_CHARACTERS]
    except FormatError:
        # Its import will say what is wrong.
        return "" if is_document else None
    return text if is_document or _is_prose(text) else None


def _is_prose(text: str) -> bool:
    """A corpus is imported with no preview, so a text in doubt is taken as a list."""
    lines = [line for line in text.splitlines() if line.strip()]
    # In bytes, since a character of Chinese says as much as several letters.
    has_long_lines = len(text.encode()) >= SHORTEST_LINE_OF_PROSE * len(lines)
    return bool(lines) and has_long_lines and has_full_stops(text) and "\t" not in text


def _memory_or_seed_list(
    project: Project, pairs: Reading | None, path: Path, name: str
) -> tuple[FileRole, Reading | None]:
    texts = _terms(pairs, project.source_language)
    # A sentence may be too long for a term, and swapped columns leave only the first rows to go by.
    if pairs and pairs.problem and (memory := _read(project, FileRole.MEMORY, path, name)):
        layout = memory.layout
        cells = (cell for row in layout.rows for cell in zip(layout.roles, row, strict=False))
        texts = _terms(memory, project.source_language) or [
            text for role, text in cells if role == f"term:{project.source_language}"
        ]
    return (FileRole.MEMORY, None) if end_as_sentences(texts) else (FileRole.SEED, pairs)


def _read(project: Project, role: FileRole, path: Path, name: str) -> Reading | None:
    try:
        return choices.read(project, role, path, name, _AS_FOUND)
    except FormatError:
        return None


def _terms(reading: Reading | None, language: str) -> list[str]:
    found = (
        terms[0].text for entry in (reading.parsed if reading else ()) if (terms := entry.terms_in(language))
    )
    return list(islice(found, SAMPLE_ENTRIES))


def _is_one_list(reading: Reading | None) -> bool:
    """Whether no column is left over that could hold translations."""
    return reading is not None and not {"ignore", "field"} & set(reading.layout.roles)


def _side_of(project: Project, texts: Iterable[str]) -> Side:
    votes = votes_for(" ".join(texts), project.target_language, project.source_language)
    return Side.TARGET if votes.lead > 0 else Side.SOURCE

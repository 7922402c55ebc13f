"""Guess what a dropped file holds. Its preview shows the guess, and lets the person change it."""

import tarfile
import zipfile
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path

from sqlalchemy.orm import Session

from termloom.formats import ChoiceNeeded, FormatError, Reading
from termloom.formats.documents.conversion import kind_of
from termloom.formats.language_evidence import is_mostly
from termloom.formats.languages import is_among
from termloom.formats.memories import are_sentences, holds_sentences
from termloom.formats.running_text import passages
from termloom.imports import choices, staging, uploads
from termloom.imports.choices import ImportChoices
from termloom.store import FileRole, Import, Project, Side, files
from termloom.store.postgres import stop_reading

SAMPLE_ENTRIES = 300
SAMPLE_CHARACTERS = 20_000

_AS_FOUND = ImportChoices()


def recognise(session: Session, project: Project, upload: Import) -> None:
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
        is_memory = are_sentences(_terms(pairs, project.source_language))
        return (FileRole.MEMORY, None) if is_memory else (FileRole.SEED, pairs)
    if pairs and pairs.layout.format == "synonym-template":
        return FileRole.SEED, pairs
    sources = _read(project, FileRole.SOURCE, path, name)
    named = sources.layout.languages if sources else []
    has_source, has_target = (any(is_among(tag, (each,)) for tag in named) for each in project.languages)
    is_in_doubt = pairs and isinstance(pairs.problem, ChoiceNeeded) and not _is_one_list(sources)
    if (has_source and has_target) or (is_in_doubt and not has_target):
        return FileRole.SEED, pairs
    is_target = has_target or _side_of(project, _terms(sources, project.source_language)) is Side.TARGET
    return (FileRole.TARGET, None) if is_target else (FileRole.SOURCE, sources)


def _running_text(project: Project, path: Path, name: str) -> str | None:
    """The start of a document, of an archive of them, or of a text file that holds sentences."""
    is_document = kind_of(path, name) is not None or _is_archive(path)
    if not is_document and not name.lower().endswith((".txt", ".md")):
        return None
    try:
        with closing(passages(path, name, project.source_language)) as pieces:
            text = "".join(islice(pieces, 20))[:SAMPLE_CHARACTERS]
    except FormatError:
        # Its import will say what is wrong.
        return "" if is_document else None
    lines = [line for line in text.splitlines() if line.strip()]
    return text if is_document or ("\t" not in text and are_sentences(lines)) else None


def _is_archive(path: Path) -> bool:
    """A workbook is a zip file too, but says what it is inside."""
    if not zipfile.is_zipfile(path):
        return tarfile.is_tarfile(path)
    with zipfile.ZipFile(path) as archive:
        return {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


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
    is_target = is_mostly(" ".join(texts), project.target_language, project.source_language)
    return Side.TARGET if is_target else Side.SOURCE

"""Guess what a dropped file holds. Its preview shows the guess, and lets the person change it."""

from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO

from sqlalchemy.orm import Session

from termloom.formats import ChoiceNeeded, Format, FormatError, Reading, ReadOptions, memories
from termloom.formats.archives import is_archive
from termloom.formats.documents.conversion import kind_of
from termloom.formats.documents.unwrapping import has_full_stops
from termloom.formats.language_choice import LanguageChoice
from termloom.formats.language_evidence import votes_for
from termloom.formats.languages import is_among
from termloom.formats.reader import READERS, TABLE_READERS, format_of
from termloom.formats.reading import ParsedFile, parse, reading_of
from termloom.formats.running_text import passages
from termloom.formats.table.table import SAMPLE_ROWS
from termloom.imports import choices, staging, uploads
from termloom.imports.choices import ImportChoices
from termloom.store import FileRole, Import, Project, Side, files
from termloom.store.postgres import stop_reading

SAMPLE_TERMS = 300
SAMPLE_CHARACTERS = 20_000
SHORTEST_LINE_OF_PROSE = 30

_AS_FOUND = ImportChoices()


def receive(
    session: Session,
    project: Project,
    role: FileRole | None,
    named_files: Iterable[tuple[str, IO[bytes]]],
    chosen: ImportChoices,
) -> list[Import]:
    """With no role, each gets the one that it seems to have. A corpus has no preview, so it starts now."""
    with uploads.all_or_none(session, project) as received:
        for name, file in named_files:
            received.append(uploads.receive(session, project, role or FileRole.SEED, name, file, chosen))
            if role is None:
                _recognise(session, project, received[-1])
    for upload in received:
        if upload.role.is_corpus:
            uploads.start(session, project, upload)
    return received


def _recognise(session: Session, project: Project, upload: Import) -> None:
    assert upload.file_id is not None
    with files.on_disk(session, upload.file_id) as path:
        stop_reading(session)
        role, reading = guess(project, path, upload.file_name)
    uploads.take_as(session, project, upload, role)
    if reading and not reading.problem:
        staging.stage(session, project, upload, reading, _AS_FOUND)


def guess(project: Project, path: Path, name: str) -> tuple[FileRole, Reading | None]:
    """With the file as it reads in that role, if all of it had to be parsed."""
    if memories.holds_sentences(path, name):
        return FileRole.MEMORY, None
    if (text := _running_text(project, path, name)) is not None:
        return FileRole.corpus_of(_side_of(project, [text])), None
    format = None
    try:
        format = format_of(path, _AS_FOUND, name)
        if format in TABLE_READERS:
            return _role_of_table(project, path, format), None
        parsed = parse(READERS[format].open(path, _options(project, FileRole.SEED)))
    except FormatError:
        # Its preview will say what is wrong, or ask.
        return FileRole.SEED if format == "omegat" else FileRole.SOURCE, None
    role = _role_of_entries(project, parsed, format)
    if not str(parsed.file.encoding).startswith("utf"):
        # The code page was chosen by both languages, and the role may have only one.
        return role, None
    options = _options(project, role)
    return role, memories.memory_of(parsed, options, name) if role is FileRole.MEMORY else reading_of(
        parsed, options
    )


def _role_of_entries(project: Project, parsed: ParsedFile, format: Format) -> FileRole:
    sources, targets = _first_terms(project, parsed, FileRole.SEED)
    if (sources and targets) or format == "synonym-template":
        return _role_of_pairs(sources, format)
    return FileRole.TARGET if targets else FileRole(_side_of(project, sources))


def _role_of_table(project: Project, path: Path, format: Format) -> FileRole:
    """By its first rows, which are tried as pairs and then as one list."""

    def tried_as(role: FileRole, encoding: str | None = None) -> ParsedFile:
        options = choices.read_options(project, role, ImportChoices(encoding=encoding))
        return parse(TABLE_READERS[format](path, memories.for_segments(options), SAMPLE_ROWS))

    pairs = tried_as(FileRole.SEED)
    sources, targets = _first_terms(project, pairs, FileRole.SEED)
    layout = pairs.file.layout
    # Two sheets that are joined have no layout.
    if layout is None or (sources and targets):
        return _role_of_pairs(sources, format)
    source_column, target_column = (f"term:{language}" for language in project.languages)
    if source_column in layout.roles and target_column in layout.roles:
        # An open question leaves only the preview's rows to go by.
        return _role_of_pairs(
            sources or [row[layout.roles.index(source_column)] for row in layout.rows], format
        )
    has_source, has_target = (
        any(is_among(tag, (each,)) for tag in layout.languages) for each in project.languages
    )
    if has_target or targets:
        return FileRole.SEED if has_source else FileRole.TARGET
    lexicon = tried_as(FileRole.SOURCE, layout.encoding)
    has_spare_column = lexicon.file.layout and {"ignore", "field"} & set(lexicon.file.layout.roles)
    if has_spare_column and isinstance(pairs.problem, ChoiceNeeded):
        return FileRole.SEED
    return FileRole(_side_of(project, *_first_terms(project, lexicon, FileRole.SOURCE)))


def _role_of_pairs(sources: list[str], format: Format) -> FileRole:
    is_memory = format in memories.MEMORY_FORMATS and memories.end_as_sentences(sources)
    return FileRole.MEMORY if is_memory else FileRole.SEED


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


def _options(project: Project, role: FileRole) -> ReadOptions:
    return choices.read_options(project, role, _AS_FOUND)


def _first_terms(project: Project, parsed: ParsedFile, role: FileRole) -> list[list[str]]:
    """In each language of that role."""
    choice = LanguageChoice(_options(project, role), parsed.entries)
    texts: dict[str, list[str]] = {language: [] for language in choice.options.languages}
    for term in (term for entry in parsed.entries for term in entry.terms):
        for _, language in choice.of_entry((term.language,)):
            if len(texts[language]) < SAMPLE_TERMS and (text := term.text.strip()):
                texts[language].append(text)
    return list(texts.values())


def _side_of(project: Project, texts: Iterable[str]) -> Side:
    votes = votes_for(" ".join(texts), project.target_language, project.source_language)
    return Side.TARGET if votes.lead > 0 else Side.SOURCE

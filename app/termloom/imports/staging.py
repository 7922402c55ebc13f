"""Keep a parsed file, so that its preview, its comparison and its import do not each parse it."""

import gzip
import json
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from termloom import projects
from termloom.formats import Entry, EntryTerm, Layout, Reading, ReadOptions
from termloom.formats.fields import Field, Fields
from termloom.formats.spool import Spool
from termloom.imports import choices
from termloom.imports.choices import ImportChoices
from termloom.store import Import, Project, files
from termloom.store.batches import in_batches
from termloom.store.postgres import stop_reading

_LAYOUT = TypeAdapter(Layout)
_Pairs = list[list[str]]


def reading_of(session: Session, project: Project, upload: Import, chosen: ImportChoices) -> Reading:
    """What is staged, if it was read with these choices; or else the file, parsed now."""
    if staged := _staged(session, project, upload, chosen):
        return staged
    assert upload.file_id is not None
    with files.on_disk(session, upload.file_id) as path:
        stop_reading(session)
        reading = choices.read(project, upload.role, path, upload.file_name, chosen)
    if upload.job is None and reading.problem is None:
        stage(session, project, upload, reading, chosen)
    return reading


def stage(
    session: Session, project: Project, upload: Import, reading: Reading, chosen: ImportChoices
) -> None:
    """As lines of JSON: the choices and the layout, and then the entries in batches."""
    with TemporaryFile() as file:
        with gzip.open(file, "wt", compresslevel=1, encoding="utf-8") as lines:
            start = [_how_read(project, upload, chosen), _LAYOUT.dump_python(reading.layout, mode="json")]
            print(json.dumps(start), file=lines)
            for batch in in_batches(reading.parsed):
                print(json.dumps(list(map(_packed, batch))), file=lines)
        file.seek(0)
        file_id = files.save(session, project.id, file)
    projects.lock(session, project)
    # Another request may have started the import meanwhile, and the worker may be reading what was staged.
    unused = file_id if upload.job else upload.staged_file_id
    upload.staged_file_id = upload.staged_file_id if upload.job else file_id
    session.commit()
    if unused:
        files.remove(session, unused)


def unstage(session: Session, upload: Import) -> None:
    if file_id := upload.staged_file_id:
        upload.staged_file_id = None
        session.commit()
        files.remove(session, file_id)


def _staged(session: Session, project: Project, upload: Import, chosen: ImportChoices) -> Reading | None:
    if upload.staged_file_id is None:
        return None
    with (
        files.on_disk(session, upload.staged_file_id) as path,
        gzip.open(path, "rt", encoding="utf-8") as lines,
    ):
        stop_reading(session)
        how_read, layout = json.loads(next(lines, "[null, null]"))
        if how_read != _how_read(project, upload, chosen):
            return None
        return Reading(_LAYOUT.validate_python(layout), Spool(_unpacked(lines)))


def _how_read(project: Project, upload: Import, chosen: ImportChoices) -> dict[str, Any]:
    options = choices.read_options(project, upload.role, chosen)
    return options.model_dump(mode="json", include=set(ReadOptions.model_fields))


def _packed(entry: Entry) -> list[object]:
    terms = [(term.language, term.text, term.status, term.draft, *term.fields) for term in entry.terms]
    details = entry.fields, entry.language_fields, entry.parents, entry.do_not_translate
    # Most entries have no details, and are read back faster without.
    return [
        entry.location,
        entry.id,
        terms,
        entry.definitions,
        entry.remarks,
        *(details if any(details) else ()),
    ]


def _unpacked(lines: Iterator[str]) -> Iterator[Entry]:
    for line in lines:
        for location, own_id, terms, definitions, remarks, *details in json.loads(line):
            yield Entry(
                location,
                own_id,
                [
                    EntryTerm(language, text, status, draft, _fields(fields) if fields else ())
                    for language, text, status, draft, *fields in terms
                ],
                definitions,
                tuple(map(tuple, remarks)),
                *(_details(*details) if details else ()),
            )


def _details(
    fields: _Pairs, by_language: dict[str, _Pairs], parents: list[str], do_not_translate: bool
) -> tuple[Any, ...]:
    language_fields = {language: _fields(each) for language, each in by_language.items()}
    return _fields(fields), language_fields, tuple(parents), do_not_translate


def _fields(pairs: _Pairs) -> Fields:
    return tuple(Field(*pair) for pair in pairs)

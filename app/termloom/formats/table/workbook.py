"""Get rows of text out of an XLSX, ODS or XLS file, or say what else the file is."""

import json
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

from termloom.formats.archives import MEGABYTE, check_zip
from termloom.formats.containers import COMPOUND_START, ENCRYPTED_STREAM, first_bytes, has_stream
from termloom.formats.errors import FormatError
from termloom.formats.table import workbook_worker
from termloom.formats.table.rows import Row

MAX_UNPACKED_BYTES = 500 * MEGABYTE

_ADVICE = "Save its terms as XLSX or as “CSV UTF-8”."
_FAULTS = {
    "password": "The file is protected by a password. Save a copy without one.",
    "size": f"The spreadsheet is too large: a sheet may span {workbook_worker.MAX_COLUMNS:,} columns and "
    f"{workbook_worker.MAX_CELLS:,} cells, empty ones included. Delete any stray cell far from the table, "
    "or save the table as “CSV UTF-8”.",
    "damage": f"The file is damaged, or is not a spreadsheet. {_ADVICE}",
}
_OTHER_DOCUMENTS = {
    "word/document.xml": "a Word document (DOCX)",
    "ppt/presentation.xml": "a PowerPoint presentation (PPTX)",
    "Index/Document.iwa": "a Numbers or Pages document",
}


class SheetRows(NamedTuple):
    """Some rows of one sheet, and the names of all sheets."""

    sheet: str
    rows: list[Row]
    sheets: list[str]


def workbook_format(path: Path) -> str:
    """One of xlsx, ods and xls. Other files come in the same two containers, and are refused by name."""
    if first_bytes(path, 4) == COMPOUND_START:
        return _compound_format(path)
    try:
        with zipfile.ZipFile(path) as archive:
            check_zip(archive, "The file", MAX_UNPACKED_BYTES)
            return _zipped_format(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise FormatError(_FAULTS["damage"]) from error


def batches(path: Path, sheet: str | None, max_rows: int | None) -> Generator[SheetRows, None, None]:
    """The rows that are not blank, of one sheet or else of each visible one."""
    command = [sys.executable, "-P", workbook_worker.__file__, json.dumps([str(path), sheet, max_rows])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as worker:
        sheets: list[str] = []
        try:
            # A line without its end was cut off when the worker died.
            for message in (json.loads(line) for line in worker.stdout or () if line.endswith(b"\n")):
                sheets = message.get("sheets", sheets)
                if message.get("fault") == "sheet":
                    raise FormatError(f"There is no sheet “{sheet}”. The file has “{'”, “'.join(sheets)}”.")
                if "fault" in message:
                    raise FormatError(_FAULTS[message["fault"]])
                if "rows" in message:
                    yield SheetRows(message["sheet"], [Row(*row) for row in message["rows"]], sheets)
            if status := worker.wait():
                # A signal ends the worker when it meets a limit.
                raise FormatError(_FAULTS["size" if status < 0 else "damage"])
        finally:
            worker.kill()


def _compound_format(path: Path) -> str:
    if has_stream(path, ENCRYPTED_STREAM):
        raise FormatError(_FAULTS["password"])
    if has_stream(path, "WordDocument") and not has_stream(path, "Workbook"):
        raise _not_a_spreadsheet("a Word document (DOC)")
    return "xls"


def _zipped_format(archive: zipfile.ZipFile) -> str:
    names = set(archive.namelist())
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise FormatError(_FAULTS["password"])
    for name, kind in _OTHER_DOCUMENTS.items():
        if name in names:
            raise _not_a_spreadsheet(kind)
    if "[Content_Types].xml" in names:
        return "xlsx"
    if "mimetype" not in names:
        raise FormatError("The file is a ZIP archive. Unpack it, and choose the file that holds the terms.")
    with archive.open("mimetype") as mimetype:
        if b"spreadsheet" not in mimetype.read(100):
            raise _not_a_spreadsheet("a document (ODT or the like)")
    return "ods"


def _not_a_spreadsheet(kind: str) -> FormatError:
    return FormatError(f"The file is {kind}, not a spreadsheet. {_ADVICE}")

"""Hand a file to the reader of its format."""

import re
from pathlib import Path

from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions
from termloom.formats.records import Reading
from termloom.formats.table.reading import read_table

# Formats are told by their first bytes, since a file's name often lies.
_UNREADABLE_STARTS = {
    rb"PK\x03\x04": "a spreadsheet, document or ZIP archive (XLSX, ODS, DOCX)",
    rb"\xd0\xcf\x11\xe0": "an Excel or Word file (XLS, DOC)",
    rb"%PDF-": "a PDF",
    rb"\x1f\x8b": "a gzip archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\{\\rtf": "formatted text (RTF)",
    rb"(?i)\s*<(\?xml|!doctype|html|martif|tbx|mtf)\b": "XML or HTML",
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*"': "JSON",
    rb"format-version:": "an OBO ontology",
    rb"@prefix\s": "RDF (Turtle)",
}
# Without byte-order marks and NULs, markup in UTF-16 looks as it does in UTF-8.
_BYTE_ORDER_MARK = re.compile(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)")


def read(path: Path, options: ReadOptions, name: str | None = None) -> Reading:
    """Open a file of terms. `name` is what the user calls it, if that is not the name it is stored under."""
    name = name or path.name
    try:
        with path.open("rb") as file:
            start = _BYTE_ORDER_MARK.sub(b"", file.read(256)).replace(b"\0", b"")
    except OSError as error:
        raise FormatError(f"{name} cannot be opened: {error.strerror}.") from error
    for pattern, kind in _UNREADABLE_STARTS.items():
        if re.match(pattern, start):
            raise FormatError(
                f"{name} is {kind}, which Termloom cannot read. "
                "Save its terms as CSV, as TSV or one per line; in Excel, choose “CSV UTF-8”."
            )
    return read_table(path, options)

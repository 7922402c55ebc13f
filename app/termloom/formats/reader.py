"""Hand a file to the reader of its format."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from termloom.formats.containers import first_bytes
from termloom.formats.errors import FormatError
from termloom.formats.options import Format, ReadOptions
from termloom.formats.readers import babelon, omegat, rf2, robot
from termloom.formats.readers.jsonl import read_jsonl
from termloom.formats.readers.multiterm import read_multiterm
from termloom.formats.readers.obo import read_obo
from termloom.formats.readers.po import read_po
from termloom.formats.readers.rrf import read_rrf
from termloom.formats.readers.skos import read_skos
from termloom.formats.readers.tbx import read_tbx
from termloom.formats.readers.tmx import read_tmx
from termloom.formats.readers.xliff import read_xliff
from termloom.formats.reading import RawFile, Reading, parse, reading_of
from termloom.formats.table.delimited import read_table
from termloom.formats.table.spreadsheet import read_spreadsheet


@dataclass(frozen=True)
class Reader:
    open: Callable[[Path, ReadOptions], RawFile]
    # A pattern that the file starts with; see `_start_of`.
    content: str | None = None
    # Endings of the file's name, in lower case. Names often lie, so they count only if no content fits.
    names: tuple[str, ...] = ()


# Up to the name of an XML file's root element, past any declaration, comments and DOCTYPE.
_XML_ROOT = r"(?s:(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>)*+)<(\w+:)?"
_COMMENTS = r"(?>\s+|#[^\r\n]*)*+"
_TURTLE = rf"{_COMMENTS}(@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:|base)\s*<|<\w+:[^\s>]*> +(a|<[^\s>]*>) )"
_OBO_HEADER = r"(?>\s+|![^\r\n]*|(?!format-version)[\w-]+: [^\r\n]*)*+"

# The first that fits is taken. A file that none fits is a table.
READERS: dict[Format, Reader] = {
    "tbx": Reader(read_tbx, rf"{_XML_ROOT}(martif|tbx|TBX)[\s>/]", (".tbx", ".tbxm")),
    "multiterm": Reader(read_multiterm, rf"{_XML_ROOT}mtf[\s>/]"),
    "tmx": Reader(read_tmx, rf"{_XML_ROOT}tmx[\s>/]", (".tmx",)),
    "xliff": Reader(read_xliff, rf"{_XML_ROOT}xliff[\s>/]", (".xlf", "xliff")),
    "skos": Reader(read_skos, rf"{_XML_ROOT}RDF[\s>/]|{_TURTLE}", (".ttl", ".rdf", ".skos", ".nt", ".owl")),
    "obo": Reader(read_obo, rf"{_OBO_HEADER}(format-version:|\[Term\]\s+id:)", (".obo",)),
    "rrf": Reader(read_rrf, r"\s*\w+\|[A-Z]{3}\|[A-Za-z]\|([^|\r\n]*\|){15}", (".rrf",)),
    "rf2": Reader(rf2.read_descriptions, rf2.CONTENT),
    "po": Reader(read_po, rf'{_COMMENTS}msg(id|ctxt)\s+"', (".po", ".pot")),
    "jsonl": Reader(read_jsonl, r'\s*\{[^\r\n]*"terms"\s*:', (".jsonl", ".ndjson")),
    "spreadsheet": Reader(read_spreadsheet, r"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "babelon": Reader(babelon.read_babelon, babelon.CONTENT),
    "synonym-template": Reader(robot.read_synonym_template, robot.CONTENT),
    "omegat": Reader(omegat.read_omegat, omegat.CONTENT, (".utf8", ".tab")),
    "table": Reader(read_table),
}
# What their columns are depends on the languages that are asked for. They can stop after so many rows.
TABLE_READERS: dict[Format, Callable[[Path, ReadOptions, int], RawFile]] = {
    "table": read_table,
    "spreadsheet": read_spreadsheet,
}

_UNREADABLE_STARTS = {
    r"%PDF-": "a PDF",
    r"\x1f\x8b": "a gzip archive",
    r"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    r"\{\\rtf": "formatted text (RTF)",
    # A term may hold markup too, but it neither declares anything nor opens one element in another.
    rf"(?i:\s*<(\?xml|!doctype|!--|html))|{_XML_ROOT}[\w.-]+(\s[^>]*(xmlns|version=)|[^<>]*>\s*<\w)": (
        "XML or HTML other than TBX, MultiTerm, SKOS, TMX and XLIFF"
    ),
    r'\s*(\[\s*)?\{\s*"|\s*\[\s*"': "JSON",
}
# As Trados keeps its memories and termbases.
_DATABASE = r"SQLite format 3|\x01Standard (Jet|ACE) DB"
_BYTE_ORDER_MARK = re.compile(r"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)+")
_START_BYTES = 32_768


def read(path: Path, options: ReadOptions, name: str | None = None) -> Reading:
    """Parse a file of terms. `name` is what the user calls it, if that is not the name it is stored under."""
    chosen = format_of(path, options, name or path.name)
    return reading_of(parse(READERS[chosen].open(path, options)), options)


def format_of(path: Path, options: ReadOptions, name: str) -> Format:
    start = _start_of(path, name)
    if not start.strip() and path.stat().st_size < _START_BYTES:
        raise FormatError(f"{name} is empty. Give it one term, or one pair of terms, per line.")
    return options.format or _told_by_content(start, name) or _told_by_name(name)


def _start_of(path: Path, name: str) -> str:
    """One character for each byte. Without byte-order mark and NULs, UTF-16 looks as UTF-8 does."""
    try:
        return _BYTE_ORDER_MARK.sub("", first_bytes(path, _START_BYTES).decode("latin-1").replace("\0", ""))
    except OSError as error:
        raise FormatError(f"{name} cannot be opened: {error.strerror}.") from error


def _told_by_content(start: str, name: str) -> Format | None:
    for format, reader in READERS.items():
        if reader.content and re.match(reader.content, start):
            return format
    if re.match(_DATABASE, start):
        raise FormatError(
            f"{name} is a program’s own database, which Termloom cannot read. "
            "Export it from there: a translation memory as TMX, and a termbase as TBX or MultiTerm XML."
        )
    for pattern, kind in _UNREADABLE_STARTS.items():
        if re.match(pattern, start):
            raise FormatError(
                f"{name} is {kind}, which Termloom cannot read. "
                "Save its terms as CSV, as TSV or one per line; in Excel, choose “CSV UTF-8”."
            )
    return None


def _told_by_name(name: str) -> Format:
    return next((format for format, each in READERS.items() if name.lower().endswith(each.names)), "table")

"""Read a corpus: plain text, or an archive of plain texts, as a stream of passages."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from termloom.formats.archives import MEGABYTE, unpacked
from termloom.formats.decoding import open_text
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions

MAX_TEXT_BYTES = 200 * MEGABYTE

_NOT_TEXT = {
    rb"%PDF-": "a PDF",
    rb"\xd0\xcf\x11\xe0": "a Word or Excel file",
    rb"PK\x03\x04|\x1f\x8b": "an archive or document within an archive",
    rb"\{\\rtf": "formatted text (RTF)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)\b": "XML or HTML",
}
_LAST_BREAK = re.compile(r"(?s).*[\s。、]")


def passages(
    path: Path,
    name: str,
    language: str,
    encoding: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Iterator[str]:
    """Pieces of bounded length, however long the lines are. Each file ends in a line break."""
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise FormatError(f"{name} is larger than the limit of {MAX_TEXT_BYTES // MEGABYTE} MB. Split it.")
    with unpacked(path, name, MAX_TEXT_BYTES) as members:
        if {"[Content_Types].xml", "mimetype"} & {member_name for member_name, _ in members}:
            raise FormatError(
                f"{name} is an office document, not plain text. Save it as a text file (UTF-8)."
            )
        total, done, has_text = sum(member.stat().st_size for _, member in members), 0, False
        for member_name, member in members:
            shown = name if member_name == name else f"{member_name} in {name}"
            for passage, position in _read(member, shown, language, encoding):
                has_text = has_text or not passage.isspace()
                if progress:
                    progress((done + position) / total)
                yield passage
            done += member.stat().st_size
            yield "\n"
    if not has_text:
        raise FormatError(f"{name} holds no text.")


def _read(path: Path, name: str, language: str, encoding: str | None) -> Iterator[tuple[str, int]]:
    """Each passage, with how many bytes have been read."""
    with path.open("rb") as file:
        start = file.read(256)
    for pattern, kind in _NOT_TEXT.items():
        if re.match(pattern, start):
            raise FormatError(f"{name} is {kind}, not plain text. Save it as a text file (UTF-8).")
    try:
        text = open_text(path, ReadOptions(languages=(language,), encoding=encoding))
        rest, position = "", 0
        for more in text.pieces():
            cut = whole.end() if (whole := _LAST_BREAK.match(more)) else len(more)
            position += len(more.encode(text.encoding, "replace"))
            yield (rest + more[:cut]).replace("\0", " "), min(position, path.stat().st_size)
            rest = more[cut:]
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from error
    if rest:
        yield rest.replace("\0", " "), path.stat().st_size

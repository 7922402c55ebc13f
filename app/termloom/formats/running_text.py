"""Read a corpus: plain text, a document, or an archive of them, as a stream of passages."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, pairwise
from pathlib import Path

from termloom.formats.archives import MEGABYTE, OFFICE_MEMBERS, unpacked
from termloom.formats.containers import first_bytes
from termloom.formats.decoding import PIECE_LENGTH, open_text
from termloom.formats.documents import unwrapping
from termloom.formats.documents.conversion import Converter, kind_of, refuse_encrypted
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions

MAX_TEXT_BYTES = 200 * MEGABYTE

_NOT_TEXT = {
    rb"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    rb"PK\x03\x04|\x1f\x8b": "an archive, or a document other than DOCX, within an archive",
    rb"\{\\rtf": "formatted text (RTF)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|tmx|xliff)\b": "XML",
}
_ADVICE = "Save it as DOCX, PDF, HTML or a text file (UTF-8)."
_HOLDS_ENTRIES = re.compile(r"(?i)\.(tmx|xlf|\w*xliff|tbx|po|xlsx)$")
_LAST_BREAK = re.compile(r"(?s).*[\s。、]")


def passages(
    path: Path,
    name: str,
    language: str,
    encoding: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Generator[str]:
    """Pieces of bounded length, however long the lines are. Each file ends in a line break."""
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise _too_large(name)
    options = ReadOptions(languages=(language,), encoding=encoding)
    files = (
        nullcontext([(name, path)]) if kind_of(path, name) == "DOCX" else unpacked(path, name, MAX_TEXT_BYTES)
    )
    with files as members, Converter() as converter:
        if OFFICE_MEMBERS & {member_name for member_name, _ in members}:
            raise FormatError(f"{name} is an office document other than DOCX. {_ADVICE}")
        total, done = sum(member.stat().st_size for _, member in members), 0.0
        length, has_text = 0, False
        for member_name, member in members:
            shown = name if member_name == name else f"{member_name} in {name}"
            if member != path and _HOLDS_ENTRIES.search(member_name.removesuffix(".gz")):
                raise FormatError(f"{shown} is not running text. Unpack it, and import it by itself.")
            if kind := kind_of(member, member_name):
                read = _of_document(list(converter.paragraphs(member, shown, kind, options)))
            else:
                read = _of_text(member, shown, options)
            for passage, share in read:
                has_text = has_text or not passage.isspace()
                if (length := length + len(passage)) > MAX_TEXT_BYTES:
                    raise _too_large(name)
                if progress:
                    progress((done + share * member.stat().st_size) / total)
                yield passage
            done += member.stat().st_size
            yield "\n"
    if not has_text:
        raise FormatError(f"{name} holds no text.")


def _of_document(paragraphs: list[str]) -> Iterator[tuple[str, float]]:
    """Each passage, with the share of the file that has been read."""
    text, position = "\n".join(paragraphs), 0
    for passage in _whole_words(text[n : n + PIECE_LENGTH] for n in range(0, len(text), PIECE_LENGTH)):
        position += len(passage)
        yield passage, position / len(text)


def _of_text(path: Path, name: str, options: ReadOptions) -> Iterator[tuple[str, float]]:
    refuse_encrypted(path, name)
    start = first_bytes(path, 256)
    for pattern, kind in _NOT_TEXT.items():
        if re.match(pattern, start):
            raise FormatError(f"{name} is {kind}, which cannot be a corpus. {_ADVICE}")
    try:
        text, position = open_text(path, options), 0
        for passage in _whole_words(text.pieces()):
            position += len(passage.encode(text.encoding, "replace"))
            unwrapped = unwrapping.of_plain_text(passage, options.languages[0])
            yield unwrapped, min(position / path.stat().st_size, 1)
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from error


def _whole_words(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for more, following in pairwise(chain(pieces, [""])):
        cut = whole.end() if following and (whole := _LAST_BREAK.match(more)) else len(more)
        yield (rest + more[:cut]).replace("\0", " ")
        rest = more[cut:]


def _too_large(name: str) -> FormatError:
    return FormatError(f"{name} is larger than the limit of {MAX_TEXT_BYTES // MEGABYTE} MB. Split it.")

"""Stream the statements of a Turtle or RDF/XML file. The parser opens nothing that they refer to."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pyoxigraph import Quad, RdfFormat, parse

from termloom.formats.decoding import TextFile
from termloom.formats.errors import FormatError
from termloom.formats.readers.xml_stream import MAX_DEPTH, checked_pieces

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Stands before an IRI that the file gives as relative.
BASE = "http://base.invalid/"

# Turtle can start with “<” too, but an IRI has no space in it.
_XML = re.compile(r"[\ufeff\s]*<([?!]|[\w:]+\s)")
_POSITION = re.compile(r"^Parser error [^:]*: ")


def statements(file: TextFile) -> Iterator[Quad]:
    is_xml = _XML.match(next(file.pieces(), ""))
    syntax = RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE
    stream = _Stream(checked_pieces(file) if is_xml else _turtle(file))
    try:
        yield from parse(io.BufferedReader(stream), syntax, base_iri=BASE, lenient=True)
    except SyntaxError as error:
        cause = _POSITION.sub("", error.msg)[:200]
        place = f"Line {error.lineno}" if error.lineno else f"The file, at or before line {stream.lines + 1},"
        raise FormatError(f"{place} is not valid {syntax.name}: {cause}.") from error
    except MemoryError as error:
        raise FormatError(f"Line {stream.lines + 1} holds a text too long to read. Shorten it.") from error


def _turtle(file: TextFile) -> Iterator[bytes]:
    quoted = 0
    for number, line in file.lines():
        # Statements about statements nest on the parser's stack, which a deep one would overflow.
        quoted += line.count("<<(") + line.count("{|")
        if quoted > MAX_DEPTH:
            raise FormatError(
                f"Line {number}: the file has more than the limit of {MAX_DEPTH} statements about statements "
                "(RDF 1.2). Save it without them."
            )
        yield f"{line}\n".encode()


class _Stream(io.RawIOBase):
    """Pieces of bytes, as a file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.pieces, self.piece, self.lines = pieces, io.BytesIO(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not (size := self.piece.readinto(buffer)) and (piece := next(self.pieces, None)) is not None:
            self.piece = io.BytesIO(piece)
            self.lines += piece.count(b"\n")
        return size

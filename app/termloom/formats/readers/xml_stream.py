"""Read XML a piece at a time. Nothing that a file refers to is ever opened."""

import re
from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from termloom.formats.decoding import TextFile
from termloom.formats.errors import FormatError
from termloom.formats.text import excerpt

MAX_DEPTH = 100
MAX_ELEMENTS_PER_ENTRY = 100_000

# XML forbids these, even as references, and would refuse the whole file for one.
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(x0*(1[\da-fA-F]|[0-8bcefBCEF])|0*([0-8]|1[124-9]|2\d|3[01]));"
)
_WHITE_SPACE = re.compile(r"[\x0b\x0c]|&#(x0*[bcBC]|0*1[12]);")
_UNFINISHED_REFERENCE = re.compile(r"&#?\w{0,6}\Z")
# Ontology editors abbreviate addresses in this way. Such an entity cannot refer to another, or to a file.
_ADDRESS = re.compile(r"https?://[^&%<>\s]{1,200}")
# Once the text is decoded the declaration has no use, and is often out of date.
_DECLARATION = re.compile(r"^\ufeff*(\s*)(<\?xml\s[^>\n]*>)?")


@dataclass(frozen=True)
class XmlRecord:
    """An element with all that is in it. Names have no prefix: `xml:lang` is `lang`."""

    location: str
    element: Element
    root_attributes: dict[str, str]
    # Those of all the elements around it. Of two with one name, the nearer counts.
    inherited: ChainMap[str, str]


def records(file: TextFile, names: Collection[str]) -> Iterator[XmlRecord]:
    """The outermost elements that have one of these names."""
    parser = _Parser(names)
    for piece in _pieces(file):
        yield from parser.feed(piece)
    yield from parser.feed(b"", is_last=True)


def checked_pieces(file: TextFile) -> Iterator[bytes]:
    """The file in UTF-8 for another parser, each piece only after it has passed the checks here."""
    parser = _Parser(())
    for piece in _pieces(file):
        parser.feed(piece)
        yield piece
    parser.feed(b"", is_last=True)


def text_of(element: Element) -> str:
    """With the text of inline markup, such as a subscript."""
    return "".join(element.itertext())


def _pieces(file: TextFile) -> Iterator[bytes]:
    """With a control character that XML allows for each that it forbids, so that only its entry is lost."""
    held = ""
    for number, piece in enumerate(file.pieces()):
        piece = held + (piece if number else _DECLARATION.sub(r"\1", piece))
        unfinished = _UNFINISHED_REFERENCE.search(piece, max(len(piece) - 8, 0))
        held = unfinished[0] if unfinished else ""
        yield _CONTROL_CHARACTER.sub(_allowed, piece.removesuffix(held)).encode()
    if held:
        yield held.encode()


def _allowed(control: re.Match[str]) -> str:
    return " " if _WHITE_SPACE.fullmatch(control[0]) else "\x7f"


class _Parser:
    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.depth = self.count = self.record_depth = self.record_line = self.record_size = 0
        self.root_attributes: dict[str, str] = {}
        self.inherited: ChainMap[str, str] = ChainMap()
        self.builder: TreeBuilder | None = None
        self.finished: list[XmlRecord] = []
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._text
        self.expat.EntityDeclHandler = self._check_declaration
        self.expat.SkippedEntityHandler = self._refuse_reference

    def feed(self, piece: bytes, is_last: bool = False) -> list[XmlRecord]:
        try:
            self.expat.Parse(piece, is_last)
        except expat.ExpatError as error:
            cause = "the file ends too early" if is_last else expat.ErrorString(error.code)
            raise FormatError(
                f"Line {error.lineno}, column {error.offset + 1} is not valid XML: {cause}. "
                "Correct it, or export the file again."
            ) from error
        finished, self.finished = self.finished, []
        return finished

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self._fault(f"elements are nested deeper than the limit of {MAX_DEPTH}.")
        name = name.rpartition(":")[2]
        attributes = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        if self.depth == 1:
            self.root_attributes = attributes
        if self.builder is None and name in self.names:
            self.builder, self.record_size = TreeBuilder(), 0
            self.record_depth, self.record_line = self.depth, self.expat.CurrentLineNumber
        if self.builder:
            self.record_size += 1
            if self.record_size > MAX_ELEMENTS_PER_ENTRY:
                raise self._fault(f"an entry has more than the limit of {MAX_ELEMENTS_PER_ENTRY:,} elements.")
            self.builder.start(name, attributes)
        else:
            self.inherited = self.inherited.new_child(attributes)

    def _end(self, name: str) -> None:
        if self.builder:
            element = self.builder.end(name.rpartition(":")[2])
            if self.depth == self.record_depth:
                self.builder, self.count = None, self.count + 1
                # Some tools write the whole file on one line.
                location = f"entry {self.count}, line {self.record_line}"
                self.finished.append(XmlRecord(location, element, self.root_attributes, self.inherited))
        else:
            self.inherited = self.inherited.parents
        self.depth -= 1

    def _text(self, text: str) -> None:
        if self.builder:
            self.builder.data(text)

    def _check_declaration(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if not self.names and not is_parameter and _ADDRESS.fullmatch(value or ""):
            return
        raise self._fault(
            f"the file declares the XML entity {excerpt(name)}, and entities are not safe to read. "
            "Save it without them, or write out the text that they stand for."
        )

    def _refuse_reference(self, name: str, _: bool) -> None:
        raise self._fault(f"the XML entity {excerpt(name)} is unknown. Write out the text it stands for.")

    def _fault(self, cause: str) -> FormatError:
        return FormatError(f"Line {self.expat.CurrentLineNumber}: {cause}")

"""The one way to open text. A file is read right, or refused until its encoding is chosen."""

import codecs
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

import charset_normalizer
import regex
from charset_normalizer.utils import any_specified_encoding

from termloom.formats.code_pages import ENCODING_NAMES, code_pages
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.text import excerpt

PIECE_LENGTH = 50_000

_SAMPLE_BYTES = 256 * 1024
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]{0,3}\Z")
_MAX_CHAOS = 0.5
# A byte that did not decode, the NULs of UTF-16, or the escape that starts Japanese in ISO-2022-JP.
_UNDECODED = re.compile(r"[\ud800-\udfff]|\x00.\x00|\x1b\$[@B]")
# Any bytes decode in a code page. In the wrong one they give what no language writes: a capital or a sign
# within a word, a word of accents alone, half-width kana, or Cyrillic without one small letter.
_GARBLED = regex.compile(
    r"(?sV1)\p{Ll}[\p{Lu}--\p{ASCII}]|\p{L}[[\p{S}\p{No}\p{Cc}\p{Co}‚„†‡‰§¶¡¿«]--[\p{ASCII}´®™°×]]\p{L}"
    r"|[À-ÿ]{5}|[\uff61-\uff9f]|\A(?=.*[А-Я]{4})[^а-я]*\Z"
)


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

    def pieces(self) -> Iterator[str]:
        """The text in pieces of bounded length, with line feeds for line ends."""
        return self._checked(lambda file: file.read(PIECE_LENGTH))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without line end or byte-order mark."""
        lines = self._checked(lambda file: file.readline())
        return enumerate((line.removesuffix("\n").lstrip("\ufeff") for line in lines), start=1)

    def _checked(self, read: Callable[[TextIO], str]) -> Iterator[str]:
        line = 1
        with self.path.open(encoding=self.encoding, errors="surrogateescape") as file:
            try:
                while text := read(file):
                    if bad := _UNDECODED.search(text):
                        line += text.count("\n", 0, bad.start())
                        raise _ask(f"Line {line} is not {self.encoding} text")
                    yield text
                    line += text.count("\n")
            except UnicodeError as error:
                raise _ask(f"The file is not {self.encoding} text") from error


def open_text(path: Path, options: ReadOptions) -> TextFile:
    """In the chosen encoding; or else as Unicode, as it declares, or as Windows saves its language."""
    if options.encoding:
        return TextFile(path, _encoding_name(options.encoding))
    with path.open("rb") as file:
        blocks = iter(partial(_block, file), b"")
        start = next(blocks, b"")
        # ASCII is the same in all of them, so only a part with other bytes can tell.
        telling = (block for block in chain([start], blocks) if b"\0" in block or not block.isascii())
        sample = next(telling, start)
    declared = any_specified_encoding(start, search_zone=1024) or "utf"
    # As browsers do, since files that declare the one are written in the other.
    declared = "cp1252" if declared == "latin_1" else declared
    legacy = code_pages(options.languages) if declared.startswith(("utf", "ascii")) else [declared]
    unmarked = ["utf_16_le", "utf_16_be"] if b"\0" in sample else []
    matches = charset_normalizer.from_bytes(
        sample,
        cp_isolation=["utf_8", "utf_16", "utf_32", *unmarked, *legacy],
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    sound = [each for each in matches if _is_sound(each)]
    # Bytes are not valid Unicode by chance, though they are valid in a code page.
    unicode = [each for each in sound if each.encoding.startswith("utf")]
    if not sample or unicode or len(sound) == 1:
        names = [each.encoding for each in unicode or sound] or ["utf_8"]
        return TextFile(path, _encoding_name("utf_8" if "utf_8" in names else names[0]))
    raise _ask("The file is not UTF-8 text", *(each.encoding for each in sound))


def _block(file: BinaryIO) -> bytes:
    """Some bytes that end with a whole character."""
    block = file.read(_SAMPLE_BYTES)
    if b"\0" in block:
        return block
    rest = file.readline(_SAMPLE_BYTES)
    return block + (rest if len(rest) < _SAMPLE_BYTES else _LAST_CHARACTER.sub(b"", rest))


def _is_sound(match: charset_normalizer.CharsetMatch) -> bool:
    if match.bom or match.encoding == "utf_8":
        return not _UNDECODED.search(str(match))
    return match.chaos < _MAX_CHAOS and not _GARBLED.search(str(match))


def _encoding_name(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise FormatError(
            f"{excerpt(name)} is not an encoding. Choose one such as utf-8, windows-1252 or shift-jis."
        ) from None
    return codecs.lookup(name).name


def _ask(cause: str, *likely: str) -> ChoiceNeeded:
    answers = (PossibleAnswer(ENCODING_NAMES.get(each, each), {"encoding": each}) for each in likely)
    return ChoiceNeeded(f"{cause}. Save it as UTF-8, or choose its encoding.", *answers)

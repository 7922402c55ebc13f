"""Turn a file's bytes into lines of text."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from termloom.formats.errors import FormatError
from termloom.formats.text import excerpt

# Term lists are too short to tell one Latin code page from another, so only the commonest takes part.
_DETECTED_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932"]
_UNDECODABLE_BYTE = re.compile(r"[\udc80-\udcff]")


def detect_encoding(path: Path) -> str:
    match = charset_normalizer.from_path(
        path, cp_isolation=_DETECTED_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise FormatError(
            "The file is not text, or its encoding is unusual. Save it as “CSV UTF-8”, or choose its encoding."
        )
    return encoding_name(match.encoding)


def encoding_name(name: str) -> str:
    """The standard spelling of a text encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise FormatError(
            f"{excerpt(name)} is not an encoding. Choose one such as utf-8, windows-1252 or shift-jis."
        ) from None
    return codecs.lookup(name).name


def read_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, without line end or byte-order mark."""
    advice = "Choose the encoding that the file was saved in, or save it as “CSV UTF-8”."
    # Escaping bad bytes delays the failure until their line is known.
    with path.open(encoding=encoding, errors="surrogateescape") as file:
        try:
            for number, line in enumerate(file, start=1):
                if _UNDECODABLE_BYTE.search(line):
                    raise FormatError(f"Line {number} is not {encoding} text: {excerpt(line)}. {advice}")
                yield number, line.removesuffix("\n").lstrip("\ufeff")
        except UnicodeError as error:
            raise FormatError(f"The file is not {encoding} text. {advice}") from error

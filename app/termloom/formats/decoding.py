"""Find a file's encoding, and turn its bytes into lines of text."""

import codecs
import math
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from termloom.formats.archives import MEGABYTE
from termloom.formats.errors import FormatError
from termloom.formats.languages import is_among
from termloom.formats.options import ReadOptions
from termloom.formats.text import excerpt

# Term lists are too short to tell one legacy encoding from another, so only likely ones take part.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MAX_CHAOS = 0.2
# Detection holds the file in memory. Larger files come from programs, which keep to their format's rule.
_MAX_DETECTED_BYTES = 8 * MEGABYTE
_DECLARATION = re.compile(rb"""(?:<\?xml[^>]*encoding=["']|"Content-Type:.*charset=(?!CHARSET))([\w.-]+)""")
# A byte that did not decode, or the NULs of UTF-16 read as something else.
_MISDECODED = re.compile(r"[\ud800-\udfff]|\x00.\x00")


def encoding_of(path: Path, options: ReadOptions) -> str:
    """The encoding that was chosen, or else the one detected."""
    may_be_japanese = not options.languages or is_among("ja", options.languages)
    return encoding_name(options.encoding or detect_encoding(path, may_be_japanese))


def declared_encoding_of(path: Path, options: ReadOptions) -> str:
    """As `encoding_of`, for a format whose files may be huge, and may declare their encoding."""
    if options.encoding:
        return encoding_name(options.encoding)
    with path.open("rb") as file:
        start = file.read(32_768)
    found = _DECLARATION.search(start)
    declared = encoding_name(found[1].decode()) if found else "utf-8"
    legacy = None if declared.startswith("utf") else declared
    if path.stat().st_size > _MAX_DETECTED_BYTES:
        return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else legacy or "utf-8"
    try:
        detected = encoding_of(path, options)
    except FormatError:
        return legacy or "utf-8"
    # An editor that saves a file as Unicode leaves its declaration as it was.
    return detected if detected.startswith("utf") else legacy or detected


def warnings_about_encoding(encoding: str, options: ReadOptions) -> Iterator[str]:
    if options.encoding is None and encoding not in ("utf-8", "utf-16", "utf-32"):
        yield f"The encoding was guessed to be {encoding}. If letters look wrong, choose another."


def detect_encoding(path: Path, may_be_japanese: bool) -> str:
    candidates = [*_USUAL_ENCODINGS, "cp932"] if may_be_japanese else _USUAL_ENCODINGS
    matches = charset_normalizer.from_path(
        path, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False
    )
    # Terms such as "IgA腎症" score as chaos, but bytes are not valid UTF-8 by chance.
    match = next((each for each in matches if each.encoding == "utf_8"), matches.best())
    if match is None or (match.encoding != "utf_8" and not match.bom and match.chaos > _MAX_CHAOS):
        raise FormatError(
            "The file is not text, or has a rare encoding. Save it as “CSV UTF-8”, or choose its encoding."
        )
    return match.encoding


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
                text = line.removesuffix("\n")
                # Searching every line would take longer than all else that is done with it.
                if ("\0" in text or not text.isascii()) and _MISDECODED.search(text):
                    raise FormatError(f"Line {number} is not {encoding} text: {excerpt(text)}. {advice}")
                yield number, text.lstrip("\ufeff")
        except UnicodeError as error:
            raise FormatError(f"The file is not {encoding} text. {advice}") from error

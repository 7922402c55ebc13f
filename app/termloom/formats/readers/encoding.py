"""The encoding of a file that may be huge, and may declare it."""

import codecs
import re
from pathlib import Path

from termloom.formats.archives import MEGABYTE
from termloom.formats.decoding import detect_encoding, encoding_name
from termloom.formats.errors import FormatError
from termloom.formats.languages import is_among
from termloom.formats.options import ReadOptions

# Detection holds the file in memory. Larger files come from programs, which keep to their format's rule.
_MAX_DETECTED_BYTES = 8 * MEGABYTE
_DECLARATION = re.compile(rb"""(?:<\?xml[^>]*encoding=["']|"Content-Type:.*charset=(?!CHARSET))([\w.-]+)""")


def encoding_of(path: Path, options: ReadOptions) -> str:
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
        detected = encoding_name(detect_encoding(path, is_among("ja", options.languages or ("ja",))))
    except FormatError:
        return legacy or "utf-8"
    # An editor that saves a file as Unicode leaves its declaration as it was.
    return detected if detected.startswith("utf") else legacy or detected

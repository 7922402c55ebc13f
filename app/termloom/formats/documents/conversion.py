"""Tell a document from other files, and get its paragraphs, or say why it has none."""

import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Literal

from termloom.formats.archives import MEGABYTE, check_zip
from termloom.formats.containers import ENCRYPTED_STREAM, ZIP_START, first_bytes, has_stream, names_in_zip
from termloom.formats.decoding import open_text
from termloom.formats.documents import unwrapping, worker
from termloom.formats.errors import FormatError
from termloom.formats.options import ReadOptions

Kind = Literal["PDF", "DOCX", "HTML"]

MAX_MARKUP_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 300 * MEGABYTE

_HTML_START = re.compile(
    rb"(?is)(?>[\s\xef\xbb\xbf\xff\xfe]+|<\?xml.*?>|<!--.*?-->)*+<(!doctype\s+html|html|head|body)[\s>]"
)
_FAULTS = {
    "password": "is encrypted with a password. Save a copy without one.",
    "scan": "is a scan: its pages are pictures, with no text layer. Run text recognition (OCR) on it first.",
    "pages": f"has more than the limit of {worker.MAX_PAGES:,} pages. Split it.",
    "size": f"is too large or too complex: a document may hold {MAX_MARKUP_BYTES // MEGABYTE} MB of text and "
    f"markup, and take {worker.MAX_CPU_SECONDS_EACH} seconds and {worker.MAX_MEMORY_BYTES // 1024**3} GB to "
    f"read. Those of one archive may take {worker.MAX_CPU_SECONDS // 60} minutes together. Split it.",
    "damage": "is damaged. Open it and save it again, or save it as a text file (UTF-8).",
}


def kind_of(path: Path, name: str) -> Kind | None:
    start = first_bytes(path, 4096)
    if start.lstrip().startswith(b"%PDF-"):
        return "PDF"
    if start.startswith(ZIP_START):
        return "DOCX" if any(each.startswith("word/document") for each in names_in_zip(path)) else None
    is_named_so = name.lower().endswith((".html", ".htm", ".xhtml"))
    return "HTML" if is_named_so or _HTML_START.match(start.replace(b"\0", b"")) else None


def refuse_encrypted(path: Path, name: str) -> None:
    if has_stream(path, ENCRYPTED_STREAM):
        raise _refusal(name, "password")


class Converter(ExitStack):
    """Reads any number of documents with one process, which starts when the first one comes."""

    def paragraphs(self, path: Path, name: str, kind: Kind, options: ReadOptions) -> Iterator[str]:
        if _markup_bytes(path, name, kind) > MAX_MARKUP_BYTES:
            raise _refusal(name, "size")
        parts = self._parts(name, [kind, str(path), _encoding(path, name, options) if kind == "HTML" else ""])
        text = unwrapping.of_pages(parts) if kind == "PDF" else "\n".join(parts)
        return unwrapping.paragraphs(text, options.languages[0])

    def _parts(self, name: str, request: list[str]) -> list[str]:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line.endswith("\n"):
            # A signal ends the worker when it meets a limit.
            raise _refusal(name, "size" if self._process.wait() < 0 else "damage")
        answer = json.loads(line)
        if "fault" in answer:
            raise _refusal(name, answer["fault"])
        return list(answer["parts"])

    @cached_property
    def _process(self) -> subprocess.Popen[str]:
        command, pipe = [sys.executable, "-P", worker.__file__], subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        self.enter_context(process)
        self.callback(process.kill)
        return process


def _markup_bytes(path: Path, name: str, kind: Kind) -> int:
    if kind != "DOCX":
        return path.stat().st_size if kind == "HTML" else 0
    with zipfile.ZipFile(path) as archive:
        check_zip(archive, name, MAX_UNPACKED_BYTES)
        return sum(member.file_size for member in archive.infolist() if member.filename.endswith(".xml"))


def _encoding(path: Path, name: str, options: ReadOptions) -> str:
    try:
        page = open_text(path, options)
        # The encoding was judged by a sample, and this checks the rest.
        all(page.pieces())
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from error
    return page.encoding


def _refusal(name: str, fault: str) -> FormatError:
    return FormatError(f"{name} {_FAULTS[fault]}")

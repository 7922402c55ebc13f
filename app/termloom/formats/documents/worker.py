"""Print the text of each document as a line of JSON. `conversion` runs this file as a program.

The libraries parse in C, where a small file can take any amount of time or memory. So they get a process of
their own, with limits. To start quickly, this file imports nothing else from `formats`.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from termloom.process_limits import confine

MAX_PAGES = 5000
MAX_CHARACTERS = 50_000_000
MAX_MEMORY_BYTES = 1024**3
MAX_CPU_SECONDS_EACH = 60
MAX_CPU_SECONDS = 600
# Within a paragraph.
LINE_BREAK = "\u2028"

# A scanner may stamp a date or a number on each page.
_FEWEST_LETTERS_OF_TEXT = 30
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_SIGNS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": " ", "noBreakHyphen": "-", "p": "\n"}
# Tracked removals, reading aids above Japanese words, and the second copy of a text box.
_WORD_UNSEEN = {"del", "moveFrom", "rt", "Fallback", "pPr"}
_HTML_UNSEEN = "head, script, style, template, noscript, svg, iframe, select, nav, rt, rp, [hidden]"
_HTML_BLOCKS = (
    "address, article, aside, blockquote, button, caption, dd, details, div, dt, figcaption, footer, form, "
    "h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, p, pre, section, summary, td, th"
)
_PARAGRAPH_END = "\u2029"


class Refusal(Exception):
    """Its argument names the fault, for `conversion` to explain."""


def pdf_pages(path: str) -> Iterator[str]:
    import pypdfium2
    from pypdfium2 import raw

    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Refusal("password" if is_locked else "damage") from error
    if len(document) > MAX_PAGES:
        raise Refusal("pages")
    with_text = scanned = 0
    for page in document:
        text: str = page.get_textpage().get_text_range()
        if sum(map(str.isalpha, text)) >= _FEWEST_LETTERS_OF_TEXT:
            with_text += 1
        elif next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None):
            scanned += 1
        page.close()
        # PDFium puts this character for a hyphen and the end of its line.
        yield text.replace("\ufffe", "-\n").replace("\r\n", "\n")
    document.close()
    # A cover and some plates do not make a scan, and one typed page does not unmake it.
    if scanned > 4 * with_text:
        raise Refusal("scan")


def docx_parts(path: str) -> Iterator[str]:
    import docx
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml.parser import parse_xml

    document = docx.Document(path)
    yield "".join(_word_text(document.element))
    for link in document.part.rels.values():
        if link.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES) and not link.is_external:
            yield "".join(_word_text(parse_xml(link.target_part.blob)))


def _word_text(element: Any) -> Iterator[str]:
    """The library's own `paragraphs` lack tables, text boxes and tracked insertions."""
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if child.tag == f"{_WORD}t":
            yield child.text or ""
        elif name not in _WORD_UNSEEN:
            yield "\n" if name == "txbxContent" else ""
            yield from _word_text(child)
            yield _WORD_SIGNS.get(name, "")


def html_parts(path: str, encoding: str) -> Iterator[str]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(Path(path).read_text(encoding, "replace").lstrip("\ufeff"))
    for unseen in reversed(page.css(_HTML_UNSEEN)):
        unseen.decompose()
    for block in page.css(_HTML_BLOCKS):
        block.insert_before(_PARAGRAPH_END)
        block.insert_after(_PARAGRAPH_END)
    for line_break in page.css("br"):
        line_break.insert_after(LINE_BREAK)
    yield page.text().replace("\n", LINE_BREAK).replace(_PARAGRAPH_END, "\n")


def parts_of(kind: str, path: str, encoding: str) -> list[str]:
    parts, length = [], 0
    reader = {"PDF": pdf_pages, "DOCX": docx_parts}.get(kind)
    for part in reader(path) if reader else html_parts(path, encoding):
        parts.append(part)
        if (length := length + len(part)) > MAX_CHARACTERS:
            raise Refusal("size")
    return parts


def main() -> None:
    # PDFium would load NumPy, whose threads alone can take all the memory that is allowed.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    for line in sys.stdin:
        confine(MAX_MEMORY_BYTES, min(int(time.process_time()) + MAX_CPU_SECONDS_EACH, MAX_CPU_SECONDS))
        try:
            print(json.dumps({"parts": parts_of(*json.loads(line))}), flush=True)
        except Refusal as refusal:
            print(json.dumps({"fault": str(refusal)}), flush=True)
        except MemoryError:
            print(json.dumps({"fault": "size"}), flush=True)


if __name__ == "__main__":
    main()

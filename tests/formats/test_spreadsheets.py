"""XLSX, ODS and XLS: cells are read as they are, and a harmful file is refused."""

import datetime
import io
import struct
import zipfile

import pytest
import xlsxwriter

from termloom.formats import FormatError
from termloom.formats.table import workbook

ROWS = [["English", "French"], ["fever", "fièvre"], ["007", "a;b, c"], ["=1+1", "NA"], [5, 1.25]]
PAIRS = [("fever", "fièvre"), ("007", "a;b, c"), ("=1+1", "NA"), ("5", "1.25")]


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx(rows=(), hidden=(), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False, "default_date_format": "d/m/yy"}) as book:
        for name, content in (sheets or {"Terms": rows}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(content):
                sheet.write_row(number, 0, row)
            sheet.hide() if name in hidden else sheet.activate()
    return file.getvalue()


def ods(rows):
    def cell(value):
        kind = (
            'value-type="string"' if isinstance(value, str) else f'value-type="float" office:value="{value}"'
        )
        return f"<table:table-cell office:{kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        '<office:document-content><office:body><office:spreadsheet><table:table table:name="Terms">'
        f"{body}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def xls(rows):
    """The least that is an Excel 97 workbook: BIFF8 records, in a compound file of one stream."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def cell(row, column, value):
        if isinstance(value, str):
            return record(
                0x204, struct.pack("<4HB", row, column, 0, len(value), 1) + value.encode("utf-16-le")
            )
        return record(0x203, struct.pack("<3Hd", row, column, 0, value))

    def part(kind, content):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + content + record(0x0A)

    def sheet_list(offset):
        return part(0x05, record(0x85, struct.pack("<I2xBx", offset, 5) + b"Terms"))

    def directory_entry(name, kind, child, start, size):
        spelt = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", spelt, len(spelt), kind, 1, -1, -1, child, start, size)

    cells = b"".join(cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
    stream = (sheet_list(len(sheet_list(0))) + part(0x10, cells)).ljust(4096, b"\0")
    # Sector 0 is the allocation table, 1 the directory, and 2 to 9 the stream. -2 ends a chain.
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    allocation = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = directory_entry("Root Entry", 5, 1, -2, 0) + directory_entry("Workbook", 2, -1, 2, 4096)
    return header.ljust(512, b"\xff") + allocation.ljust(512, b"\xff") + directory.ljust(512, b"\0") + stream


@pytest.mark.parametrize("save", [xlsx, ods, xls])
def test_cells_are_read_as_they_are_shown(open_file, save):
    reading = open_file(save(ROWS), "en fr")
    assert (reading.layout.format, reading.layout.sheet) == (save.__name__, "Terms")
    assert [tuple(term.text for term in entry.terms) for entry in reading.entries()] == PAIRS


def test_a_title_margins_synonyms_and_dates(open_file):
    rows = [["Glossary"], [], ["", "fr", "", "EN"], ["", "fièvre|pyrexie", "", "fever"], []]
    fever, day = open_file(xlsx([*rows, ["", datetime.date(2026, 3, 1), "", True]]), "en fr").entries()
    assert (fever.location, [term.text for term in fever.terms_in("fr")]) == ("row 4", ["fièvre", "pyrexie"])
    assert [term.text for term in day.terms] == ["2026-03-01", "TRUE"]


def test_the_sheet_with_the_terms_is_found_and_another_can_be_chosen(open_file):
    content = xlsx(hidden=["Old"], Old=[["en", "fr"], ["ague", "frisson"]], Notes=[["Read me"]], Terms=ROWS)
    layout = open_file(content, "en fr").layout
    assert (layout.sheet, layout.sheets) == ("Terms", ["Old", "Notes", "Terms"])
    assert "only “Terms” is read" in layout.warnings[0]
    for sheet in "Old", "1":
        assert open_file(content, "en fr", sheet=sheet).layout.rows == [["ague", "frisson"]]
    with pytest.raises(FormatError, match=r"no sheet “New”\. The file has “Old”, “Notes”"):
        open_file(content, sheet="New")


REFUSED = {
    "is empty": xlsx(),
    "may span 1,000 columns": xlsx([["fever", *[""] * 1000, "stray"]]),
    "is damaged": xlsx(ROWS)[:-100],
    "or is not a spreadsheet": zipped({"[Content_Types].xml": "<Types/>"}),
    "Word document": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "Unpack it": zipped({"terms.csv": "fever"}),
    "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(open_file, cause):
    with pytest.raises(FormatError, match=cause):
        open_file(REFUSED[cause])


def test_a_workbook_that_inflates_past_the_limit_is_refused(open_file, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1024 * 1024)
    content = zipped({"[Content_Types].xml": "", "xl/sharedStrings.xml": " " * 2_000_000})
    with pytest.raises(FormatError, match="unpacks to more than the limit of 1 MB"):
        open_file(content)

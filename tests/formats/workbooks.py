"""Make small spreadsheets."""

import io
import struct
import zipfile

import xlsxwriter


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

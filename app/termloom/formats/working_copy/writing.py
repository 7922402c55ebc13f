"""Write a working copy as an Excel workbook in which every cell is text."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook

from termloom.formats.working_copy import columns
from termloom.formats.working_copy.keys import RowKey, Stamp
from termloom.formats.writers.excel import MAX_CELL_LENGTH

HELP_SHEET = "How to edit"

_WIDTHS = {columns.ID: 16, columns.APPROVE: 16, columns.STATE: 14, columns.DEFINITION: 60, columns.KEY: 16}
_READ_ONLY = columns.ID, columns.STATE, columns.KEY
_HELP = (
    "Edit the terms, save the file, and upload it on Termloom’s Dictionary page.",
    "You then see each change before anything is saved. Only the cells that you changed count.",
    "To remove a translation, empty its cell. To delete a row or a column changes nothing.",
    "Where a cell holds several values, put a bar (|) between them.",
    "A draft counts only if you correct it, copy it to “Translation”, or type x under “Approve draft”.",
    "You may sort and filter, and add columns of your own. Leave the headings and the grey columns alone.",
)


def write(stamp: Stamp, headings: Mapping[str, str], rows: Iterable[tuple[int, Mapping[str, str]]]) -> bytes:
    """`headings` and each row's cells are by column. A row comes with its concept's id."""
    content, names = BytesIO(), [*headings, columns.KEY]
    with (
        TemporaryDirectory() as folder,
        Workbook(content, {"constant_memory": True, "tmpdir": folder}) as workbook,
    ):
        # With the format "@" a cell stays text even when someone edits it.
        text, grey, bold = (
            workbook.add_format({"num_format": "@", **look})
            for look in ({}, {"font_color": "#666666", "bg_color": "#F2F2F2"}, {"bold": True})
        )
        styles = [grey if name in _READ_ONLY else text for name in names]
        sheet = workbook.add_worksheet("Terms")
        sheet.freeze_panes(1, 2)
        for place, name in enumerate(names):
            sheet.set_column(place, place, _WIDTHS.get(name, 36), text)
            sheet.write_string(0, place, headings.get(name, name), bold)
        line = 0
        for line, (concept_id, cells) in enumerate(rows, 1):
            texts = [*(cells.get(name, "") for name in headings), str(RowKey.of(stamp, concept_id, cells))]
            for place, cell in enumerate(texts):
                if cell:
                    sheet.write_string(line, place, cell[:MAX_CELL_LENGTH], styles[place])
        sheet.autofilter(0, 0, line, len(names) - 1)
        _add_help(workbook, [*_HELP, "", str(stamp)])
    return content.getvalue()


def _add_help(workbook: Workbook, lines: Sequence[str]) -> None:
    sheet = workbook.add_worksheet(HELP_SHEET)
    sheet.set_column(0, 0, 110)
    for place, line in enumerate(lines):
        sheet.write_string(place, 0, line)

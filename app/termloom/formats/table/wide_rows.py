"""A row with more cells than its table has either a remark at its end, or a term that was cut in two."""

from collections import Counter
from collections.abc import Iterator

from termloom.formats.errors import FormatError
from termloom.formats.language_evidence import votes_for
from termloom.formats.options import Delimiter, ReadOptions
from termloom.formats.records import Entry
from termloom.formats.statuses import withholds_approval
from termloom.formats.table.header import Header
from termloom.formats.table.rows import Row
from termloom.formats.text import excerpt

_MAX_LISTED = 10


class WideRows:
    def __init__(
        self, sample: list[Row], header: Header | None, delimiter: Delimiter, options: ReadOptions
    ) -> None:
        self.delimiter, self.languages, self.header = delimiter, options.languages, header
        self.width = _width(sample, header, delimiter)
        regular = [row for row in sample if len(row.cells) == self.width]
        # Whether the file has a space after its delimiters, as a term has after its commas.
        self.is_spaced = sum(row.cell(1).startswith(" ") for row in regular) > len(regular) / 2
        self.refused: list[Row] = []
        self.more_refused = 0

    def trimmed(self, row: Row) -> Row:
        """The row without a remark at its end. Any other that is too wide is kept for `refusal`."""
        width = self.width
        if not width or len(row.cells) <= width or (self.header and row.line <= self.header.line):
            return row
        if row.filled[-1] < width:
            return Row(row.line, row.cells[:width])
        if self._ends_in_remark(row):
            return Row(row.line, row.cells[:width], f"{excerpt(','.join(row.cells[width:]))} is left over")
        if len(self.refused) < _MAX_LISTED:
            self.refused.append(row)
        else:
            self.more_refused += 1
        return row

    def refusal(self) -> Iterator[Entry]:
        """Fails when it is gone through, so that the file can still be previewed."""
        yield from ()
        if not self.refused:
            return
        row, *others = self.refused
        surplus = excerpt(row.cells[row.filled[-1]])
        cause = (
            f"Line {row.line} has a tab before {surplus}, in a list of one term per line. "
            "Remove the tab, or choose tab as the delimiter."
            if self.delimiter == "none"
            else f"Line {row.line} has {len(row.cells)} cells and the table {self.width}: {surplus} is left "
            f'over. Put quotes (") around a cell that holds a {self.delimiter}, or name the column.'
        )
        lines = ", ".join(str(each.line) for each in others)
        more = f" and {self.more_refused:,} more" if self.more_refused else ""
        raise FormatError(f"{cause} The same goes for line {lines}{more}." if others else cause)

    def _ends_in_remark(self, row: Row) -> bool:
        if self.width != 2 or len(self.languages) != 2:
            return False
        first, second, *rest = row.cells
        if any(map(withholds_approval, rest)):
            return False
        if not self.is_spaced and any(cell.startswith(" ") for cell in (second, *rest)):
            return False
        if any(
            one[-1:].isdigit() and other[:1].isdigit() for one, other in ((first, second), (second, rest[0]))
        ):
            return False
        source, target = self.languages
        lead = votes_for(second, target, source).lead
        return lead > 0 or (lead == 0 and not self.is_spaced and not self.header)


def _width(sample: list[Row], header: Header | None, delimiter: Delimiter) -> int | None:
    """None where rows may differ."""
    if delimiter == "none":
        return 1
    if header:
        return len(header.names)
    if delimiter == "tab":
        return None
    counts = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
    return max(sorted(counts), key=counts.__getitem__, default=1)

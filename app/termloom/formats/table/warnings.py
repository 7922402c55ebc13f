"""Say what was guessed about a table, where a wrong guess would change its terms."""

from collections.abc import Iterator

from termloom.formats.options import ReadOptions
from termloom.formats.table.rows import Row
from termloom.formats.text import excerpt


def doubts_about_encoding(encoding: str, options: ReadOptions) -> Iterator[str]:
    if options.encoding is None and encoding not in ("utf-8", "utf-16", "utf-32"):
        yield f"The encoding was guessed to be {encoding}. If letters look wrong, choose another."


def doubts_about_rows(rows: list[Row], header: Row | None, options: ReadOptions) -> Iterator[str]:
    if header and (title := rows[: rows.index(header)]):
        yield (
            f"What stands above the header on line {header.line} is left out as a title: "
            f"{', '.join(map(_quote, title))}."
        )
    if header is None and options.header is None:
        yield f"No header was recognised, so the terms start at {_quote(rows[0])}."
    if header is None and options.delimiter is None:
        for mark in ",;|":
            if len(rows) > 1 and all(len(row.cells) == 1 and mark in row.cells[0] for row in rows):
                yield f"Every line holds “{mark}”, yet is read as one term. Check the delimiter."


def _quote(row: Row) -> str:
    return excerpt(" ".join(row.cells))

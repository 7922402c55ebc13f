"""Say what was guessed about a table, where a wrong guess would change its terms."""

from collections.abc import Iterator

from termloom.formats.options import ReadOptions
from termloom.formats.table.columns import Columns
from termloom.formats.table.rows import Row
from termloom.formats.table.statuses import parse_status
from termloom.formats.text import clean, excerpt

_MAX_EXAMPLES = 5


def warnings_about_header(
    rows: list[Row], header: Row | None, options: ReadOptions, unit: str
) -> Iterator[str]:
    if header and (title := rows[: rows.index(header)]):
        yield (
            f"What stands above the header on {unit} {header.line} is left out as a title: "
            f"{', '.join(map(_quote, title))}."
        )
    if header is None and options.header is None:
        yield f"No header was recognised, so the terms start at {_quote(rows[0])}."


def warnings_about_delimiter(rows: list[Row], header: Row | None, options: ReadOptions) -> Iterator[str]:
    if header is None and options.delimiter is None:
        if comment := next((row for row in rows if clean(row.cells[0]).startswith("# ")), None):
            yield f"{_quote(comment)} is read as a term. If it is a comment, choose the OmegaT format."
        for mark in ",;|":
            if len(rows) > 1 and all(len(row.cells) == 1 and mark in row.cells[0] for row in rows):
                yield f"Every line holds “{mark}”, yet is read as one term. Check the delimiter."


def warnings_about_cells(columns: Columns) -> Iterator[str]:
    for column, role in zip(columns.all, columns.roles, strict=True):
        if role.kind == "status":
            unknown = [each for each in dict.fromkeys(column.values) if not parse_status(each, column.name)]
            if unknown:
                yield (
                    f"Rows marked {', '.join(map(excerpt, unknown[:_MAX_EXAMPLES]))} in {column} are taken "
                    "as preferred. The other statuses are admitted, deprecated and draft."
                )
        if column.name.casefold() in ("language", "lang") and len(set(column.values)) > 1:
            yield (
                f"The rows have different languages in {column}, yet all are read alike. "
                "Give each language a column, or a file, of its own."
            )
        barred = next((value for value in column.values if "|" in value), None)
        if role.kind == "term" and barred and not columns.is_own_export:
            yield (
                rf"A cell such as {excerpt(barred)} is read as synonyms. Write \| for a bar within a term."
                if column.is_named_by_language
                else f"A cell such as {excerpt(barred)} is read as one term. "
                "If it holds synonyms, name its column by its language."
            )


def _quote(row: Row) -> str:
    return excerpt(" ".join(row.cells))

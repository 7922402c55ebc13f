"""The flags that say how a file of terms is read: one for each choice of the preview."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from termloom.formats import Layout, ReadOptions
    from termloom.formats.questions import ChoiceValue

_PANEL = "How to read the file (default: worked out)"
_ODD_ROWS_LISTED = 5
_ONE_OR_TWO = ("--languages", "--columns")


def _flag(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=_PANEL, show_default=False)


Languages = Annotated[list[str] | None, _flag("The language, or source and target: en fr", "L [L]")]
Columns = Annotated[list[str] | None, _flag("The term column of each language, by name or number.", "C [C]")]
Format = Annotated[
    str | None,
    _flag(
        "table, spreadsheet, babelon, synonym-template, omegat, tbx, multiterm, obo, skos, rrf, rf2, po, "
        "jsonl, tmx or xliff."
    ),
]
Encoding = Annotated[str | None, _flag("Such as utf-8, windows-1252 or shift-jis.")]
Delimiter = Annotated[
    Literal["tab", "comma", "semicolon", "none"] | None, _flag("tab, comma, semicolon or none.", "NAME")
]
Sheet = Annotated[str | None, _flag("A spreadsheet's sheet, by name or number.")]
Header = Annotated[bool | None, _flag("Whether a row names the columns.")]
HeaderRow = Annotated[int | None, _flag("The row that names the columns, if a title is above it.", "N")]
Roles = Annotated[
    str | None, _flag("What each column is: auto,id,term:en,synonyms:en,definition:en,status,ignore")
]
Statuses = Annotated[
    list[str] | None,
    _flag("What a status means: preferred, admitted, draft or deprecated. Repeat it.", "WORD=MEANING"),
]
LineBreaks = Annotated[
    Literal["synonyms", "wrapped"] | None, _flag("The lines of a term's cell: synonyms or wrapped.", "NAME")
]
Semicolons = Annotated[
    Literal["synonyms", "text"] | None, _flag("A semicolon in a term's cell: synonyms or text.", "NAME")
]
ContinuedRows = Annotated[bool | None, _flag("Whether a row without a source term belongs to the row above.")]


class ReadingCommand(TyperCommand):
    """Lets `--languages` and `--columns` take one value or two, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        repeated = []
        for index, word in enumerate(args):
            flag = args[index - 2] if index >= 2 else None
            if flag in _ONE_OR_TWO and not word.startswith("-") and not Path(word).is_file():
                repeated.append(flag)
            repeated.append(word)
        return super().parse_args(ctx, repeated)


def read_options(given: dict[str, Any]) -> "ReadOptions":
    """From a command's parameters, of which those named like a reading choice are taken."""
    from termloom.formats import FORMAT_NAMES, ReadOptions, language_tag

    chosen = {name: given[name] for name in ReadOptions.model_fields if given.get(name) not in (None, (), [])}
    tags = chosen["languages"] = tuple(map(language_tag, chosen.get("languages", ())))
    if len(tags) > 2 or len(set(tags)) < len(tags):
        raise InvalidInput("--languages takes one language, or two different ones.")
    if chosen.get("format", "table") not in FORMAT_NAMES:
        raise InvalidInput(f"“{chosen['format']}” is not a format. Choose among {', '.join(FORMAT_NAMES)}.")
    if chosen.get("header_row", 1) < 1:
        raise InvalidInput("--header-row counts from 1.")
    if "roles" in chosen:
        chosen["roles"] = tuple(role.strip() for role in chosen["roles"].split(","))
    return ReadOptions(**chosen)


@contextmanager
def answered_by_flags() -> Iterator[None]:
    """Turn a question about a file into a refusal that names the flags to pass."""
    from termloom.formats import ChoiceNeeded

    try:
        yield
    except ChoiceNeeded as error:
        raise InvalidInput(error.question.spelt_out(_as_flag)) from error


def notes_on(layout: "Layout") -> Iterator[str]:
    """The warnings and the odd rows, as lines."""
    yield from (f"Warning: {warning}" for warning in layout.warnings)
    yield from (f"Left out: {each}" for each in layout.left_out)
    for group in layout.odd_rows:
        yield f"{group.title}: {group.count:,}"
        listed = group.rows if group.kind == "skipped" else group.rows[:_ODD_ROWS_LISTED]
        yield from (f"  {row.location}: {row.note}" for row in listed)


def _as_flag(name: str, value: "ChoiceValue") -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    values = value if isinstance(value, list) else [str(value)]
    return " ".join(
        f"--{flag} {shlex.quote(each)}" for each in ([",".join(values)] if name == "roles" else values)
    )

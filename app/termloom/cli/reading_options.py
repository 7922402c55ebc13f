"""The flags that say how a file of terms is read: one for each choice of the preview."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from termloom.formats import ReadOptions

_PANEL = "How to read the file (default: worked out)"
_ONE_OR_TWO = ("--languages", "--columns")


def _flag(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=_PANEL, show_default=False)


Languages = Annotated[list[str] | None, _flag("The language, or source and target: en fr", "L [L]")]
Columns = Annotated[list[str] | None, _flag("The term column of each language, by name or number.", "C [C]")]
Format = Annotated[
    str | None,
    _flag(
        "table, spreadsheet, babelon, synonym-template, omegat, tbx, multiterm, obo, skos, rrf, po or jsonl."
    ),
]
Encoding = Annotated[str | None, _flag("Such as utf-8, windows-1252 or shift-jis.")]
Delimiter = Annotated[
    Literal["tab", "comma", "semicolon", "none"] | None, _flag("tab, comma, semicolon or none.", "NAME")
]
Sheet = Annotated[str | None, _flag("A spreadsheet's sheet, by name or number.")]
Header = Annotated[bool | None, _flag("Whether a row names the columns.")]
Roles = Annotated[
    str | None, _flag("What each column is: id,term:en,synonyms:en,definition:en,status,ignore")
]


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


def read_options(
    *,
    languages: Languages = None,
    columns: Columns = None,
    format: Format = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    sheet: Sheet = None,
    header: Header = None,
    roles: Roles = None,
) -> "ReadOptions":
    from termloom.formats import FORMAT_NAMES, ReadOptions, language_tag

    tags = tuple(map(language_tag, languages or ()))
    if len(tags) > 2 or len(set(tags)) < len(tags):
        raise InvalidInput("--languages takes one language, or two different ones.")
    chosen = next((name for name in FORMAT_NAMES if name == format), None)
    if format and not chosen:
        raise InvalidInput(f"“{format}” is not a format. Choose among {', '.join(FORMAT_NAMES)}.")
    return ReadOptions(
        languages=tags,
        columns=tuple(columns) if columns else None,
        format=chosen,
        encoding=encoding,
        delimiter=delimiter,
        sheet=sheet,
        header=header,
        roles=tuple(role.strip() for role in roles.split(",")) if roles else None,
    )

from pathlib import Path
from typing import Annotated, Literal

import typer

from termloom.cli.opening import Slug, open_project
from termloom.cli.output import replacing
from termloom.cli.terminal import console

# Listed again here, since importing the writers would slow down `--help`.
FormatName = Literal[
    "tsv",
    "xlsx",
    "csv",
    "tbx",
    "tbx3",
    "tmx",
    "omegat",
    "deepl",
    "babelon",
    "babelon-synonyms",
    "skos",
    "jsonl",
    "decisions",
    "decisions-csv",
]


def export(
    slug: Slug,
    output: Annotated[Path | None, typer.Option(dir_okay=False, help="Default: standard output.")] = None,
    file_format: Annotated[FormatName, typer.Option("--format")] = "tsv",
    all_languages: Annotated[
        bool, typer.Option("--all-languages", help="Add the projects that share its source terms.")
    ] = False,
    open_terms: Annotated[
        bool, typer.Option("--open-terms", help="Add the terms that have no translation yet.")
    ] = False,
) -> None:
    """Write the dictionary or the decision log. What the format leaves out is listed on standard error."""
    from termloom.exports import exporting
    from termloom.projects import termbase

    with open_project(slug) as (_, session, project):
        siblings = tuple(termbase.siblings(session, project)) if all_languages else ()
        exported = exporting.export(session, project, file_format, exporting.Scope(siblings, open_terms))
        if output is None:
            typer.get_binary_stream("stdout").writelines(exported.content)
        else:
            with replacing(output) as draft, draft.open("wb") as file:
                file.writelines(exported.content)
            console.print(f"Wrote {output}.")
    for omission in exported.omissions:
        typer.echo(f"Left out: {omission}", err=True)

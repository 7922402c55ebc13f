from pathlib import Path
from typing import Annotated, Literal

import typer

from termloom.cli.support import Slug, console, open_project, replacing


def export(
    slug: Slug,
    output: Annotated[Path | None, typer.Option(dir_okay=False, help="Default: standard output.")] = None,
    file_format: Annotated[Literal["tsv"], typer.Option("--format")] = "tsv",
) -> None:
    """Write the dictionary."""
    from termloom.curation import dictionary

    with open_project(slug) as (_, session, project):
        lines = (line.encode() for line in dictionary.export_tsv(session, project))
        if output is None:
            typer.get_binary_stream("stdout").writelines(lines)
            return
        with replacing(output) as draft, draft.open("wb") as file:
            file.writelines(lines)
    console.print(f"Wrote {output}.")

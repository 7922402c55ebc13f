from typing import Annotated, Literal

import typer

from termloom.cli.support import MAX_ID, Slug, console, open_project, wait_for

app = typer.Typer(
    help="List and remove corpora, and extract terms. Add them with import.", no_args_is_help=True
)


@app.command("list")
def list_files(slug: Slug) -> None:
    """List the corpus files and bridge dictionaries, each with its number."""
    from termloom.lexicon import corpora

    with open_project(slug) as (_, session, project):
        for file in corpora.listing(session, project):
            print(file.id, file.role, file.name, f"{file.size:,} {file.role.unit}s", sep="\t")


@app.command()
def remove(slug: Slug, number: Annotated[int, typer.Argument(min=1, max=MAX_ID, help="As listed.")]) -> None:
    """Remove a corpus file or a bridge dictionary."""
    from termloom.lexicon import corpora

    with open_project(slug) as (_, session, project):
        console.print(f"Removed {corpora.remove(session, project, number).name}.")


@app.command()
def extract(
    slug: Slug,
    side: Annotated[Literal["source", "target"], typer.Argument()],
    top: Annotated[int, typer.Option(min=1, help="The cut-off.")] = 100,
    add: Annotated[bool, typer.Option("--add", help="Add them to the lexicon.")] = False,
) -> None:
    """Print the likeliest terms of a side's corpus as TSV, or add them to its lexicon."""
    from termloom.formats import write_tsv
    from termloom.lexicon import extraction
    from termloom.store import Side
    from termloom.store.paging import Window

    with open_project(slug) as (database, session, project):
        if job := extraction.request(session, project, Side(side)):
            wait_for(database, job)
        if not add:
            page = extraction.proposals(session, project, Side(side), Window(0, top))
            print(*write_tsv(extraction.ListedTerm._fields, page.items), sep="", end="")
            return
        upload = extraction.add(session, project, Side(side), top)
        assert upload.job
        wait_for(database, upload.job)
        session.refresh(upload)
        assert upload.report
        console.print(f"{upload.report['added']:,} extracted terms added.")

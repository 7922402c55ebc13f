from typing import Annotated, Literal

import typer

from termloom.cli.opening import MAX_ID, Slug, open_project
from termloom.cli.terminal import console, wait_for

COLUMNS = ["rank", "term", "frequency", "score", "in_lexicon"]

app = typer.Typer(
    help="List and remove corpora and memories, and extract terms. Add them with import.",
    no_args_is_help=True,
)


@app.command("list")
def list_files(slug: Slug) -> None:
    """List the corpus files, memories and bridge dictionaries, each with its number."""
    from termloom.lexicon import corpora

    with open_project(slug) as (_, session, project):
        for file in corpora.listing(session, project):
            print(file.id, file.role, file.name, f"{file.size:,} {file.role.unit}s", sep="\t")


@app.command()
def remove(slug: Slug, number: Annotated[int, typer.Argument(min=1, max=MAX_ID, help="As listed.")]) -> None:
    """Remove a corpus file, a memory or a bridge dictionary."""
    from termloom.lexicon import corpora

    with open_project(slug) as (_, session, project):
        console.print(f"Removed {corpora.remove(session, project, number).name}.")


@app.command()
def extract(
    slug: Slug,
    side: Annotated[Literal["source", "target", "memory"], typer.Argument()],
    top: Annotated[int, typer.Option(min=1, help="The cut-off.")] = 100,
    add: Annotated[bool, typer.Option("--add", help="Add them to the lexicon.")] = False,
    approve: Annotated[
        bool, typer.Option("--approve", help="Add a memory's pairs to the dictionary, as approved.")
    ] = False,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="TERM", help="With --add: a term to leave out, now and later.")
    ] = None,
) -> None:
    """Print the likeliest terms of a side's corpus, or pairs of the memories, as TSV; or add them."""
    from termloom.formats import write_tsv
    from termloom.lexicon import extracted_terms, extraction
    from termloom.store import ExtractionKind
    from termloom.store.paging import Window

    kind = ExtractionKind(side)
    with open_project(slug) as (database, session, project):
        if job := extraction.request(session, project, kind):
            wait_for(database, job)
        if not (add or approve):
            page = extracted_terms.page(session, project, kind, Window(0, top))
            columns = [*COLUMNS, "translation"] if kind is ExtractionKind.MEMORY else COLUMNS
            rows = ([getattr(each, name) for name in columns] for each in page.items if not each.left_out)
            print(*write_tsv(columns, rows), sep="", end="")
            return
        upload = extracted_terms.add(
            session, project, kind, top, extracted_terms.Marks(leave_out or ()), approve
        )
        assert upload.job
        wait_for(database, upload.job)
        session.refresh(upload)
        assert upload.report
        added = sum(upload.report[count] for count in ("added", "drafts", "untranslated"))
        console.print(f"{added:,} extracted {'pairs' if approve else 'terms'} added.")

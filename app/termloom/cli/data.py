"""Import and train."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.table import Table

from termloom.cli.support import Slug, console, open_project, verdict_on, wait_for

if TYPE_CHECKING:
    from termloom.curation.importing.report import Report
    from termloom.formats import Layout

RoleName = Literal["source", "target", "seed", "source-corpus", "target-corpus", "bridge"]


def import_file(
    slug: Slug,
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)],
    role: Annotated[RoleName, typer.Option("--as", help="What the file holds.")],
    preview: Annotated[bool, typer.Option("--preview", help="Only show how it would be read.")] = False,
    encoding: Annotated[str | None, typer.Option(help="Such as utf-8 or windows-1252.")] = None,
    delimiter: Annotated[Literal["tab", "comma", "semicolon", "none"] | None, typer.Option()] = None,
    header: Annotated[bool | None, typer.Option(help="Whether a row names the columns.")] = None,
    roles: Annotated[
        str | None, typer.Option(help="What each column is, such as: id,term:en,ignore,definition:en")
    ] = None,
) -> None:
    """Add lexicons, seed lists, corpora or bridge dictionaries to a project."""
    from termloom.curation.importing import uploads
    from termloom.curation.importing.report import Report
    from termloom.formats import ReadOptions
    from termloom.store import Role
    from termloom.training import schedule

    options = ReadOptions(
        encoding=encoding,
        delimiter=delimiter,
        header=header,
        roles=tuple(roles.split(",")) if roles else None,
    )
    with open_project(slug) as (database, session, project):
        for file in files:
            if not Role(role).is_corpus:
                _show_layout(uploads.read(project, Role(role), file, file.name, options).layout)
            if preview:
                continue
            with file.open("rb") as stream:
                upload = uploads.receive(session, project, Role(role), file.name, stream, options)
            wait_for(database, uploads.start(session, project, upload))
            session.refresh(upload)
            _show_report(f"{file.name}, in {upload.role.unit}s", Report.model_validate(upload.report))
        if not preview and not schedule.empty_sides(session, project):
            console.print(f"A running server now trains by itself. Without one: termloom train {slug}")


def train(slug: Slug) -> None:
    """Train a model on all that the project knows, and make it live."""
    from termloom.training import schedule

    with open_project(slug) as (database, session, project):
        job = schedule.request(session, project, "on demand")
        wait_for(database, job)
        session.expire_all()
        assert job.model is not None
        model = job.model
        console.print(f"Model {model.id} is live: {model.seed_pairs:,} seed pairs, {job.seconds:.0f} s.")
        console.print(verdict_on(model))


def _show_layout(layout: "Layout") -> None:
    header = "with a header" if layout.header else "no header"
    console.print(f"{layout.format}, {layout.encoding}, delimiter: {layout.delimiter}, {header}")
    table = Table(*(f"{name}\n{role}" for name, role in zip(layout.column_names, layout.roles, strict=True)))
    for row in layout.rows:
        table.add_row(*row)
    console.print(table)
    for warning in layout.warnings:
        console.print(f"Warning: {warning}")


def _show_report(title: str, report: "Report") -> None:
    updated = f"{report.updated:,} updated, " if report.updated else ""
    unchanged = f"{report.already_there:,} already there"
    console.print(f"{title}: {report.added:,} added, {updated}{unchanged}, {report.skipped:,} skipped.")
    for skip in report.skips:
        console.print(f"  {skip.location}: skipped “{skip.text}”: {skip.reason}")

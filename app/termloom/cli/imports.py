"""Import files into a project, and take an import back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.table import Table

from termloom.cli import reading_options as flags
from termloom.cli.opening import MAX_ID, Slug, open_project
from termloom.cli.terminal import console, wait_for

if TYPE_CHECKING:
    from termloom.imports.previews import Preview
    from termloom.imports.report import ImportReport, Release

RoleName = Literal["source", "target", "seed", "source-corpus", "target-corpus", "bridge", "memory"]


def import_file(
    context: typer.Context,
    slug: Slug,
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)],
    role: Annotated[RoleName, typer.Option("--as", help="What the file holds.")],
    preview: Annotated[bool, typer.Option("--preview", help="Only show how it would be read.")] = False,
    drafts: Annotated[
        bool, typer.Option("--drafts", help="The pairs are unconfirmed: only offer them.")
    ] = False,
    all_languages: Annotated[
        bool,
        typer.Option("--all-languages", help="Give each other language of a seed list a project too."),
    ] = False,
    release: Annotated[
        bool | None,
        typer.Option(
            help="It is a new release: apply its changes, and retire the concepts that a lexicon lacks. "
            "By default nothing is retired, and a lexicon's changes are applied if it has half of the ids."
        ),
    ] = None,
    retire: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="The most concepts that a release may retire; 0 for none."),
    ] = None,
    languages: flags.Languages = None,
    columns: flags.Columns = None,
    format: flags.Format = None,
    encoding: flags.Encoding = None,
    delimiter: flags.Delimiter = None,
    sheet: flags.Sheet = None,
    header: flags.Header = None,
    header_row: flags.HeaderRow = None,
    roles: flags.Roles = None,
    statuses: flags.Statuses = None,
    line_breaks: flags.LineBreaks = None,
    semicolons: flags.Semicolons = None,
    continued_rows: flags.ContinuedRows = None,
) -> None:
    """Add lexicons, seed lists, translation memories, corpora or bridge dictionaries to a project."""
    from termloom.gc_tuning import collect_less
    from termloom.imports import previews, staging, starting, uploads
    from termloom.imports.choices import ImportChoices, read
    from termloom.imports.report import ImportReport
    from termloom.store import FileRole, Project
    from termloom.training import schedule

    collect_less()
    options = flags.read_options(context.params)
    choices = ImportChoices(
        **options.model_dump(), drafts=drafts, all_languages=all_languages, release=release, retire=retire
    )
    with open_project(slug) as (database, session, project), flags.answered_by_flags():
        for file in files:
            reading = None
            if not FileRole(role).is_corpus:
                reading = read(project, FileRole(role), file, file.name, choices)
                _show_preview(previews.of_reading(session, project, FileRole(role), reading, choices))
                if reading.problem:
                    raise reading.problem
            if preview:
                continue
            with file.open("rb") as stream:
                upload = uploads.receive(session, project, FileRole(role), file.name, stream, choices)
            if reading:
                staging.stage(session, project, upload, reading, choices)
                del reading
            for each in starting.start(session, project, None, upload, choices):
                assert each.job
                wait_for(database, each.job)
                session.refresh(each)
                its_slug = session.get_one(Project, each.project_id).slug
                title = file.name if each is upload else f"{file.name}, for {its_slug}"
                _show_report(f"{title}, in {each.role.unit}s", ImportReport.model_validate(each.report))
                if each.role.holds_terms or (each.report or {}).get("added"):
                    console.print(f"If that was a mistake: termloom take-back {its_slug} {each.id}")
        if not preview and not schedule.empty_sides(session, project):
            console.print(f"A running server now trains by itself. Without one: termloom train {slug}")


def take_back(
    slug: Slug,
    number: Annotated[int | None, typer.Argument(min=1, max=MAX_ID, help="Without it: list them.")] = None,
    all_languages: Annotated[
        bool, typer.Option("--all-languages", help="Take back the file's other languages too.")
    ] = False,
) -> None:
    """Take back an import. People's decisions stay."""
    from termloom.imports import taking_back, uploads

    with open_project(slug) as (_, session, project):
        if number:
            upload = uploads.with_id(session, project, number)
            take = taking_back.take_back_all_languages if all_languages else taking_back.take_back
            kept = take(session, project, upload)
            console.print(f"Took back {upload.file_name}.", *kept, sep="\n")
            return
        table = Table("Number", "File", "As", "When (UTC)", box=None)
        for upload in uploads.in_force(session, project):
            table.add_row(
                str(upload.id), upload.file_name, upload.role, f"{upload.created_at:%Y-%m-%d %H:%M}"
            )
        console.print(table)


def _show_preview(preview: "Preview") -> None:
    layout = preview.layout
    facts = {
        "format": layout.format,
        "encoding": layout.encoding,
        "delimiter": layout.delimiter,
        "sheet": layout.sheet,
        "header": {True: "yes", False: "no", None: None}[layout.header],
        "languages": " ".join(layout.languages),
    }
    console.print(", ".join(f"{name}: {value}" for name, value in facts.items() if value))
    table = Table(*map("\n".join, zip(layout.column_names, layout.roles, strict=True)))
    for row in layout.rows:
        table.add_row(*row)
    console.print(table)
    for note in flags.notes_on(layout):
        console.print(note)
    if preview.other_languages:
        console.print(f"The file's other languages, for --all-languages: {' '.join(preview.other_languages)}")
    if release := preview.release:
        taken = "It is taken as a new release" if preview.is_release else "With --release it would be"
        console.print(f"{taken}, compared by {release.by}: {_counts(release)}.")
        if preview.is_release and release.removed and not release.retires:
            console.print(f"The removed ones stay. To retire them: --release --retire {release.removed}")


def _show_report(title: str, report: "ImportReport") -> None:
    counts = [
        f"{report.added:,} added",
        report.updated and f"{report.updated:,} updated",
        report.retired and f"{report.retired:,} retired",
        report.withdrawn and f"{report.withdrawn:,} withdrawn",
        report.drafts and f"{report.drafts:,} as drafts",
        report.untranslated and f"{report.untranslated:,} to translate",
        *(f"{count:,} {title}" for title, count in report.details_by_title.items()),
        report.details_removed and f"{report.details_removed:,} fields, bans and links removed",
        report.merged and f"{report.merged.count:,} joined into another row's concept",
        f"{report.already_there:,} already there",
        f"{report.skipped:,} skipped",
    ]
    console.print(f"{title}: {', '.join(count for count in counts if count)}.")
    for sentence in report.left_out:
        print(f"  Left out: {sentence}")
    for skip in report.skips:
        console.print(f"  {skip.location}: skipped “{skip.text}”: {skip.reason}")


def _counts(release: "Release") -> str:
    counts = f"{release.new:,} new, {release.changed:,} changed and {release.removed:,} removed concepts"
    return f"{counts}. Changed: {release.kinds_of_change}" if release.changed else counts

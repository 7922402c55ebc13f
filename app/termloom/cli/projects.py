from typing import Annotated, Any

import typer

from termloom.cli.files import Languages
from termloom.cli.opening import Slug, open_database, open_project
from termloom.cli.setting_flags import with_flags
from termloom.cli.terminal import console
from termloom.errors import InvalidInput
from termloom.project_settings import SETTINGS

app = typer.Typer(help="Create, list, change and delete projects.", no_args_is_help=True)


@app.command()
def create(
    slug: Slug,
    languages: Languages,
    name: Annotated[str | None, typer.Option(help="The name that pages show.")] = None,
) -> None:
    """Create an empty project."""
    from termloom import projects

    with open_database().session() as session:
        projects.create(session, slug, languages, name)
    console.print(f"Created {slug}. Next: termloom import {slug} FILE --as source")


@app.command("add-language")
def add_language(
    slug: Slug,
    language: Annotated[str, typer.Argument(help="The new target language, such as es.")],
    new_slug: Annotated[str | None, typer.Option("--slug", help="The new project's short name.")] = None,
    name: Annotated[str | None, typer.Option(help="The name that pages show.")] = None,
) -> None:
    """Create a project that shares this one's source terms."""
    from termloom.projects import languages

    with open_project(slug) as (_, session, project):
        sibling = languages.add(session, project, language, new_slug, name)
        console.print(f"Created {sibling.slug}, which shares its source terms with {slug}.")


@app.command("list")
def list_projects() -> None:
    """List the projects and how far each has got."""
    from termloom import projects
    from termloom.projects import counts

    with open_database().session() as session:
        for project in session.scalars(projects.listing()).all():
            progress = counts.of(project)
            done = f"{progress.done:,} of {progress.total:,} done" + ", archived" * project.archived
            print(project.slug, " → ".join(project.languages), project.name, done, sep="\t")


@app.command()
def rename(slug: Slug, name: str) -> None:
    """Change the name that pages show. The short name, and so every link, stays."""
    _change(slug, name=name)


@app.command()
def archive(slug: Slug) -> None:
    """Make a project read-only."""
    _change(slug, archived=True)


@app.command()
def restore(slug: Slug) -> None:
    """Bring an archived project back into use."""
    _change(slug, archived=False)


@app.command("set")
@with_flags(SETTINGS, defaults=False)
def configure(slug: Slug, **values: Any) -> None:
    """Change a project's settings, and print them."""
    _change(slug, **values)


@app.command()
def delete(slug: Slug, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete a project with all its terms and decisions, for good. Shared source terms stay."""
    from termloom import projects

    with open_project(slug) as (_, session, project):
        if not yes:
            typer.confirm(f"Delete “{project.name}” and all its decisions for good?", abort=True)
        projects.remove(session, project)
    console.print(f"Deleted {slug}.")


def _change(slug: str, **values: Any) -> None:
    from pydantic import ValidationError

    from termloom import projects

    try:
        changes = projects.Changes(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}.") from None
    with open_project(slug) as (_, session, project):
        projects.change(session, project, changes)
        shown = {"name": project.name, "archived": project.archived} | project.settings.values()
        for name, value in shown.items():
            console.print(f"{name.replace('_', ' ')}: {value}")

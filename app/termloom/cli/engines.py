from typing import TYPE_CHECKING, Annotated

import typer

from termloom.cli.opening import Slug, open_project
from termloom.cli.terminal import console, wait_for

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from termloom.store import Database, Project

app = typer.Typer(help="Get drafts from a chat model or DeepL.", no_args_is_help=True)

EngineName = Annotated[str, typer.Argument(metavar="ENGINE", help="chat or deepl.")]


@app.command("list")
def list_engines(slug: Slug) -> None:
    """Say what each engine has fetched and spent, and what went wrong."""
    with open_project(slug) as (database, session, project):
        _report(database, session, project)


@app.command()
def on(
    slug: Slug,
    name: EngineName,
    budget: Annotated[int, typer.Option(help="The most to spend in all: tokens for chat, else characters.")],
    yes: Annotated[bool, typer.Option("--yes", help="Agree to what is sent, without being asked.")] = False,
) -> None:
    """Switch an engine on, or change its budget. It first says what is sent."""
    from termloom.candidates.providers import engines, switches

    with open_project(slug) as (database, session, project):
        engine = engines.named(database.settings, name)
        if not engine.lack:
            console.print(engine.notice)
            if not yes:
                typer.confirm("Do you agree?", abort=True)
        switches.switch_on(session, project, engine, budget, engine.address)
    console.print(
        f"{engine.title} is on. A worker asks it, and so does: termloom engine fetch {project.slug}"
    )


@app.command()
def off(slug: Slug, name: EngineName) -> None:
    """Switch an engine off. Its replies are kept, and no longer offered."""
    from termloom.candidates.providers import engines, switches

    with open_project(slug) as (database, session, project):
        engine = engines.named(database.settings, name)
        switches.switch_off(session, project, engine)
    console.print(f"{engine.title} is off.")


@app.command()
def retry(slug: Slug, name: EngineName) -> None:
    """End an engine's pause, and have it asked again where its reply was of no use."""
    from termloom.candidates.providers import engines, switches

    with open_project(slug) as (database, session, project):
        switches.try_again(session, project, engines.named(database.settings, name))
    console.print("It will be asked again.")


@app.command()
def fetch(slug: Slug) -> None:
    """Ask the engines that are on until they are done or paused. It needs no worker."""
    from termloom.training import engine_schedule

    with open_project(slug) as (database, session, project):
        while engine_schedule.has_terms_to_ask(session, project):
            wait_for(database, engine_schedule.request_fetch(session, project))
            session.expire_all()
        _report(database, session, project)


def _report(database: "Database", session: "Session", project: "Project") -> None:
    from termloom.candidates.providers import standing

    for each in standing.of_every_engine(session, database.settings, project):
        console.print(f"{each.engine.name}: {each.state}. {each.reason or ''}".rstrip())
        if each.budget is not None:
            console.print(
                f"  Drafts: {each.drafts:,}. Of no use: {each.useless:,}. To ask: {each.waiting:,}."
            )
            console.print(f"  Spent {each.spent:,} of {each.budget:,} {each.engine.unit}s.")
        if each.seeds_asked:
            console.print(f"  Right on {each.seeds_right:,} of {each.seeds_asked:,} translated terms.")
        if each.problem and each.problem != each.reason:
            console.print(f"  Last problem, {each.problem_at:%Y-%m-%d %H:%M} UTC: {each.problem}")

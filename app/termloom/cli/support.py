"""What the commands share: the database, the terminal and waiting for a job."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from termloom.settings import Settings
    from termloom.store import Database, Job, Project, TrainedModel
    from termloom_models import Report

MAX_ID = 2**31 - 1

Slug = Annotated[str, typer.Argument(help="The project's short name.")]

# Terms are data: square brackets and colons in them must not be read as Rich's markup.
console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def read_settings() -> "Settings":
    from pydantic import ValidationError

    from termloom.settings import Settings

    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(f"TERMLOOM_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from None


def open_database() -> "Database":
    from termloom.store import Database

    database = Database(read_settings())
    database.migrate()
    return database


@contextmanager
def open_project(slug: str) -> Iterator[tuple["Database", "Session", "Project"]]:
    from termloom import projects
    from termloom.projects.removal import explaining_deletion
    from termloom.store import Project

    database = open_database()
    with database.session() as session, explaining_deletion(session, Project.slug == slug):
        yield database, session, projects.named(session, slug)


def wait_for(database: "Database", job: "Job") -> "Job":
    """Show a progress bar on a terminal, and a line for each tenth of the work in a log."""
    from termloom.jobs import waiting

    stderr = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task, logged_at = bar.add_task("", total=1), 0.0

        def show(job: "Job") -> None:
            nonlocal logged_at
            if not stderr.is_terminal and job.progress >= logged_at + 0.1:
                stderr.print(f"{job.progress:4.0%} {job.stage}", highlight=False)
                logged_at = job.progress
            bar.update(task, completed=job.progress, description=job.stage)

        return waiting.wait_for(database, job, show)


def verdict_on(model: "Report | TrainedModel") -> str:
    """What to expect of a model, in a sentence or two."""
    sentences = []
    if model.top1 is not None:
        at_least = "at least " * model.understated
        sentences.append(
            f"On held-out seeds, top-1 is {at_least}{model.top1:.1%} and top-10 {model.top10:.1%}."
        )
    if model.draft_top1 is not None:
        sentences.append(f"The first draft is exactly right for {model.draft_top1:.1%} of held-out seeds.")
    if not model.calibrated:
        sentences.append(
            "The scores only put the candidates in order. Probabilities need the default method, and some 50 "
            "seed pairs or sure matches."
        )
    if model.answerable_share is not None:
        sentences.append(
            f"An estimated {model.answerable_share:.0%} of the open terms have an answer on offer."
        )
    return " ".join(sentences)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place only once it is whole."""
    if not path.parent.is_dir():
        raise InvalidInput(f"The folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        yield path
        return
    draft = path.with_name(f".{path.name}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

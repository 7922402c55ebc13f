"""Open the settings, the database and the project that a command works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from termloom.settings import Settings
    from termloom.store import Database, Project

MAX_ID = 2**31 - 1

Slug = Annotated[str, typer.Argument(help="The project's short name.")]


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
    from termloom.projects.failures import explaining_deletion
    from termloom.store import Project

    database = open_database()
    with database.session() as session, explaining_deletion(session, Project.slug == slug):
        yield database, session, projects.named(session, slug)

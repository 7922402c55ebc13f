from pathlib import Path
from typing import Annotated

import typer

from termloom.cli.opening import open_database
from termloom.cli.terminal import console
from termloom.errors import InvalidInput


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A file that does not exist yet.")],
) -> None:
    """Write all projects, people and models to one file. The server may be running."""
    from termloom import projects
    from termloom.accounts import users
    from termloom.store import backups
    from termloom.store.paging import length_of

    if file.exists() or not file.parent.is_dir():
        raise InvalidInput(
            f"{file} exists already." if file.exists() else f"There is no folder {file.parent}."
        )
    database = open_database()
    with database.session() as session:
        project_count, user_count = length_of(session, projects.listing()), len(users.everyone(session))
    if not (project_count or user_count):
        raise InvalidInput(f"{database.url} is empty. Check TERMLOOM_DATA_DIR and TERMLOOM_DATABASE_URL.")
    backups.back_up(database, file)
    console.print(f"Wrote {file}. Projects: {project_count:,}. Users: {user_count:,}.")


def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Load a backup into an empty database, SQLite or Postgres."""
    from termloom.store import backups

    backups.restore(open_database(), file)
    console.print(f"Restored {file}.")

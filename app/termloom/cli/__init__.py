"""The `termloom` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer

from termloom.cli import (
    align,
    backups,
    corpora,
    engines,
    evaluate,
    export,
    imports,
    members,
    projects,
    read,
    serve,
    tokens,
    train,
    users,
)
from termloom.cli.reading_options import ReadingCommand
from termloom.errors import UserError
from termloom_models import TrainingError

app = typer.Typer(
    help="Build bilingual dictionaries of technical terms.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.web)
app.command()(serve.worker)
app.command()(backups.backup)
app.command()(backups.restore)
app.command("import", cls=ReadingCommand)(imports.import_file)
app.command()(imports.take_back)
app.command()(train.train)
app.command()(export.export)
app.command("read", cls=ReadingCommand)(read.read_file)
app.command()(align.align)
app.command("evaluate")(evaluate.evaluate_pairs)
app.add_typer(projects.app, name="project")
app.add_typer(corpora.app, name="corpus")
app.add_typer(engines.app, name="engine")
app.add_typer(users.app, name="user")
app.add_typer(members.app, name="member")
app.add_typer(tokens.app, name="token")


def main() -> None:
    try:
        app()
    except (UserError, TrainingError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
    except Exception as error:
        from sqlalchemy.exc import OperationalError

        if not isinstance(error, OperationalError):
            raise
        sys.exit(f"Error: The database failed: {str(error.orig).splitlines()[0]}")

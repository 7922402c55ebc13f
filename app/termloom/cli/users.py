import shlex
import sys
from typing import Annotated

import typer

from termloom.cli.opening import open_database
from termloom.cli.terminal import console

app = typer.Typer(help="Manage the site's users.", no_args_is_help=True)

DEFAULT_URL = "http://127.0.0.1:8000"

Name = Annotated[str, typer.Argument(help="The user's name.")]
Url = Annotated[str, typer.Option(help="The address at which people reach Termloom.")]
FromStdin = Annotated[bool, typer.Option("--password-stdin", help="Read the password from standard input.")]


@app.command("create")
def create_user(
    name: Name,
    admin: Annotated[bool, typer.Option("--admin", help="Let them manage projects and users.")] = False,
    password_stdin: FromStdin = False,
) -> None:
    """Create a user. With neither a terminal nor --password-stdin, they can hold tokens but not log in."""
    from termloom.accounts import users

    password = _read_password(password_stdin) if password_stdin or sys.stdin.isatty() else None
    with open_database().session() as session:
        user = users.create(session, name, password, is_admin=admin)
    console.print(f"Created the {'admin' if admin else 'user'} {user.name}.")
    if password is None:
        console.print(f"To let them log in, make a link: termloom user reset-link {shlex.quote(user.name)}")


@app.command("password")
def set_password(name: Name, password_stdin: FromStdin = False) -> None:
    """Set a user's password, and end their logins."""
    from termloom.accounts import users

    with open_database().session() as session:
        user = users.named(session, name)
        users.set_password(session, user, _read_password(password_stdin))
    console.print(f"Changed the password of {user.name}.")


@app.command("list")
def list_users() -> None:
    """List the users."""
    from termloom.accounts import users

    with open_database().session() as session:
        for user in users.everyone(session):
            kind = "admin" if user.is_admin else "user"
            print(user.name, kind + ", deactivated" * (not user.active), sep="\t")


@app.command()
def reset_link(name: Name, url: Url = DEFAULT_URL) -> None:
    """Print a one-time link with which a user chooses a password."""
    from termloom.accounts import administration, users

    with open_database().session() as session:
        secret = administration.issue_reset_link(session, users.named(session, name))
    print(f"{url.rstrip('/')}/reset/{secret}")


@app.command()
def promote(name: Name) -> None:
    """Make a user a site admin."""
    console.print(f"{_set_admin(name, True)} is now a site admin.")


@app.command()
def demote(name: Name) -> None:
    """Make a site admin an ordinary user."""
    console.print(f"{_set_admin(name, False)} is no longer a site admin.")


@app.command()
def deactivate(name: Name) -> None:
    """End a user's logins and tokens, and keep them out. Their work stays."""
    console.print(f"Deactivated {_set_active(name, False)}.")


@app.command()
def reactivate(name: Name) -> None:
    """Let a user log in again, with the roles that they had."""
    console.print(f"Reactivated {_set_active(name, True)}.")


def _set_admin(name: str, is_admin: bool) -> str:
    from termloom.accounts import administration, users

    with open_database().session() as session:
        user = users.named(session, name)
        administration.set_admin(session, user, is_admin)
        return user.name


def _set_active(name: str, active: bool) -> str:
    from termloom.accounts import administration, users

    with open_database().session() as session:
        user = users.named(session, name)
        administration.set_active(session, user, active)
        return user.name


def _read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))

import sys
from typing import Annotated

import typer

from termloom.cli.support import console, open_database

users = typer.Typer(help="Create and list users.", no_args_is_help=True)
tokens = typer.Typer(help="Create tokens for the REST API.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The user's name.")]
FromStdin = Annotated[bool, typer.Option("--password-stdin", help="Read the password from standard input.")]


@users.command("create")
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
        console.print(f"To let them log in, set a password: termloom user password {user.name}")


@users.command("password")
def set_password(name: Name, password_stdin: FromStdin = False) -> None:
    """Set a user's password, and end their logins."""
    from termloom.accounts import users

    with open_database().session() as session:
        user = users.named(session, name)
        users.set_password(session, user, _read_password(password_stdin))
    console.print(f"Changed the password of {user.name}.")


@users.command("list")
def list_users() -> None:
    """List the users."""
    from termloom.accounts import users

    with open_database().session() as session:
        for user in users.everyone(session):
            print(user.name, "admin" if user.is_admin else "user", sep="\t")


@tokens.command("create")
def create_token(
    name: Name, label: Annotated[str, typer.Option(help="What the token is for.")] = "command line"
) -> None:
    """Print a new token that acts as this user. It is shown only once."""
    from termloom.accounts import credentials, users
    from termloom.store import CredentialKind

    with open_database().session() as session:
        print(credentials.issue(session, CredentialKind.TOKEN, users.named(session, name), label))


def _read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))

from typing import Annotated

import typer

from termloom.cli.opening import open_database
from termloom.cli.terminal import console
from termloom.cli.users import Name

app = typer.Typer(help="Manage tokens for the REST API.", no_args_is_help=True)


@app.command("create")
def create_token(
    name: Name,
    label: Annotated[str, typer.Option(help="What the token is for.")] = "command line",
    read_only: Annotated[bool, typer.Option("--read-only", help="Let it change nothing.")] = False,
) -> None:
    """Print a new token that acts as this user. It is shown only once."""
    from termloom.accounts import credentials, users
    from termloom.store import CredentialKind

    with open_database().session() as session:
        user = users.named(session, name)
        print(credentials.issue(session, CredentialKind.TOKEN, user, label, read_only=read_only))


@app.command("list")
def list_tokens(name: Name) -> None:
    """List a user's tokens: number, access, date and label."""
    from termloom.accounts import credentials, users

    with open_database().session() as session:
        for token in credentials.tokens_of(session, users.named(session, name)):
            access = "read-only" if token.read_only else "read-write"
            print(token.id, access, token.created_at.date(), token.label, sep="\t")


@app.command("revoke")
def revoke_token(name: Name, number: Annotated[int, typer.Argument(help="The token's number.")]) -> None:
    """Make a token stop working."""
    from termloom.accounts import credentials, users

    with open_database().session() as session:
        credentials.revoke_token(session, users.named(session, name), number)
    console.print("The token no longer works.")

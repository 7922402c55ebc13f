import socket
from typing import Annotated

import typer

from termloom.cli.support import console, open_database, read_settings
from termloom.errors import Conflict


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Run the web application and its worker."""
    import uvicorn

    from termloom.accounts import credentials, users
    from termloom.jobs.supervisor import child_worker
    from termloom.store import CredentialKind
    from termloom.web.app import create_app

    listener = _listen(host, port)
    settings, database = read_settings(), open_database()
    address = _address(host, listener.getsockname()[1])
    console.print(f"Termloom is at {address}")
    with database.session() as session:
        if not users.has_admin(session):
            secret = credentials.issue(session, CredentialKind.SETUP, None)
            console.print(
                f"Create the first admin with this one-time link:\n\n    {address}/setup/{secret}\n"
            )
    server = uvicorn.Server(uvicorn.Config(create_app(settings, database), log_level="warning"))
    with child_worker(settings):
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise Conflict(
            f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host."
        ) from None


def _address(host: str, port: int) -> str:
    shown = "localhost" if host in ("0.0.0.0", "::") else host
    return f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"

"""The commands that keep running."""

import signal
import socket
from contextlib import nullcontext
from threading import Event
from typing import Annotated

import typer

from termloom.cli import logs
from termloom.cli.opening import open_database, read_settings
from termloom.cli.terminal import console
from termloom.errors import Conflict
from termloom.gc_tuning import collect_less

# For requests that are under way when the server is told to stop.
GRACE_SECONDS = 5

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535)]


def serve(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the web application and its worker."""
    _run_web(host, port, with_worker=True)


def web(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the web application alone."""
    _run_web(host, port, with_worker=False)


def worker() -> None:
    """Run a worker alone: it imports and trains."""
    from termloom.jobs.supervisor import child_worker

    settings, stop = read_settings(), Event()
    logs.configure(settings)
    open_database().engine.dispose()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: stop.set())
    with child_worker(settings, logs.configure):
        console.print("The worker is starting.")
        while not stop.wait(0.5):
            pass


def _run_web(host: str, port: int, *, with_worker: bool) -> None:
    import uvicorn

    from termloom.accounts import first_admin
    from termloom.jobs.supervisor import child_worker
    from termloom.web.app import create_app

    listener, settings = _listen(host, port), read_settings()
    logs.configure(settings)
    database = open_database()
    address = _address(host, listener.getsockname()[1]) + settings.root_path
    console.print(f"Termloom is at {address}")
    with database.session() as session:
        if secret := first_admin.issue_link(session):
            console.print(
                f"Create the first admin with this one-time link:\n\n    {address}/setup/{secret}\n"
            )
    config = uvicorn.Config(
        create_app(settings, database),
        log_config=None,
        # Its lines would hold the secrets of one-time links.
        access_log=False,
        root_path=settings.root_path,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    collect_less()
    # Once it has stopped, uvicorn raises the signal again, which must not cut the worker's stop short.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    with child_worker(settings, logs.configure) if with_worker else nullcontext():
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise Conflict(
            f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host."
        ) from None
    # Or the body of each answer waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _address(host: str, port: int) -> str:
    shown = "localhost" if host in ("0.0.0.0", "::") else host
    return f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"

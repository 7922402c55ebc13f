"""Routes that take a large file. FastAPI would read all of it before it asks who sent it."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from sqlalchemy.orm import Session

from termloom.web import guards


def upload_route(check_sender: Callable[[Request, Session], object]) -> type[APIRoute]:
    """For a router's `route_class`. A body may be as large as an upload only once this check has passed."""

    def check(request: Request) -> None:
        with request.app.state.database.session() as session:
            check_sender(request, session)

    class UploadRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def check_and_handle(request: Request) -> Response:
                if request.headers.get("content-type", "").startswith("multipart/"):
                    await run_in_threadpool(check, request)
                    guards.allow_upload(request.scope)
                return await handle(request)

            return check_and_handle

    return UploadRoute

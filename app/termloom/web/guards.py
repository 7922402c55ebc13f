"""What every request passes through: a limit on its size, and protective headers on the answer."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from termloom.settings import MEGABYTE

MAX_BODY_BYTES = MEGABYTE

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Or Back would show a page as it was, even to the next person after a logout.
    "Cache-Control": "no-store",
}
# Only these files say nothing of anyone's data, so only they may be kept.
STATIC_FILES = "/static/"

# The reconciliation service takes a token and ignores cookies, so any site may safely call it.
OPEN_TO_OTHER_SITES = re.compile(r"/api/v1/projects/[^/]+/reconcile")
CORS_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, X-Requested-With",
}

_IS_UPLOAD = "termloom.is_upload"


def allow_upload(scope: Scope) -> None:
    scope[_IS_UPLOAD] = True


class Guards:
    def __init__(self, app: ASGIApp, max_upload_bytes: int) -> None:
        self.app, self.max_upload_bytes = app, max_upload_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Read now, since routing adds a mounted folder to it.
        root = scope.get("root_path", "")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                path = scope["path"].removeprefix(root)
                if path.startswith(STATIC_FILES):
                    headers["Cache-Control"] = "no-cache"
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if OPEN_TO_OTHER_SITES.fullmatch(path):
                    headers.update(CORS_HEADERS)
            await send(message)

        if scope["type"] == "http":
            receive = self._limited(scope, receive)
        await self.app(scope, receive, send_with_headers)

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        """Starlette's own limit answers in plain text, where clients expect the API's one error shape."""
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            is_upload = _IS_UPLOAD in scope
            limit = self.max_upload_bytes if is_upload else MAX_BODY_BYTES
            if declared <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            what = "An upload" if is_upload else "A request"
            raise HTTPException(413, f"{what} may have at most {limit // MEGABYTE} MB.")

        return receive_within_limit

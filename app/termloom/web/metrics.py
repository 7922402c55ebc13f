"""Request times and the state of the jobs, for Prometheus. No figure names a project or a person."""

import inspect
import logging
import time

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from termloom.jobs import presence
from termloom.web.api.auth import Admin

_registry = CollectorRegistry()
_requests = Histogram("termloom_request_seconds", "Time to answer.", ["route", "status"], registry=_registry)
_jobs = Gauge("termloom_jobs", "Imports, extractions and training runs.", ["state"], registry=_registry)
_worker_alive = Gauge("termloom_worker_alive", "1 if any worker is alive.", registry=_registry)

logger = logging.getLogger(__name__)
router = APIRouter(tags=["health"])


@router.get("/api/v1/metrics", response_class=Response)
def metrics(visit: Admin) -> Response:
    """For Prometheus. The request times are those of this web process."""
    for state, count in presence.jobs_by_state(visit.session).items():
        _jobs.labels(state).set(count)
    _worker_alive.set(presence.has_worker(visit.request.app.state.database))
    return Response(generate_latest(_registry), media_type=CONTENT_TYPE_LATEST)


class Timing:
    """Measures and logs each request by its handler's name, since an address may hold a secret or a term."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        finally:
            if scope["type"] == "http":
                route, seconds = _name_of(scope.get("endpoint")), time.perf_counter() - start
                _requests.labels(route, status).observe(seconds)
                facts = {"route": route, "status": status, "seconds": round(seconds, 4)}
                logger.info("%(route)s %(status)d in %(seconds).3f s", facts, extra=facts)


def _name_of(handler: object) -> str:
    if not inspect.isfunction(handler):
        return "other"
    return f"{handler.__module__}.{handler.__name__}".removeprefix("termloom.web.")

"""What load balancers ask. No answer names a project or a person."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from termloom.jobs import presence

router = APIRouter(tags=["health"])


class Readiness(BaseModel):
    database: bool
    worker: bool


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Answers while the web process is up. Needs no token."""
    return {"status": "ok"}


@router.get("/readyz", responses={503: {"model": Readiness}})
def readiness(request: Request, response: Response) -> Readiness:
    """200 if the database answers and a worker is alive. Needs no token."""
    database, worker = presence.readiness(request.app.state.database)
    response.status_code = 200 if worker else 503
    return Readiness(database=database, worker=worker)

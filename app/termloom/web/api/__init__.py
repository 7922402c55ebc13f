"""The REST API, one module per resource."""

from fastapi import APIRouter

from termloom.web.api import (
    bulk,
    candidates,
    checks,
    comments,
    corpora,
    decisions,
    dictionary,
    engines,
    exports,
    imports,
    members,
    models,
    progress,
    projects,
    queue,
    reconcile,
    terms,
)
from termloom.web.api.schemas import Failure

PREFIX = "/api/v1"
RESOURCES = (
    projects,
    imports,
    corpora,
    terms,
    dictionary,
    candidates,
    queue,
    decisions,
    comments,
    models,
    engines,
    exports,
    reconcile,
    members,
    bulk,
    checks,
    progress,
)


def router() -> APIRouter:
    api = APIRouter(
        prefix=PREFIX, responses={"4XX": {"model": Failure, "description": "The request failed."}}
    )
    for resource in RESOURCES:
        api.include_router(resource.router, tags=[resource.__name__.rpartition(".")[2]])
    return api

"""The REST API, one module per resource."""

from fastapi import APIRouter

from termloom.web.api import (
    candidates,
    corpora,
    decisions,
    exports,
    imports,
    models,
    projects,
    reconcile,
    terms,
)
from termloom.web.api.schemas import Failure

PREFIX = "/api/v1"


def router() -> APIRouter:
    api = APIRouter(
        prefix=PREFIX, responses={"4XX": {"model": Failure, "description": "The request failed."}}
    )
    for resource in projects, imports, corpora, terms, candidates, decisions, models, exports, reconcile:
        api.include_router(resource.router, tags=[resource.__name__.rpartition(".")[2]])
    return api

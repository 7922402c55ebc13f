"""The HTML pages, one module per section."""

from fastapi import APIRouter, Depends

from termloom.web.pages import (
    annotate,
    bulk,
    checks,
    concepts,
    corpora,
    decisions,
    details,
    dictionary,
    engines,
    exports,
    imports,
    login,
    mass_changes,
    members,
    models,
    overview,
    people,
    progress,
    projects,
    review,
    sheet,
    sso,
)
from termloom.web.pages.auth import refuse_forgery

SECTIONS = (
    login,
    sso,
    people,
    overview,
    projects,
    imports,
    corpora,
    annotate,
    review,
    dictionary,
    mass_changes,
    concepts,
    details,
    models,
    engines,
    exports,
    members,
    bulk,
    sheet,
    decisions,
    checks,
    progress,
)


def router() -> APIRouter:
    pages = APIRouter(dependencies=[Depends(refuse_forgery)])
    for section in SECTIONS:
        pages.include_router(section.router)
    return pages

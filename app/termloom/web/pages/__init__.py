"""The HTML pages, one module per section."""

from fastapi import APIRouter, Depends

from termloom.web.pages import (
    account,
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
    progress,
    projects,
    review,
    settings,
    sheet,
    sso,
    users,
)
from termloom.web.pages.auth import refuse_forgery

SECTIONS = (
    login,
    sso,
    users,
    account,
    overview,
    projects,
    settings,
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

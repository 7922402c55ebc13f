"""Offer the dictionary by destination, as files and as a service for OpenRefine."""

from fastapi import APIRouter, Response

from termloom.accounts import permissions
from termloom.exports import exporting
from termloom.formats.writers import LOG_FORMATS
from termloom.lexicon import lookup
from termloom.store import Side
from termloom.web import downloads
from termloom.web.downloads import ExportExtras
from termloom.web.pages.auth import Viewer
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}")


@router.get("/export")
def exports(visit: Viewer, extras: ExportExtras, counted: bool = False) -> Response:
    """Counting the omissions reads the whole dictionary, so the page asks for them once it is shown."""
    scope = extras.scope(visit)
    formats = exporting.formats_for(scope)
    return render(
        visit,
        "export.html",
        extras=extras,
        languages=permissions.visible_termbase(visit.session, visit.user, visit.project),
        formats=formats,
        log_formats=LOG_FORMATS,
        omissions=exporting.omissions(visit.session, visit.project, formats, scope) if counted else None,
        service=visit.request.url_for("reconcile", slug=visit.project.slug),
    )


@router.get("/export/{format_name}")
def download(visit: Viewer, extras: ExportExtras, format_name: str) -> Response:
    return downloads.export_file(visit, format_name, extras)


@router.get("/targets/{public_id:path}")
def target_concept(visit: Viewer, public_id: str) -> Response:
    """Where OpenRefine's link for a candidate leads."""
    concept = lookup.concept_with_id(visit.session, visit.project, Side.TARGET, public_id)
    return to_project(visit, f"/concepts/{concept.id}")

"""A project's corpora, memories and bridge dictionaries, and the terms extracted from them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, Json

from termloom.formats.code_pages import ENCODING_NAMES
from termloom.imports import uploads
from termloom.lexicon import corpora, extracted_terms, extraction
from termloom.store import ExtractionKind
from termloom.store.paging import Window
from termloom.web.access import Offset, RowId
from termloom.web.pages.auth import Manager
from termloom.web.pages.rendering import render, to_project

TERMS_PER_PAGE = 100

router = APIRouter(prefix="/projects/{slug}/corpora")


class MarksForm(BaseModel):
    marks: Json[extracted_terms.Marks]


class CutOffForm(MarksForm):
    top: int = Field(ge=1, le=extraction.MAX_TERMS)
    approve: bool = False


@router.get("")
def corpus_files(visit: Manager) -> Response:
    return render(
        visit,
        "corpora.html",
        encodings=ENCODING_NAMES,
        files=corpora.listing(visit.session, visit.project),
        uploads=uploads.unsettled_texts(visit.session, visit.project),
    )


@router.post("/{file_id}/remove")
def remove_file(visit: Manager, file_id: RowId) -> Response:
    removed = corpora.remove(visit.session, visit.project, file_id)
    return to_project(visit, "/corpora", f"Removed {removed.name}.")


@router.post("/{side}/terms")
def extract_terms(visit: Manager, side: ExtractionKind) -> Response:
    extraction.request(visit.session, visit.project, side)
    return to_project(visit, f"/corpora/{side}/terms")


@router.get("/{side}/terms")
def extracted_list(visit: Manager, side: ExtractionKind, offset: Offset = 0) -> Response:
    session, project = visit.session, visit.project
    job = extraction.latest_job(session, project, side)
    ready = extraction.current(session, project, side) is not None
    page = extracted_terms.page(session, project, side, Window(offset, TERMS_PER_PAGE)) if ready else None
    return render(visit, "extraction.html", kind=side, side=side.side, job=job, page=page)


@router.post("/{side}/terms/marks")
def mark_terms(visit: Manager, side: ExtractionKind, form: Annotated[MarksForm, Form()]) -> Response:
    extracted_terms.remember(visit.session, visit.project, side, form.marks)
    return HTMLResponse()


@router.post("/{side}/terms/add")
def add_terms(visit: Manager, side: ExtractionKind, form: Annotated[CutOffForm, Form()]) -> Response:
    upload = extracted_terms.add(visit.session, visit.project, side, form.top, form.marks, form.approve)
    return to_project(visit, f"/imports/{upload.id}")

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field

from termloom.curation.importing import uploads
from termloom.curation.importing.report import Report
from termloom.curation.paging import page_of
from termloom.formats import Layout, ReadOptions
from termloom.formats.options import Delimiter
from termloom.store import Role
from termloom.web.access import RowId
from termloom.web.api.auth import Manager
from termloom.web.api.schemas import Body, JobOut, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}/imports")


class Choices(Body):
    """How to read the file. What is left out is worked out."""

    encoding: str | None = None
    delimiter: Delimiter | None = None
    header: bool | None = None
    roles: list[str] | None = Field(None, description="For each column, a role as the layout names them.")

    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include=set(Choices.model_fields)))


class Upload(Choices):
    file: UploadFile
    role: Role
    preview: bool = Field(False, description="Only show how it would be read; start it with another call.")


class ImportOut(Resource):
    id: int
    role: Role
    file_name: str
    job: JobOut | None = Field(description="Null until a previewed import is started.")
    report: Report | None
    layout: Layout | None = Field(None, description="Only in the answer to an upload.")


@router.post("", status_code=202)
def upload_file(visit: Manager, form: Annotated[Upload, Form(media_type="multipart/form-data")]) -> ImportOut:
    """Queue an import. Poll it until `job.state` is `done` or `failed`."""
    session, project = visit.session, visit.project
    upload = uploads.receive(
        session, project, form.role, form.file.filename or "", form.file.file, form.options()
    )
    layout = None if form.role.is_corpus else uploads.preview(session, project, upload, form.options())
    if not form.preview:
        uploads.start(session, project, upload, form.options())
    return ImportOut.model_validate(upload).model_copy(update={"layout": layout})


@router.post("/{import_id}/start", status_code=202)
def start_import(visit: Manager, import_id: RowId, choices: Choices | None = None) -> ImportOut:
    """Start a previewed import: with the choices of its upload, or with these instead."""
    upload = uploads.with_id(visit.session, visit.project, import_id)
    uploads.start(visit.session, visit.project, upload, choices.options() if choices else None)
    return ImportOut.model_validate(upload)


@router.get("")
def list_imports(visit: Manager, window: Paging) -> Listing[ImportOut]:
    return listing(page_of(visit.session, uploads.listing(visit.project), window), ImportOut.model_validate)


@router.get("/{import_id}")
def get_import(visit: Manager, import_id: RowId) -> ImportOut:
    return ImportOut.model_validate(uploads.with_id(visit.session, visit.project, import_id))

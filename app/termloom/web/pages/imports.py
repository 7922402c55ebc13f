"""Upload a file, check its preview, and follow its import."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel

from termloom.errors import InvalidInput
from termloom.formats import FORMAT_NAMES
from termloom.formats.options import Delimiter, Format
from termloom.imports import taking_back, uploads
from termloom.imports.choices import Choices, languages_of
from termloom.store import FileRole
from termloom.web.access import RowId
from termloom.web.pages.auth import Manager
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}/imports")


class ChoicesForm(BaseModel):
    """The preview's form. An empty field leaves the choice to the reader."""

    format: Format | Literal[""] = ""
    sheet: str = ""
    encoding: str = ""
    delimiter: Delimiter | Literal[""] = ""
    header: bool | Literal[""] = ""
    roles: list[str] = []
    languages: list[str] = []
    drafts: bool = False
    release: bool | None = None

    def choices(self) -> Choices:
        return Choices(**self.model_dump(exclude_defaults=True))


@router.post("")
def upload_files(visit: Manager, role: Annotated[FileRole, Form()], file: list[UploadFile]) -> Response:
    for each in file:
        if not each.filename:
            raise InvalidInput("Choose a file first.")
        upload = uploads.receive(visit.session, visit.project, role, each.filename, each.file, Choices())
        if role.is_corpus:
            uploads.start(visit.session, visit.project, upload)
    return to_project(visit, "/corpora" if role.is_corpus else f"/imports/{upload.id}")


@router.get("/{import_id}")
def show_import(visit: Manager, import_id: RowId, form: Annotated[ChoicesForm, Query()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    if upload.job:
        return render(visit, "import.html", upload=upload)
    preview: uploads.Preview | None = None
    try:
        preview = uploads.preview(visit.session, visit.project, upload, form.choices())
        problem = preview.problem
    except InvalidInput as error:
        problem = str(error)
    return render(
        visit,
        "preview.html",
        upload=upload,
        choices=form,
        preview=preview,
        problem=problem,
        formats=FORMAT_NAMES,
        languages=languages_of(visit.project, upload.role),
    )


@router.post("/{import_id}/start")
def start_import(visit: Manager, import_id: RowId, form: Annotated[ChoicesForm, Form()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    uploads.start(visit.session, visit.project, upload, form.choices())
    return to_project(visit, f"/imports/{upload.id}")


@router.post("/{import_id}/take-back")
def take_back(visit: Manager, import_id: RowId) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    taking_back.take_back(visit.session, visit.project, upload)
    return to_project(visit, notice=f"Took back “{upload.file_name}”.")


@router.post("/{import_id}/discard")
def discard_import(visit: Manager, import_id: RowId) -> Response:
    uploads.discard(visit.session, visit.project, uploads.with_id(visit.session, visit.project, import_id))
    return to_project(visit, notice="Nothing was imported.")

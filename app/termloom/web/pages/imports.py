"""Upload a file, check its preview, and follow its import."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel

from termloom.curation.importing import uploads
from termloom.errors import InvalidInput
from termloom.formats import FormatError, ReadOptions
from termloom.formats.options import Delimiter
from termloom.store import Role
from termloom.web.access import RowId
from termloom.web.pages.auth import Manager
from termloom.web.pages.rendering import render, to_project

router = APIRouter(prefix="/projects/{slug}/imports")


class Choices(BaseModel):
    """The preview's form. An empty field leaves the choice to the reader."""

    encoding: str = ""
    delimiter: Delimiter | Literal[""] = ""
    header: bool | Literal[""] = ""
    roles: list[str] = []

    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(exclude_defaults=True))


@router.post("")
def upload_files(visit: Manager, role: Annotated[Role, Form()], file: list[UploadFile]) -> Response:
    for each in file:
        if not each.filename:
            raise InvalidInput("Choose a file first.")
        upload = uploads.receive(visit.session, visit.project, role, each.filename, each.file, ReadOptions())
        if role.is_corpus:
            uploads.start(visit.session, visit.project, upload)
    return to_project(visit, "/corpora" if role.is_corpus else f"/imports/{upload.id}")


@router.get("/{import_id}")
def show_import(visit: Manager, import_id: RowId, choices: Annotated[Choices, Query()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    if upload.job:
        return render(visit, "import.html", upload=upload)
    try:
        layout, problem = uploads.preview(visit.session, visit.project, upload, choices.options()), None
    except FormatError as error:
        layout, problem = None, str(error)
    return render(visit, "preview.html", upload=upload, choices=choices, layout=layout, problem=problem)


@router.post("/{import_id}/start")
def start_import(visit: Manager, import_id: RowId, choices: Annotated[Choices, Form()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    uploads.start(visit.session, visit.project, upload, choices.options())
    return to_project(visit, f"/imports/{upload.id}")


@router.post("/{import_id}/discard")
def discard_import(visit: Manager, import_id: RowId) -> Response:
    uploads.discard(visit.session, visit.project, uploads.with_id(visit.session, visit.project, import_id))
    return to_project(visit, notice="Nothing was imported.")

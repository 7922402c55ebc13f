from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, ClassVar, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import ConfigDict, Field

from termloom.errors import InvalidInput
from termloom.formats import Layout, Question
from termloom.formats.options import Format
from termloom.imports import previews, starting, taking_back, uploads
from termloom.imports.choices import ImportChoices
from termloom.imports.report import ImportReport, Release
from termloom.store import FileRole, Import
from termloom.store.paging import page_of
from termloom.web.access import ProjectVisit, RowId
from termloom.web.api.auth import Manager, ManagersUpload
from termloom.web.api.schemas import JobOut, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}/imports", route_class=ManagersUpload)

# A preview's `layout.format` is more exact than the name of its reader, and a client may send it back.
Variant = Literal["csv", "tsv", "list", "xlsx", "ods", "xls"]
_CHOICES_OF_VARIANT: dict[str | None, dict[str, str]] = {
    "csv": {"format": "table"},
    "tsv": {"format": "table", "delimiter": "tab"},
    "list": {"format": "table", "delimiter": "none"},
    **{name: {"format": "spreadsheet"} for name in ("xlsx", "ods", "xls")},
}


class ChoicesIn(ImportChoices):
    """How to read the file. What is left out is worked out."""

    model_config = ConfigDict(extra="forbid")

    format: Format | Variant | None = Field(None, description="The kind of file.")  # type: ignore[assignment]
    # No field here, since the upload's role decides it.
    side: ClassVar[None] = None  # type: ignore[misc]

    def choices(self) -> ImportChoices:
        given = self.model_dump(include=set(ImportChoices.model_fields), exclude_none=True)
        implied = _CHOICES_OF_VARIANT.get(self.format, {})
        return ImportChoices(**given | implied)


class Upload(ChoicesIn):
    file: list[UploadFile] = Field(min_length=1, description="Several only for a corpus.")
    role: FileRole
    preview: bool = Field(False, description="Only show how it would be read; start it with another call.")


class ImportOut(Resource):
    id: int
    role: FileRole
    file_name: str
    job: JobOut | None = Field(description="Null until a previewed import is started.")
    report: ImportReport | None
    taken_back_at: datetime | None
    layout: Layout | None = Field(None, description="Only in the answer to an upload, as are the rest.")
    release: Release | None = Field(None, description="What it would change as a new release.")
    is_release: bool | None = Field(None, description="Whether it is taken as one.")
    problem: str | None = Field(None, description="Why it cannot be imported with these choices.")
    question: Question | None = Field(None, description="The choice that would settle the problem.")
    other_languages: Sequence[str] = Field([], description="Those that `all_languages` imports too.")
    sent_with: list[int] = Field([], description="The imports of the earlier files of the same upload.")


@router.post("", status_code=202)
def upload_file(visit: Manager, form: Annotated[Upload, Form(media_type="multipart/form-data")]) -> ImportOut:
    """Queue an import. Poll it until `job.state` is `done` or `failed`.

    Several files become an import each, in order. The answer is the last, with the others' ids.
    """
    if len(form.file) > 1 and not form.role.is_corpus:
        raise InvalidInput("Send one file at a time. Only a corpus may come as several.")
    session, project, choices = visit.session, visit.project, form.choices()
    with uploads.all_or_none(session, project) as received:
        for file in form.file:
            received.append(
                uploads.receive(session, project, form.role, file.filename or "", file.file, choices)
            )
        *earlier, last = [_preview_or_start(visit, form, upload) for upload in received]
    return last.model_copy(update={"sent_with": [each.id for each in earlier]})


@router.post("/{import_id}/start", status_code=202)
def start_import(visit: Manager, import_id: RowId, body: ChoicesIn | None = None) -> ImportOut:
    """Start a previewed import: with the choices of its upload, or with these instead."""
    upload = uploads.with_id(visit.session, visit.project, import_id)
    choices = body.choices() if body else ImportChoices(**upload.options)
    previews.require_readable(visit.session, visit.project, upload, choices)
    starting.start(visit.session, visit.project, visit.user, upload, choices)
    return ImportOut.model_validate(upload)


@router.post("/{import_id}/take-back")
def take_import_back(visit: Manager, import_id: RowId, all_languages: bool = False) -> ImportOut:
    """Remove what an import added and reverse what it changed. `report.kept` says what stays, and why.

    With `all_languages`, the imports that it led to in the other languages go too.
    """
    upload = uploads.with_id(visit.session, visit.project, import_id)
    take = taking_back.take_back_all_languages if all_languages else taking_back.take_back
    take(visit.session, visit.project, upload, visit.user)
    return ImportOut.model_validate(upload)


@router.get("")
def list_imports(visit: Manager, window: Paging) -> Listing[ImportOut]:
    return listing(page_of(visit.session, uploads.listing(visit.project), window), ImportOut.model_validate)


@router.get("/{import_id}")
def get_import(visit: Manager, import_id: RowId) -> ImportOut:
    return ImportOut.model_validate(uploads.with_id(visit.session, visit.project, import_id))


def _preview_or_start(visit: ProjectVisit, form: Upload, upload: Import) -> ImportOut:
    session, project, choices = visit.session, visit.project, form.choices()
    preview = None if form.role.is_corpus else previews.of_upload(session, project, upload, choices)
    if preview and not form.preview:
        previews.require_answered(preview)
    if not form.preview:
        starting.start(session, project, visit.user, upload, choices)
    return ImportOut.model_validate(upload).model_copy(update=vars(preview) if preview else {})

"""Upload a file, check its preview, and follow its import."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field

from termloom.bulk.changes import uploading
from termloom.errors import InvalidInput
from termloom.formats import FORMAT_NAMES
from termloom.formats.code_pages import ENCODING_NAMES
from termloom.formats.options import Delimiter, Format, LineBreaks, Semicolons
from termloom.formats.questions import PossibleAnswer, question_in
from termloom.formats.table.columns import AUTOMATIC, role_choices
from termloom.imports import multilingual, previews, recognising, starting, taking_back, uploads
from termloom.imports.choices import ImportChoices, languages_of
from termloom.imports.report import ImportReport
from termloom.store import FileRole
from termloom.web.access import RowId
from termloom.web.pages.auth import Manager, ManagersUpload
from termloom.web.pages.mass_changes import to_preview
from termloom.web.pages.rendering import Flag, Text, render, to_project

router = APIRouter(prefix="/projects/{slug}/imports", route_class=ManagersUpload)


class ChoicesForm(BaseModel):
    """The preview's form. An empty field leaves the choice to the reader."""

    format: Format | Literal[""] = ""
    sheet: str = ""
    encoding: str = ""
    delimiter: Delimiter | Literal[""] = ""
    header: bool | Literal[""] = ""
    header_row: Annotated[int, Field(ge=1)] | Literal[""] = ""
    roles: list[str] = []
    statuses: list[str] = []
    line_breaks: LineBreaks | Literal[""] = ""
    semicolons: Semicolons | Literal[""] = ""
    continued_rows: bool | Literal[""] = ""
    languages: list[str] = []
    drafts: bool = False
    all_languages: bool = False
    release: bool | Literal[""] = ""
    # Nothing is retired unless the box with the count is ticked.
    retire: Annotated[int, Field(ge=0)] = 0

    def choices(self) -> ImportChoices:
        is_automatic = set(self.roles) == {AUTOMATIC}
        given = self.model_dump(exclude_defaults=True, exclude={"roles"} if is_automatic else None)
        # To tick that box is to call the file a release.
        return ImportChoices(**given | {"retire": self.retire} | ({"release": True} if self.retire else {}))

    def query_with(self, answer: PossibleAnswer) -> str:
        """The preview's address once a question is answered in this way."""
        return urlencode(self.model_dump(exclude_defaults=True) | answer.choices, doseq=True)


@router.post("")
def upload_files(
    visit: Manager,
    file: list[UploadFile],
    role: Annotated[FileRole | None, Form()] = None,
    encoding: Text = "",
) -> Response:
    session, project, choices = visit.session, visit.project, ImportChoices(encoding=encoding or None)
    if not all(each.filename for each in file):
        raise InvalidInput("Choose a file first.")
    files = [(each.filename or "", each.file) for each in file]
    for name, stream in files:
        # As a seed list, its stale rows would overwrite newer work, and its drafts would count.
        if uploading.is_own(session, project, stream):
            if files[1:]:
                raise InvalidInput(
                    f"No file was taken. “{name}” comes from the Dictionary page, so upload it by itself."
                )
            return to_preview(visit, uploading.preview(session, project, visit.user, name, stream))
    received = recognising.receive(session, project, role, files, choices)
    to_check = [upload for upload in received if not upload.role.is_corpus]
    texts = [upload.file_name for upload in received if upload.role.is_corpus and role is None]
    others = f" and {len(texts) - 1:,} more" if texts[1:] else ""
    notice = f"Reading “{texts[0]}”{others} as running text, under Corpora." if texts else ""
    return to_project(visit, f"/imports/{to_check[0].id}" if to_check else "/corpora", notice)


@router.get("/{import_id}")
def show_import(visit: Manager, import_id: RowId, form: Annotated[ChoicesForm, Query()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    if upload.job:
        report = ImportReport.model_validate(upload.report) if upload.report else None
        waiting = uploads.next_to_check(visit.session, upload)
        copies = multilingual.copies_of(visit.session, visit.user, upload)
        return render(visit, "import.html", upload=upload, report=report, waiting=waiting, copies=copies)
    languages = languages_of(visit.project, upload.role)
    preview: previews.Preview | None = None
    try:
        preview = previews.of_upload(visit.session, visit.project, upload, form.choices())
        problem, question = preview.problem, preview.question
    except InvalidInput as error:
        problem, question = str(error), question_in(error)
    return render(
        visit,
        "preview.html",
        upload=upload,
        choices=form,
        preview=preview,
        problem=problem,
        question=question,
        formats=FORMAT_NAMES,
        encodings=ENCODING_NAMES,
        roles={str(role): role.title for role in role_choices(languages)},
        languages=languages,
    )


@router.post("/{import_id}/start")
def start_import(visit: Manager, import_id: RowId, form: Annotated[ChoicesForm, Form()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    starting.start(visit.session, visit.project, visit.user, upload, form.choices())
    return to_project(visit, f"/imports/{upload.id}")


@router.post("/{import_id}/role")
def change_role(visit: Manager, import_id: RowId, role: Annotated[FileRole, Form()]) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    uploads.take_as(visit.session, visit.project, upload, role)
    if role.is_corpus:
        uploads.start(visit.session, visit.project, upload)
    return to_project(visit, "/corpora" if role.is_corpus else f"/imports/{upload.id}")


@router.post("/{import_id}/take-back")
def take_back(visit: Manager, import_id: RowId, all_languages: Flag = False) -> Response:
    upload = uploads.with_id(visit.session, visit.project, import_id)
    take = taking_back.take_back_all_languages if all_languages else taking_back.take_back
    kept = take(visit.session, visit.project, upload, visit.user)
    # The import's page says what was kept, and why.
    return to_project(visit, f"/imports/{upload.id}" if kept else "", f"Took back “{upload.file_name}”.")


@router.post("/{import_id}/discard")
def discard_import(visit: Manager, import_id: RowId) -> Response:
    uploads.discard(visit.session, visit.project, uploads.with_id(visit.session, visit.project, import_id))
    return to_project(visit, notice="Nothing was imported.")

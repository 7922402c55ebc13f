from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from termloom.exports import exporting
from termloom.formats.writers import FORMATS
from termloom.web import downloads
from termloom.web.api.auth import Viewer
from termloom.web.downloads import ExportExtras

router = APIRouter(prefix="/projects/{slug}/export")

FormatName = Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})]


class OmissionOut(BaseModel):
    what: str = Field(examples=["Further translations"])
    count: int
    reason: str = Field(examples=["DeepL takes one per term"])


class OmissionsOut(BaseModel):
    format: str
    omissions: list[OmissionOut]


@router.get("", response_class=StreamingResponse)
def export_dictionary(visit: Viewer, extras: ExportExtras, format: FormatName = "tsv") -> StreamingResponse:
    """The dictionary as a file, or for reviewers the decision log. `Link` leads to what it leaves out."""
    response = downloads.export_file(visit, format, extras)
    response.headers["Link"] = (
        f'<export/omissions?{urlencode({"format": format} | extras.query())}>; rel="describedby"'
    )
    return response


@router.get("/omissions")
def list_omissions(visit: Viewer, extras: ExportExtras, format: FormatName = "tsv") -> OmissionsOut:
    """What an export in this format leaves out, and why."""
    chosen = exporting.format_named(format)
    left_out = exporting.omissions(visit.session, visit.project, [chosen], extras.scope(visit))[format]
    return OmissionsOut(
        format=format,
        omissions=[OmissionOut(what=each.what, count=each.number, reason=each.reason) for each in left_out],
    )

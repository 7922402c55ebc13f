from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO

from fastapi.responses import StreamingResponse

from termloom.exports import exporting
from termloom.web.access import ProjectVisit

CHUNK_BYTES = 2**18


def export_file(visit: ProjectVisit, format_name: str) -> StreamingResponse:
    export = exporting.export(visit.session, visit.project, format_name)
    return attachment(export.file_name, export.media_type, export.content)


def attachment(file_name: str, media_type: str, content: Iterable[bytes]) -> StreamingResponse:
    """Written out whole first, so that a slow client holds no connection and a failure gives no half file."""
    file = TemporaryFile()  # noqa: SIM115
    file.writelines(content)
    headers = {
        "Content-Disposition": f'attachment; filename="{file_name}"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(_chunks(file), media_type=media_type, headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk

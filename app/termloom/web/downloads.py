from collections.abc import Iterable, Iterator

from fastapi.responses import StreamingResponse

from termloom.exports import exporting
from termloom.web.access import ProjectVisit

CHUNK_BYTES = 2**16


def export_file(visit: ProjectVisit, format_name: str) -> StreamingResponse:
    export = exporting.export(visit.session, visit.project, format_name)
    headers = {"Content-Disposition": f'attachment; filename="{export.file_name}"'}
    return StreamingResponse(_chunks(export.content), media_type=export.media_type, headers=headers)


def _chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Each chunk costs a switch of threads, which would be slow for every line."""
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)

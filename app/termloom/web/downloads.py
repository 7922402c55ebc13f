from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from tempfile import TemporaryFile
from typing import IO, Annotated

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse

from termloom.accounts import permissions
from termloom.exports import exporting
from termloom.formats.writers import LogFormat
from termloom.web.access import ProjectVisit

CHUNK_BYTES = 2**18


@dataclass(frozen=True)
class Extras:
    all_languages: Annotated[bool, Query(description="Add each sibling language that you may see.")] = False
    open_terms: Annotated[bool, Query(description="Add the terms that have no translation yet.")] = False

    def scope(self, visit: ProjectVisit) -> exporting.Scope:
        if not self.all_languages:
            return exporting.Scope((), self.open_terms)
        _, *siblings = permissions.visible_termbase(visit.session, visit.user, visit.project)
        return exporting.Scope(tuple(siblings), self.open_terms)

    def query(self) -> dict[str, str]:
        return {name: "true" for name, is_wanted in asdict(self).items() if is_wanted}


ExportExtras = Annotated[Extras, Depends()]


def export_file(visit: ProjectVisit, format_name: str, extras: Extras) -> StreamingResponse:
    visit.require(permissions.to_export(is_log=isinstance(exporting.format_named(format_name), LogFormat)))
    export = exporting.export(visit.session, visit.project, format_name, extras.scope(visit))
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

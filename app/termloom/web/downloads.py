from collections.abc import Iterator
from itertools import islice

from fastapi.responses import StreamingResponse

from termloom.curation import dictionary
from termloom.web.access import ProjectVisit

LINES_PER_CHUNK = 1000


def dictionary_file(visit: ProjectVisit) -> StreamingResponse:
    lines = dictionary.export_tsv(visit.session, visit.project)

    def chunks() -> Iterator[str]:
        while chunk := "".join(islice(lines, LINES_PER_CHUNK)):
            yield chunk

    headers = {"Content-Disposition": f'attachment; filename="{visit.project.slug}.tsv"'}
    return StreamingResponse(chunks(), media_type="text/tab-separated-values", headers=headers)

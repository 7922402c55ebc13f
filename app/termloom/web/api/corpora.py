from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from termloom.lexicon import corpora, extracted_terms, extraction
from termloom.store import ExtractionKind, FileRole
from termloom.store.paging import page_of_list
from termloom.web.access import RowId
from termloom.web.api.auth import Manager, Viewer
from termloom.web.api.imports import ImportOut
from termloom.web.api.schemas import Body, JobOut, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}")


class CorpusFileOut(Resource):
    id: int
    role: FileRole
    name: str
    size: int = Field(description="Words in a corpus, segments in a memory, pairs in a bridge dictionary.")
    created_at: datetime


class ProposalOut(Resource):
    rank: int
    term: str
    frequency: int
    score: float = Field(description="It only puts the terms in order.")
    in_lexicon: bool
    left_out: bool
    translation: str | None = Field(description="Only from a memory.")
    extracted: str = Field(description="The term before it was mended. A cut-off names it so.")
    snippets: list[tuple[str, str, str]] = Field(
        description="A use of the term, and from a memory its translation: before, the term, and after."
    )


class MendIn(Body):
    term: str | None = None
    translation: str | None = None


class CutOff(Body):
    top: int = Field(ge=1, le=extraction.MAX_TERMS)
    left_out: tuple[str, ...] = Field((), description="They stay out of later additions too.")
    brought_back: tuple[str, ...] = Field((), description="Terms that are no longer to be left out.")
    mended: dict[str, MendIn] = Field({}, description="By extracted term, the forms to add instead.")
    approve: bool = Field(False, description="Add a memory's pairs to the dictionary, not to the queue.")

    def marks(self) -> extracted_terms.Marks:
        mended = {
            name: extracted_terms.Mend(mend.term, mend.translation) for name, mend in self.mended.items()
        }
        return extracted_terms.Marks(self.left_out, self.brought_back, mended)


@router.get("/corpora")
def list_corpus_files(visit: Viewer, window: Paging) -> Listing[CorpusFileOut]:
    """Corpora, memories and bridge dictionaries. Upload them as imports."""
    page = page_of_list(corpora.listing(visit.session, visit.project), window)
    return listing(page, CorpusFileOut.model_validate)


@router.delete("/corpora/{file_id}", status_code=204)
def remove_corpus_file(visit: Manager, file_id: RowId) -> None:
    corpora.remove(visit.session, visit.project, file_id)


@router.post("/extractions/{side}", status_code=202)
def extract_terms(visit: Manager, side: ExtractionKind) -> JobOut | None:
    """Queue an extraction; null if the list is up to date. Reading the list gives 409 until it is there."""
    job = extraction.request(visit.session, visit.project, side)
    return JobOut.model_validate(job) if job else None


@router.get("/extractions/{side}")
def list_extracted_terms(visit: Manager, side: ExtractionKind, window: Paging) -> Listing[ProposalOut]:
    return listing(
        extracted_terms.page(visit.session, visit.project, side, window), ProposalOut.model_validate
    )


@router.post("/extractions/{side}/add", status_code=202)
def add_extracted_terms(visit: Manager, side: ExtractionKind, cut_off: CutOff) -> ImportOut:
    return ImportOut.model_validate(
        extracted_terms.add(visit.session, visit.project, side, cut_off.top, cut_off.marks(), cut_off.approve)
    )

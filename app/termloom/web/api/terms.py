from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.lexicon import browsing, dictionary, editing, lookup
from termloom.lexicon.browsing import Show
from termloom.lexicon.dictionary import DictionaryEntry
from termloom.store import Origin, Relation, Review, Side, State
from termloom.web.api.auth import Editor, Viewer
from termloom.web.api.schemas import Body, Listing, Paging, listing

router = APIRouter(prefix="/projects/{slug}/terms")


class NewConcept(Body):
    term: str
    side: Side = Side.SOURCE
    id: str = ""
    definition: str = ""


class ConceptOut(BaseModel):
    id: str = Field(description="Your own id, or one that Termloom made.")
    side: Side
    term: str
    synonyms: list[str]
    definition: str | None
    retired: bool
    extracted: bool = Field(description="Found in a corpus, and not listed by a person.")
    state: State | None = Field(description="Null on the target side.")
    review: Review | None = Field(description="Why it waits for a reviewer.")
    translations: list[str] = Field(description="The preferred one comes first.")
    accepted_in_bulk: list[str] = Field(description="Those of the translations that nobody looked at.")
    near_matches: dict[str, Relation] = Field(description="Targets that are no exact translation.")
    version: int | None = Field(description="To send with a decision. Null on the target side.")


@router.get("")
def list_terms(
    visit: Viewer, window: Paging, side: Side = Side.SOURCE, q: str = "", state: Show = Show.ALL
) -> Listing[ConceptOut]:
    """Concepts in alphabetical order. `q` searches terms, ids and translations, ignoring case and accents.

    One or two letters of an alphabet find a translation only if they are the whole of it.
    """
    page = browsing.entries(visit.session, visit.project, side, q, state, window)
    return listing(page, _show)


@router.post("", status_code=201)
def add_term(visit: Editor, body: NewConcept) -> ConceptOut:
    concept = editing.add_concept(
        visit.session, visit.project, visit.user, body.side, body.term, body.id, body.definition
    )
    return _show(dictionary.entries(visit.session, visit.project, [concept])[0])


@router.get("/{id:path}")
def get_term(visit: Viewer, id: str, side: Side = Side.SOURCE) -> ConceptOut:
    concept = lookup.concept_with_id(visit.session, visit.project, side, id)
    return _show(dictionary.entries(visit.session, visit.project, [concept])[0])


def _show(entry: DictionaryEntry) -> ConceptOut:
    concept, status = entry.concept, entry.status
    translations, near_matches = (entry.exact, entry.near) if status else ([], [])
    return ConceptOut(
        id=concept.public_id,
        side=entry.side,
        term=concept.label,
        synonyms=concept.synonyms,
        definition=concept.definition,
        retired=concept.retired,
        extracted=concept.terms[0].origin is Origin.EXTRACTED,
        state=status.state if status else None,
        review=status.review if status else None,
        translations=[each.term.text for each in translations],
        accepted_in_bulk=[each.term.text for each in translations if each.bulk],
        near_matches={each.term.text: each.relation for each in near_matches if each.relation},
        version=status.version if status else None,
    )

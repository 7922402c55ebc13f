from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.lexicon import browsing, dictionary, editing, lookup
from termloom.lexicon.browsing import Show
from termloom.store import Concept, Origin, Relation, Review, Side, State
from termloom.web.access import ProjectVisit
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


@router.get("")
def list_terms(
    visit: Viewer, window: Paging, side: Side = Side.SOURCE, q: str = "", state: Show = Show.ALL
) -> Listing[ConceptOut]:
    """Concepts in alphabetical order. `q` searches terms, ids and translations, ignoring case and accents.

    One or two letters of an alphabet find a translation only if they are the whole of it.
    """
    page = browsing.entries(visit.session, visit.project, side, q, state, window)
    return listing(page, _show(visit, page.items).__getitem__)


@router.post("", status_code=201)
def add_term(visit: Editor, body: NewConcept) -> ConceptOut:
    concept = editing.add_concept(
        visit.session, visit.project, visit.user, body.side, body.term, body.id, body.definition
    )
    return _show(visit, [concept])[concept]


@router.get("/{id:path}")
def get_term(visit: Viewer, id: str, side: Side = Side.SOURCE) -> ConceptOut:
    concept = lookup.concept_with_id(visit.session, visit.project, side, id)
    return _show(visit, [concept])[concept]


def _show(visit: ProjectVisit, concepts: Sequence[Concept]) -> dict[Concept, ConceptOut]:
    translations = dictionary.translations(visit.session, concepts)
    qualified = dictionary.qualified_pairs(visit.session, concepts)
    return {
        concept: ConceptOut(
            id=concept.public_id,
            side=concept.side,
            term=concept.label,
            synonyms=concept.synonyms,
            definition=concept.definition,
            retired=concept.retired,
            extracted=concept.terms[0].origin is Origin.EXTRACTED,
            state=concept.state if concept.side is Side.SOURCE else None,
            translations=[pair.term.text for pair in translations[concept.id]],
            accepted_in_bulk=[pair.term.text for pair in translations[concept.id] if pair.bulk],
            near_matches={p.term.text: p.relation for p in qualified[concept.id].values() if p.relation},
            review=concept.review,
        )
        for concept in concepts
    }

from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.details import reading
from termloom.details.by_hand import DetailChanges
from termloom.details.values import Details
from termloom.lexicon import browsing, dictionary, editing, lookup, named_edits
from termloom.lexicon.browsing import Show
from termloom.lexicon.dictionary import DictionaryEntry
from termloom.lexicon.named_edits import NamedEdits
from termloom.store import Concept, Origin, Relation, Review, Side, State
from termloom.web.access import ProjectVisit
from termloom.web.api.auth import Editor, Viewer
from termloom.web.api.details import Ban, DetailLists, NamedText, bans_of, fields_of
from termloom.web.api.schemas import Body, Listing, Paging, listing
from termloom.web.detail_filter import ByDetails

router = APIRouter(prefix="/projects/{slug}/terms")


class NewConcept(Body):
    term: str
    side: Side = Side.SOURCE
    id: str = ""
    definition: str = ""


class ConceptChanges(Body):
    term: str | None = Field(None, description="The corrected spelling of the preferred term.")
    corrections: dict[str, str] = Field(
        {},
        max_length=100,
        description="Corrected spellings, by the present spelling of one of its terms.",
        examples=[{"haedache": "headache"}],
    )
    new_synonym: str = ""
    retired_synonyms: dict[str, bool] = Field({}, max_length=100, description="By spelling. False restores.")
    definition: str | None = Field(None, description="An empty one removes it.")
    retired: bool | None = Field(None, description="Of the whole concept. False restores it.")
    add: DetailLists = Field(DetailLists(), description="What the concept has already is left as it is.")
    remove: DetailLists = Field(DetailLists(), description="Each as a GET gives it.")
    do_not_translate: bool | None = None

    def edits(self) -> NamedEdits:
        details = DetailChanges(self.add.details(), self.remove.details(), self.do_not_translate)
        return NamedEdits(**self.model_dump(exclude={"add", "remove", "do_not_translate"}), details=details)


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
    fields: list[NamedText]
    forbidden: list[Ban]
    do_not_translate: bool
    parents: list[str] = Field(description="As they were given. The lexicon need not hold them.")


class Revised(ConceptOut):
    proposed: bool = Field(description="Some of the changes wait for a reviewer.")


@router.get("")
def list_terms(
    visit: Viewer,
    window: Paging,
    details: ByDetails,
    side: Side = Side.SOURCE,
    q: str = "",
    state: Show = Show.ALL,
) -> Listing[ConceptOut]:
    """Concepts in alphabetical order. `q` searches terms, ids and translations, ignoring case and accents.

    One or two letters of an alphabet find a translation only if they are the whole of it.
    """
    page = browsing.entries(visit.session, visit.project, side, q, state, window, details)
    details_of = reading.of_many(visit.session, visit.project, [each.concept.id for each in page.items])
    return listing(page, lambda entry: _show(entry, details_of[entry.concept.id]))


@router.post("", status_code=201)
def add_term(visit: Editor, body: NewConcept) -> ConceptOut:
    concept = editing.add_concept(
        visit.session, visit.project, visit.user, body.side, body.term, body.id, body.definition
    )
    return _show_one(visit, concept)


@router.get("/{id:path}")
def get_term(visit: Viewer, id: str, side: Side = Side.SOURCE) -> ConceptOut:
    concept = lookup.concept_with_id(visit.session, visit.project, side, id)
    return _show_one(visit, concept)


@router.patch("/{id:path}")
def change_term(visit: Editor, id: str, body: ConceptChanges, side: Side = Side.SOURCE) -> Revised:
    """Change a concept, its terms or its details, all at once or not at all. Pairs follow a correction."""
    return _revise(visit, side, id, body.edits())


@router.delete("/{id:path}")
def retire_term(visit: Editor, id: str, side: Side = Side.SOURCE) -> Revised:
    """Take a concept out of use. Its history stays, and PATCH restores it."""
    return _revise(visit, side, id, NamedEdits(retired=True))


def _revise(visit: ProjectVisit, side: Side, id: str, wanted: NamedEdits) -> Revised:
    concept = lookup.concept_with_id(visit.session, visit.project, side, id)
    proposed = named_edits.revise(visit.session, visit.project, visit.user, concept, wanted, visit.voice)
    shown = _show_one(visit, concept)
    return Revised(**dict(shown), proposed=proposed)


def _show_one(visit: ProjectVisit, concept: Concept) -> ConceptOut:
    [entry] = dictionary.entries(visit.session, visit.project, [concept])
    return _show(entry, reading.of(visit.session, visit.project, concept.id))


def _show(entry: DictionaryEntry, details: Details) -> ConceptOut:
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
        fields=fields_of(details),
        forbidden=bans_of(details),
        do_not_translate=details.do_not_translate,
        parents=details.parents,
    )

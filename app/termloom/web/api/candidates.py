from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from termloom.candidates import offers
from termloom.errors import InvalidInput
from termloom.store import Origin
from termloom.training import serving
from termloom.web.access import ProjectVisit
from termloom.web.api.auth import Viewer
from termloom.web.api.schemas import Body

MAX_LIMIT = 100
MAX_BATCH = 200

router = APIRouter(prefix="/projects/{slug}/candidates")


class CandidatesRequest(Body):
    terms: list[str] = Field([], max_length=MAX_BATCH)
    ids: list[str] = Field([], max_length=MAX_BATCH)
    limit: int | None = Field(None, ge=1, le=MAX_LIMIT)


class CandidateOut(BaseModel):
    term: str
    score: float = Field(
        description="The probability that the pair is right, if `calibrated`; 1 if approved."
    )
    id: str | None = Field(description="The target concept; null for a draft that no lexicon holds.")
    origin: Origin
    approved: bool
    bulk: bool = Field(description="It was approved in bulk: nobody looked at this very pair.")
    draft: bool = Field(description="Nobody has confirmed it: `producer` says what made it.")
    producer: str | None = Field(
        description="For a draft: `model`, `memory`, `file`, or an outside engine's name."
    )
    built_from: list[tuple[str, str]] = Field(description="The approved pairs that a draft was built from.")
    taken_by: list[str] = Field(description="Other source terms that it already translates.")
    contradiction: str | None = Field(
        description="What speaks against it.", examples=["Units differ: 5 mg ↔ 5 g"]
    )


class Candidates(BaseModel):
    term: str
    id: str | None = Field(description="The source concept; null unless exactly one has this spelling.")
    ids: list[str] = Field(description="All the source concepts with this spelling.")
    model_id: int
    calibrated: bool = Field(description="Whether the scores are probabilities, or only give an order.")
    candidates: list[CandidateOut]


class BatchOut(BaseModel):
    results: list[Candidates] = Field(description="In the order asked: first the terms, then the ids.")


@router.get("")
def get_candidates(
    visit: Viewer,
    term: str | None = None,
    id: str | None = None,
    limit: Annotated[int | None, Query(ge=1, le=MAX_LIMIT)] = None,
) -> Candidates:
    """Rank target terms for a concept's id or for any term, in the lexicon or not."""
    return _answer(visit, [serving.query(visit.session, visit.project, term, id)], limit)[0]


@router.post("")
def get_candidates_in_batch(visit: Viewer, batch: CandidatesRequest) -> BatchOut:
    if not batch.terms and not batch.ids:
        raise InvalidInput("Give `terms` or `ids`.")
    queries = [serving.query(visit.session, visit.project, term, None) for term in batch.terms]
    queries += [serving.query(visit.session, visit.project, None, id) for id in batch.ids]
    return BatchOut(results=_answer(visit, queries, batch.limit))


def _answer(visit: ProjectVisit, queries: Sequence[serving.Query], limit: int | None) -> list[Candidates]:
    offered = visit.suggester.suggest(
        visit.session, visit.project, queries, limit or visit.project.settings.candidates_shown
    )
    model = visit.live_model
    assert model, "Without one, there are no offers."
    return [
        Candidates(
            term=query.text,
            id=query.concept.public_id if query.concept else None,
            ids=[concept.public_id for concept in query.concepts],
            model_id=model.id,
            calibrated=model.calibrated,
            candidates=[
                CandidateOut(
                    term=candidate.text,
                    score=candidate.score,
                    id=candidate.term.concept.public_id if candidate.term else None,
                    origin=candidate.origin,
                    approved=candidate.approved,
                    bulk=candidate.bulk,
                    draft=candidate.draft,
                    producer=candidate.producer,
                    built_from=[(source, target) for source, target in candidate.built_from],
                    taken_by=[source.text for source in candidate.taken_by],
                    contradiction=str(candidate.contradiction) if candidate.contradiction else None,
                )
                for candidate in offers.with_contradictions(visit.session, visit.project, query.text, offer)
            ],
        )
        for query, offer in zip(queries, offered, strict=True)
    ]

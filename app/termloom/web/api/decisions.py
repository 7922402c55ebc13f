from datetime import datetime
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Header
from pydantic import BaseModel, Field

from termloom.decisions import batches, log, recording, undoing
from termloom.decisions.answers import Answer
from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.store import Concept, Decision, Side, Term, Verdict, Wording
from termloom.store.paging import page_of
from termloom.web.access import ProjectVisit, RowId, Version
from termloom.web.api.auth import Annotator, Viewer
from termloom.web.api.schemas import Body, Listing, Paging, listing

router = APIRouter(prefix="/projects/{slug}/decisions")


class NewDecision(Body):
    source: str | None = Field(None, examples=["Recurrent otitis"])
    id: str | None = Field(None, description="The source concept's id, in place of its spelling.")
    target: str | None = Field(None, description="An unknown one is added as a new translation.")
    target_id: str | None = Field(None, description="The target concept's id, in place of its spelling.")
    verdict: Literal[
        "accept",
        "synonym",
        "prefer",
        "broader",
        "narrower",
        "close",
        "reject",
        "none",
        "unsure",
        "skip",
        "keep",
        "reopen",
    ]
    version: Version | None = Field(
        None,
        description="The concept's, as you read it. If it has changed since, the answer is 409 `outdated`.",
    )
    shown: list[str] = Field([], max_length=100, description="The candidates that the person saw, in order.")
    wording: Wording | None = Field(None, description="By default, a target among `shown` was picked.")
    typed_characters: int | None = Field(None, ge=0, description="How much of the target the person typed.")


class DecisionOut(BaseModel):
    id: int
    concept_id: str
    source: str
    target: str | None
    verdict: Verdict
    user: str
    created_at: datetime
    model_id: int | None
    rank: int | None
    wording: Wording | None = Field(description="How the person came by the target, if that is known.")
    typed_characters: int | None
    undoes: int | None
    blind: bool = Field(description="It counts once a second person has said the same.")
    proposed: bool = Field(description="It is a proposal to a reviewer.")
    ruling: bool = Field(description="With it a reviewer settled the term.")
    bulk: bool = Field(description="It is part of a bulk accept.")


class NewDecisions(Body):
    decisions: list[NewDecision] = Field(min_length=1, max_length=batches.MAX_ANSWERS)


class DecisionsOut(BaseModel):
    items: list[DecisionOut] = Field(description="In the order in which they were sent.")


IdempotencyKey = Annotated[str | None, Header(max_length=200)]


@router.post("", status_code=201)
def decide(visit: Annotator, body: NewDecision, idempotency_key: IdempotencyKey = None) -> DecisionOut:
    """Record a verdict. Sending the same one again returns the first, and changes nothing."""
    concept, answer = _read(visit, body, idempotency_key)
    return _show(recording.record(visit.session, visit.project, visit.user, concept, answer))


@router.post("/batch", status_code=201)
def decide_many(visit: Annotator, body: NewDecisions, idempotency_key: IdempotencyKey = None) -> DecisionsOut:
    """Record verdicts in their order, all of them or none. An error says which one it is about."""
    recorded = batches.record_all(
        visit.session, visit.project, visit.user, body.decisions, partial(_read, visit), idempotency_key
    )
    return DecisionsOut(items=[_show(each) for each in recorded])


@router.post("/{decision_id}/undo", status_code=201)
def undo_decision(visit: Annotator, decision_id: RowId) -> DecisionOut:
    return _show(undoing.undo(visit.session, visit.project, visit.user, decision_id, visit.voice))


@router.get("")
def list_decisions(visit: Viewer, window: Paging) -> Listing[DecisionOut]:
    """The log, oldest first. Only reviewers see others' blind answers on terms that are still open."""
    return listing(page_of(visit.session, log.decisions(visit.project, visit.blind_reader), window), _show)


def _read(visit: ProjectVisit, body: NewDecision, idempotency_key: str | None) -> tuple[Concept, Answer]:
    concept = lookup.one_source(visit.session, visit.project, body.source, body.id)
    target: Term | str | None = body.target
    if body.target_id:
        target = lookup.concept_with_id(visit.session, visit.project, Side.TARGET, body.target_id).terms[0]
    shown = {clean_term(text): rank for rank, text in enumerate(body.shown, 1)}
    rejects_draft = body.verdict == "reject" and visit.suggester.offers_draft(
        visit.session, visit.project, concept, clean_term(body.target or "")
    )
    answer = Answer(
        Verdict(body.verdict),
        target,
        visit.voice,
        idempotency_key,
        is_offered_draft=rejects_draft,
        version=body.version,
        shown=shown,
        wording=body.wording,
        typed_characters=body.typed_characters,
    )
    return concept, answer


def _show(decision: Decision) -> DecisionOut:
    return DecisionOut(
        id=decision.id,
        concept_id=decision.concept.public_id,
        source=decision.source_text,
        target=decision.target_text,
        verdict=decision.verdict,
        user=decision.user.name,
        created_at=decision.created_at,
        model_id=decision.model_id,
        rank=decision.rank,
        wording=decision.wording,
        typed_characters=decision.typed_characters,
        undoes=decision.undoes_id,
        blind=decision.blind,
        proposed=decision.proposed,
        ruling=decision.ruling,
        bulk=decision.bulk_id is not None,
    )

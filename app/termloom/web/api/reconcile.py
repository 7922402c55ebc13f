"""The Reconciliation Service API 0.2, by which OpenRefine matches source terms to target terms."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request
from fastapi.security import APIKeyQuery, HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from termloom.accounts.permissions import Action
from termloom.candidates import offers
from termloom.candidates.offers import OfferedCandidate
from termloom.candidates.ranking import Ranking
from termloom.errors import InvalidInput, TooLarge, Unauthenticated
from termloom.store import User
from termloom.training import serving
from termloom.web.access import DatabaseSession, ProjectVisit, project_access
from termloom.web.api.auth import token_holder
from termloom.web.api.candidates import MAX_BATCH, MAX_LIMIT

KEY_PARAMETER = "token"
TERM_TYPE = {"id": "term", "name": "Term"}
# Drafts are not offered, and must not take the places of terms.
SPARE_FOR_DRAFTS = 12

router = APIRouter(prefix="/projects/{slug}/reconcile")


class ReconcileQuery(BaseModel):
    """Types and properties are accepted, and not used."""

    query: str = ""
    limit: int | None = Field(None, ge=0)


class Match(BaseModel):
    id: str = Field(description="The target concept.")
    name: str
    description: str
    score: float = Field(description="A probability in percent. Other scores are left between 0 and 1.")
    match: bool = Field(description="True only for the one concept's preferred translation, unless `bulk`.")
    bulk: bool = Field(description="It was approved in bulk: nobody looked at this very pair.")
    type: list[dict[str, str]] = [TERM_TYPE]


class Matches(BaseModel):
    result: list[Match] = []


_QUESTIONS = TypeAdapter(dict[str, ReconcileQuery])


def _token(
    key: Annotated[str | None, Depends(APIKeyQuery(name=KEY_PARAMETER, auto_error=False))],
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> HTTPAuthorizationCredentials | None:
    """OpenRefine cannot send a header, so here alone a token may be part of the address."""
    return HTTPAuthorizationCredentials(scheme="Bearer", credentials=key) if key else bearer


_Token = Annotated[HTTPAuthorizationCredentials | None, Depends(_token)]


def _key_holder(session: DatabaseSession, token: _Token) -> User:
    if token is None:
        raise Unauthenticated(f"Add “?{KEY_PARAMETER}=TOKEN” to the service's address.")
    return token_holder(session, token)


_visit = project_access(_key_holder, Action.VIEW)


# The protocol's own specification describes this route, whose answer has two shapes.
@router.get("", include_in_schema=False)
def describe_or_reconcile(
    slug: str, request: Request, session: DatabaseSession, token: _Token, queries: str | None = None
) -> Any:
    """The manifest tells clients how to send a token, so it needs none. It only repeats the address."""
    if token is None and queries is None:
        return _manifest(request, slug)
    visit = _visit(slug, request, session, _key_holder(session, token))
    return _manifest(request, slug) if queries is None else reconcile(visit, queries)


@router.post("")
def reconcile(
    visit: Annotated[ProjectVisit, Depends(_visit)],
    queries: Annotated[str, Form(examples=['{"q0": {"query": "fever", "limit": 5}}'])],
) -> dict[str, Matches]:
    """Answer a batch of reconciliation queries. GET takes the same, and without them gives the manifest."""
    questions = _parse(queries)
    shown = visit.project.settings.candidates_shown
    limits = {key: min(question.limit or shown, MAX_LIMIT) for key, question in questions.items()}
    asked = {key: query for key, question in questions.items() if (query := _query(visit, question))}
    offered = _offers(visit, list(asked.values()), max(limits.values(), default=shown))
    answers = {key: Matches() for key in questions}
    calibrated = bool((model := visit.live_model) and model.calibrated)
    for (key, query), offer in zip(asked.items(), offered, strict=True):
        noted = offers.with_contradictions(visit.session, visit.project, query.text, offer)
        answers[key].result = _matches(query, noted, calibrated)[: limits[key]]
    return answers


@router.options("", status_code=204, include_in_schema=False)
def allow_other_sites() -> None:
    """A browser's preflight request. The guards add the headers that it looks for."""


def _manifest(request: Request, slug: str) -> dict[str, Any]:
    targets = str(request.url_for("target_concept", slug=slug, public_id=""))
    return {
        "versions": ["0.2"],
        "name": f"Termloom: {slug}",
        "identifierSpace": targets,
        "schemaSpace": "http://www.w3.org/2004/02/skos/core#",
        "defaultTypes": [TERM_TYPE],
        "view": {"url": targets + "{{id}}"},
        "authentication": {"type": "apiKey", "name": KEY_PARAMETER, "in": "query"},
    }


def _parse(queries: str) -> dict[str, ReconcileQuery]:
    try:
        questions = _QUESTIONS.validate_json(queries)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(f"{'.'.join(map(str, ['queries', *fault['loc']]))}: {fault['msg']}.") from None
    if len(questions) > MAX_BATCH:
        raise TooLarge(f"A batch may have {MAX_BATCH} queries, and this one has {len(questions):,}.")
    return questions


def _query(visit: ProjectVisit, question: ReconcileQuery) -> serving.Query | None:
    """A cell that cannot be a term has no candidates. It must not fail the other cells of its batch."""
    try:
        return serving.query(visit.session, visit.project, question.query, None)
    except InvalidInput:
        return None


def _offers(
    visit: ProjectVisit, queries: Sequence[serving.Query], limit: int
) -> list[list[OfferedCandidate]]:
    try:
        offered = visit.suggester.suggest(visit.session, visit.project, queries, limit + SPARE_FOR_DRAFTS)
    except serving.NoModel:
        return [
            offers.offer(visit.session, visit.project, query.concepts, Ranking(), limit) for query in queries
        ]
    return [[each for each in offer if each.term][:limit] for offer in offered]


def _matches(query: serving.Query, offer: Sequence[OfferedCandidate], calibrated: bool) -> list[Match]:
    """Each target concept once. OpenRefine applies a match unseen, so a person must have vouched for it."""
    matches: dict[str, Match] = {}
    for candidate in offer:
        # The protocol needs an id, which a draft does not have yet.
        if candidate.term and (concept := candidate.term.concept).public_id not in matches:
            matches[concept.public_id] = Match(
                id=concept.public_id,
                name=candidate.term.text,
                description=_description(candidate, concept.definition, calibrated),
                score=round(100 * candidate.score, 2)
                if calibrated or candidate.approved
                else candidate.score,
                match=candidate.approved and not candidate.bulk and query.concept is not None and not matches,
                bulk=candidate.bulk,
            )
    return list(matches.values())


def _description(candidate: OfferedCandidate, definition: str | None, calibrated: bool) -> str:
    """OpenRefine shows no other field, so what a person should know goes here."""
    notes = [
        "Accepted in bulk." if candidate.bulk else None,
        f"{candidate.contradiction}." if candidate.contradiction else None,
        None
        if calibrated or candidate.approved
        else f"Its score of {candidate.score:.2f} is no probability.",
        definition,
    ]
    return " ".join(filter(None, notes))

from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from termloom.candidates.providers import engines, standing, switches
from termloom.candidates.providers.standing import EngineStanding, EngineState
from termloom.store.paging import page_of, page_of_list
from termloom.web.api.auth import Manager
from termloom.web.api.schemas import Body, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects/{slug}/engines")


class EngineOut(Resource):
    name: str
    address: str = Field(description="Where the terms would go; empty if it is not set up.")
    notice: str | None = Field(description="What is sent. Read it before you switch the engine on.")
    state: EngineState
    reason: str | None = Field(description="Why it is not being asked.")
    unit: str = Field(description="What the budget counts: `token` or `character`.")
    highest_budget: int
    budget: int | None
    spent: int
    drafts: int
    useless: int = Field(description="Replies that gave no draft.")
    waiting: int = Field(description="Terms that are still to be asked.")
    seeds_asked: int = Field(description="Translated terms that it was asked about without their answers.")
    seeds_right: int
    problem: str | None = Field(description="The last thing that went wrong.")
    problem_at: datetime | None
    resume_at: datetime | None = Field(description="When a paused engine is asked again.")


class EngineReplyOut(Resource):
    engine: str
    term: str
    text: str = Field(description="The draft; with a problem, the start of what the engine said.")
    problem: str | None
    created_at: datetime


class EngineOrder(Body):
    budget: int = Field(description="The most that the project may ever spend, in the engine's unit.")
    confirm: str = Field("", description="The engine's `address`, to show that you have read its `notice`.")


@router.get("")
def list_engines(visit: Manager, window: Paging) -> Listing[EngineOut]:
    every = standing.of_every_engine(visit.session, visit.settings, visit.project)
    return listing(page_of_list(every, window), _show)


@router.get("/replies")
def list_engine_replies(visit: Manager, window: Paging, useless: bool = False) -> Listing[EngineReplyOut]:
    """What the engines have said, newest first. With `useless`, only what gave no draft."""
    replies = standing.replies(visit.project, only_useless=useless)
    return listing(page_of(visit.session, replies, window), EngineReplyOut.model_validate)


@router.put("/{name}")
def switch_engine_on(visit: Manager, name: str, order: EngineOrder) -> EngineOut:
    """Switch an engine on, or change its budget. Without `confirm`, a 409 says what would be sent."""
    engine = engines.named(visit.settings, name)
    switches.switch_on(visit.session, visit.project, engine, order.budget, order.confirm)
    return _show(EngineStanding.of(visit.session, visit.project, engine))


@router.delete("/{name}", status_code=204)
def switch_engine_off(visit: Manager, name: str) -> None:
    """Its replies are kept, and are offered again if it is switched back on."""
    switches.switch_off(visit.session, visit.project, engines.named(visit.settings, name))


@router.post("/{name}/retry", status_code=202)
def retry_engine(visit: Manager, name: str) -> EngineOut:
    """End a pause, and ask again about the terms whose replies gave no draft."""
    engine = engines.named(visit.settings, name)
    switches.try_again(visit.session, visit.project, engine)
    return _show(EngineStanding.of(visit.session, visit.project, engine))


def _show(status: EngineStanding) -> EngineOut:
    engine = status.engine
    about = {name: getattr(engine, name) for name in ("name", "address", "unit", "highest_budget")}
    return EngineOut.model_validate(vars(status) | about | {"notice": None if engine.lack else engine.notice})

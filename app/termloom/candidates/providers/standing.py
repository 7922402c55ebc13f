"""What each engine has fetched for a project, what that cost, and what went wrong."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from termloom.candidates.providers import engines, switches
from termloom.candidates.providers.engines import OutsideEngine
from termloom.settings import Settings
from termloom.store import EngineReply, EngineUse, Project


class EngineState(StrEnum):
    UNAVAILABLE = "unavailable"
    OFF = "off"
    HELD = "held"
    OUT_OF_BUDGET = "out-of-budget"
    PAUSED = "paused"
    FETCHING = "fetching"
    UP_TO_DATE = "up-to-date"


@dataclass(frozen=True)
class EngineStanding:
    """Attributes:
    reason: Why it is unavailable, held or paused.
    drafts, useless: The replies so far, of either kind.
    waiting: Terms that are still to be asked.
    """

    engine: OutsideEngine
    state: EngineState
    reason: str | None
    is_on: bool = False
    budget: int | None = None
    spent: int = 0
    drafts: int = 0
    useless: int = 0
    waiting: int = 0
    seeds_asked: int = 0
    seeds_right: int = 0
    problem: str | None = None
    problem_at: datetime | None = None
    resume_at: datetime | None = None

    @classmethod
    def of(cls, session: Session, project: Project, engine: OutsideEngine) -> Self:
        use = switches.use_of(session, project, engine)
        state, reason = _state(project, engine, use)
        if use is None:
            return cls(engine, state, reason)
        counts = select(func.count(), func.count(EngineReply.problem)).where(EngineReply.use_id == use.id)
        replies, useless = session.execute(counts).one()
        return cls(
            engine,
            state,
            reason,
            is_on=use.is_on,
            budget=use.budget,
            spent=use.spent,
            drafts=replies - useless,
            useless=useless,
            waiting=use.waiting if use.is_on else 0,
            seeds_asked=use.seeds_asked,
            seeds_right=use.seeds_right,
            problem=use.problem,
            problem_at=use.problem_at,
            resume_at=use.resume_at if state is EngineState.PAUSED else None,
        )


def of_every_engine(session: Session, settings: Settings, project: Project) -> list[EngineStanding]:
    return [EngineStanding.of(session, project, engine) for engine in engines.every(settings)]


def replies(project: Project, *, only_useless: bool = False) -> Select[EngineReply]:
    """The newest first."""
    found = select(EngineReply).join(EngineReply.use).where(EngineUse.project_id == project.id)
    found = found.where(EngineReply.problem.is_not(None)) if only_useless else found
    return found.order_by(EngineReply.id.desc())


def _state(project: Project, engine: OutsideEngine, use: EngineUse | None) -> tuple[EngineState, str | None]:
    if not (use and use.is_on):
        return EngineState.UNAVAILABLE if engine.lack else EngineState.OFF, engine.lack
    if hindrance := switches.hindrance(engine, use):
        return EngineState.HELD, hindrance
    if project.archived:
        return EngineState.HELD, "The project is archived."
    if not project.settings.drafts:
        return EngineState.HELD, "Drafts are switched off in the project’s settings."
    if use.is_out_of_budget:
        return EngineState.OUT_OF_BUDGET, "What is left of the budget would not cover the next request."
    if use.failures and use.has_work:
        return EngineState.PAUSED, use.problem
    return EngineState.FETCHING if use.has_work else EngineState.UP_TO_DATE, None

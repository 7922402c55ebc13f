"""A manager switches an engine on or off for a project, and sets its budget."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, or_, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.candidates.providers.engines import OutsideEngine
from termloom.errors import Conflict, InvalidInput
from termloom.store import EngineReply, EngineUse, Project, now

_NAMES_ON = select(EngineUse.engine).filter_by(project_id=bindparam("project"), is_on=True)


def use_of(session: Session, project: Project, engine: OutsideEngine) -> EngineUse | None:
    return session.scalar(select(EngineUse).filter_by(project_id=project.id, engine=engine.name))


def switch_on(
    session: Session, project: Project, engine: OutsideEngine, budget: int, confirmed_address: str
) -> None:
    """Or change its budget. The manager shows that they have been told what is sent by naming where to."""
    if engine.lack:
        raise Conflict(engine.lack)
    if confirmed_address != engine.address:
        raise Conflict(f"{engine.notice} To agree to this, confirm the address “{engine.address}”.")
    if not 0 <= budget <= engine.highest_budget:
        raise InvalidInput(
            f"A budget is from 0 to {engine.highest_budget:,} {engine.unit}s. A site admin can allow more."
        )
    projects.lock_for_change(session, project)
    use = use_of(session, project, engine) or EngineUse(project_id=project.id, engine=engine.name)
    if use.id and not (use.is_on and use.model == engine.model):
        use.needs_model = True
    use.is_on, use.address, use.model, use.budget = True, engine.address, engine.model, budget
    _resume(use)
    session.add(use)
    session.commit()


def switch_off(session: Session, project: Project, engine: OutsideEngine) -> None:
    """Its replies are kept, and no longer offered."""
    projects.lock(session, project)
    if (use := use_of(session, project, engine)) and use.is_on:
        use.is_on, use.needs_model = False, True
    session.commit()


def try_again(session: Session, project: Project, engine: OutsideEngine) -> None:
    """End a pause, and ask once more about the terms whose replies were of no use."""
    projects.lock_for_change(session, project)
    use = use_of(session, project, engine)
    if not (use and use.is_on):
        raise Conflict("This engine is off. Switch it on first.")
    session.execute(delete(EngineReply).filter_by(use_id=use.id).where(EngineReply.problem.is_not(None)))
    _resume(use)
    session.commit()


def ready(session: Session, project: Project) -> Sequence[EngineUse]:
    """Those that may be asked now. Without drafts, the model would offer nothing that they say."""
    if project.archived or not project.settings.drafts:
        return []
    uses = select(EngineUse).filter_by(project_id=project.id, is_on=True, is_out_of_budget=False)
    is_awake = or_(EngineUse.resume_at.is_(None), EngineUse.resume_at <= now())
    return session.scalars(uses.where(is_awake).order_by(EngineUse.engine)).all()


def names_on(session: Session, project: Project) -> Sequence[str]:
    return session.scalars(_NAMES_ON, {"project": project.id}).all()


def have_drafts(session: Session, project: Project) -> bool:
    """Whether a model would have any engine's draft to offer."""
    useful = select(EngineReply.id).filter_by(problem=None).join(EngineUse)
    from_those_on = useful.where(EngineUse.project_id == project.id, EngineUse.is_on)
    return project.settings.drafts and bool(session.scalar(from_those_on.limit(1)))


def hindrance(engine: OutsideEngine, use: EngineUse) -> str | None:
    """Why an engine that is on must not be asked. What a manager agreed to does not carry over to another."""
    if engine.lack:
        return engine.lack
    if (use.address, use.model) != (engine.address, engine.model):
        return "A site admin has changed its address or model. A manager must agree to the new one."
    if use.budget > engine.highest_budget:
        return "A site admin has lowered the highest budget. A manager must set a new one."
    return None


def _resume(use: EngineUse) -> None:
    use.checked_revision, use.resume_at, use.is_out_of_budget = None, None, False
    use.failures = use.useless_in_a_row = 0

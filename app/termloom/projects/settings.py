"""Check and apply changes to a project's settings, which `termloom.project_settings` declares."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, create_model
from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.errors import Conflict, InvalidInput
from termloom.formats import clean_prose, clean_term
from termloom.project_settings import SETTINGS, ProjectSettings, Setting, Values
from termloom.projects.locking import lock, note_major_change, require_active
from termloom.store import Job, Project
from termloom.store.tables.work import UNFINISHED
from termloom_models import TrainingError


def setting_fields(*, optional: bool) -> dict[str, Any]:
    """A pydantic field for each setting, as `create_model` takes them."""
    return {setting.name: _field(setting, optional) for setting in SETTINGS}


def _field(setting: Setting, optional: bool) -> tuple[Any, Any]:
    kind: Any = type(setting.default)
    limits: dict[str, Any] = {}
    if setting.bounds:
        limits = {"ge": setting.bounds[0], "le": setting.bounds[-1]}
    elif setting.prose_length:
        limits = {"max_length": setting.prose_length}
    elif setting.choices and setting.takes_others:
        limits = {"examples": list(setting.choices)}
    elif setting.choices and kind is str:
        kind = Literal[tuple(setting.choices)]
    field = Field(None if optional else ..., title=setting.title, description=setting.help, **limits)
    return kind | None if optional else kind, field


Changes = create_model(
    "Changes",
    __doc__="Settings to change. Those left out keep their value.",
    __config__=ConfigDict(extra="forbid"),
    name=(str | None, None),
    archived=(bool | None, None),
    **setting_fields(optional=True),
)


def change(session: Session, project: Project, changes: Changes) -> None:
    """All or nothing. An archived project takes no change unless it is restored by it."""
    given = changes.model_dump(exclude_none=True)
    values = {
        name: _cleaned(name, value) if isinstance(value, str) else value for name, value in given.items()
    }
    lock(session, project)
    try:
        _apply(session, project, values)
    except (Conflict, InvalidInput):
        session.rollback()
        raise
    session.commit()


def _cleaned(name: str, text: str) -> str:
    if any(setting.name == name and setting.prose_length for setting in SETTINGS):
        return "\n".join(map(clean_prose, text.splitlines())).strip()
    return clean_term(text)


def _apply(session: Session, project: Project, values: Values) -> None:
    name, archived = values.get("name", project.name), values.get("archived", project.archived)
    settings = _updated(project.settings, values)
    if archived and (name, settings) != (project.name, project.settings):
        require_active(project)
    if not name:
        raise InvalidInput("A project needs a name.")
    if settings.method_values() != project.settings.method_values():
        _require_no_switch(session, project)
        note_major_change(project)
    project.name, project.archived, project.settings = name, archived, settings


def _updated(settings: ProjectSettings, values: Values) -> ProjectSettings:
    try:
        return settings.updated(values)
    except TrainingError as error:
        raise InvalidInput(str(error)) from error


def _require_no_switch(session: Session, project: Project) -> None:
    """A switch ends by setting the method, and would overwrite this later choice."""
    chosen = select(Job.chosen_model_id).where(Job.project_id == project.id, Job.state.in_(UNFINISHED))
    if model_id := session.scalar(chosen.where(Job.chosen_model_id.is_not(None)).limit(1)):
        raise Conflict(f"Model {model_id} is about to go live. Change the method once it has.")

"""A project's settings, and its deletion."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from termloom import projects
from termloom.accounts import permissions
from termloom.errors import InvalidInput
from termloom.formats import clean
from termloom.project_settings import SETTINGS
from termloom.training import schedule
from termloom.web.pages.auth import Deleter, Manager
from termloom.web.pages.rendering import Text, redirect, render, to_project

router = APIRouter(prefix="/projects/{slug}")


async def _posted_changes(request: Request) -> projects.Changes:
    """FastAPI's own reading of a form drops empty fields, and an empty field is how an option is unset."""
    posted = {name: value for name, value in (await request.form()).items() if name != "csrf"}
    try:
        return projects.Changes.model_validate(posted)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


SettingsForm = Annotated[projects.Changes, Depends(_posted_changes)]


@router.get("/settings")
def settings(visit: Manager) -> Response:
    return render(visit, "settings.html", settings=SETTINGS, locked=permissions.locked_settings(visit.user))


@router.post("/settings")
def change_settings(visit: Manager, changes: SettingsForm) -> Response:
    visit.require(permissions.to_change_settings(visit.project, changes.model_dump()))
    projects.change(visit.session, visit.project, changes)
    return to_project(visit, "/settings", "Saved.")


@router.post("/settings/ranking")
def save_and_retrain(visit: Manager, changes: SettingsForm) -> Response:
    visit.require(permissions.to_change_settings(visit.project, changes.model_dump()))
    if schedule.change_and_request(visit.session, visit.project, changes):
        return to_project(visit, "/models", "Saved. A new model is on its way.")
    return to_project(
        visit, "/settings", "Saved. Training starts once there are target terms or translations."
    )


@router.post("/delete")
def delete_project(visit: Deleter, confirmation: Text = "") -> Response:
    if clean(confirmation) != visit.project.slug:
        raise InvalidInput(f"To delete the project, type “{visit.project.slug}”.")
    projects.remove(visit.session, visit.project)
    return redirect(visit.request, "/", f"Deleted “{visit.project.name}”.")

"""The home page, and a project's settings."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from termloom import projects
from termloom.accounts import members, permissions
from termloom.errors import InvalidInput
from termloom.formats import clean
from termloom.project_settings import SETTINGS
from termloom.projects import counts, languages, sample, termbase
from termloom.training import schedule
from termloom.web.pages.auth import Admin, Anyone, Deleter, Manager, ProjectCreator
from termloom.web.pages.rendering import Text, redirect, render, to_project

router = APIRouter()


async def _posted_changes(request: Request) -> projects.Changes:
    """FastAPI's own reading of a form drops empty fields, and an empty field is how an option is unset."""
    posted = {name: value for name, value in (await request.form()).items() if name != "csrf"}
    try:
        return projects.Changes.model_validate(posted)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


SettingsForm = Annotated[projects.Changes, Depends(_posted_changes)]


@router.get("/")
def home(visit: Anyone) -> Response:
    listed = members.projects_of(visit.session, visit.user)
    return render(visit, "home.html", projects=[(p, counts.of(p)) for p in listed])


@router.post("/projects")
def create_project(visit: Admin, name: Text = "", source: Text = "", target: Text = "") -> Response:
    project = projects.create(visit.session, projects.free_slug(visit.session, name), (source, target), name)
    return redirect(visit.request, f"/projects/{project.slug}")


@router.post("/projects/{slug}/languages")
def add_language(visit: ProjectCreator, language: Text = "") -> Response:
    sibling = languages.add(visit.session, visit.project, language)
    return redirect(visit.request, f"/projects/{sibling.slug}", f"Created “{sibling.name}”.")


@router.post("/sample")
def create_sample(visit: Admin) -> Response:
    return redirect(visit.request, f"/projects/{sample.create(visit.session).slug}/annotate", sample.TIP)


@router.get("/projects/{slug}/settings")
def settings(visit: Manager) -> Response:
    return render(
        visit,
        "settings.html",
        settings=SETTINGS,
        locked=permissions.locked_settings(visit.user),
        has_siblings=bool(termbase.siblings(visit.session, visit.project)),
    )


@router.post("/projects/{slug}/settings")
def change_settings(visit: Manager, changes: SettingsForm) -> Response:
    visit.require(permissions.to_change_settings(visit.project, changes.model_dump()))
    projects.change(visit.session, visit.project, changes)
    return to_project(visit, "/settings", "Saved.")


@router.post("/projects/{slug}/settings/ranking")
def save_and_retrain(visit: Manager, changes: SettingsForm) -> Response:
    visit.require(permissions.to_change_settings(visit.project, changes.model_dump()))
    if schedule.change_and_request(visit.session, visit.project, changes):
        return to_project(visit, "/models", "Saved. A new model is on its way.")
    return to_project(
        visit, "/settings", "Saved. Training starts once there are target terms or translations."
    )


@router.post("/projects/{slug}/delete")
def delete_project(visit: Deleter, confirmation: Text = "") -> Response:
    if clean(confirmation) != visit.project.slug:
        raise InvalidInput(f"To delete the project, type “{visit.project.slug}”.")
    projects.remove(visit.session, visit.project)
    return redirect(visit.request, "/", f"Deleted “{visit.project.name}”.")

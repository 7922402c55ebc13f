from typing import Any

from fastapi import APIRouter
from pydantic import Field, create_model

from termloom import projects
from termloom.accounts import members, permissions
from termloom.projects import counts, languages
from termloom.projects.settings import setting_fields
from termloom.store import Project, State
from termloom.store.paging import page_of
from termloom.web.api.auth import Admin, Anyone, Deleter, Manager, ProjectCreator, Viewer
from termloom.web.api.schemas import Body, Listing, Paging, listing

router = APIRouter(prefix="/projects")


class NewProject(Body):
    slug: str = Field(examples=["hpo-fr"])
    languages: tuple[str, str] = Field(examples=[["en", "fr"]])
    name: str | None = None


class NewLanguage(Body):
    language: str = Field(examples=["es"])
    slug: str | None = Field(None, description="By default this project's, ending in the language's code.")
    name: str | None = None


ProjectOut: Any = create_model(
    "ProjectOut",
    slug=str,
    name=str,
    languages=tuple[str, str],
    archived=bool,
    **setting_fields(optional=False),
    live_model_id=int | None,
    source_terms=(dict[State, int], Field(description="How many concepts are in each state.")),
)


@router.get("")
def list_projects(visit: Anyone, window: Paging) -> Listing[ProjectOut]:
    page = page_of(visit.session, members.visible_projects(visit.user), window)
    return listing(page, _show)


@router.post("", status_code=201)
def create_project(visit: Admin, body: NewProject) -> ProjectOut:
    return _show(projects.create(visit.session, body.slug, body.languages, body.name))


@router.get("/{slug}")
def get_project(visit: Viewer) -> ProjectOut:
    return _show(visit.project)


@router.patch("/{slug}")
def change_project(visit: Manager, changes: projects.Changes) -> ProjectOut:
    visit.require(permissions.to_change_settings(visit.project, changes.model_dump()))
    projects.change(visit.session, visit.project, changes)
    return _show(visit.project)


@router.delete("/{slug}", status_code=204)
def delete_project(visit: Deleter) -> None:
    """Delete the project with all its terms and decisions, for good. Only a site admin may.

    Source terms that other languages share stay.
    """
    projects.remove(visit.session, visit.project)


@router.get("/{slug}/languages")
def list_languages(visit: Viewer, window: Paging) -> Listing[ProjectOut]:
    """The projects that share its source lexicon and that you may see, itself included, oldest first."""
    visible = members.visible_languages(visit.user, visit.project)
    return listing(page_of(visit.session, visible, window), _show)


@router.post("/{slug}/languages", status_code=201)
def add_language(visit: ProjectCreator, body: NewLanguage) -> ProjectOut:
    """Create a project that shares this one's source lexicon. Only a site admin may."""
    return _show(languages.add(visit.session, visit.project, body.language, body.slug, body.name))


def _show(project: Project) -> ProjectOut:
    return ProjectOut(
        slug=project.slug,
        name=project.name,
        languages=project.languages,
        archived=project.archived,
        live_model_id=project.live_model_id,
        source_terms=counts.of(project).by_state,
        **project.settings.values(),
    )

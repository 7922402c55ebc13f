from fastapi import APIRouter
from pydantic import Field
from sqlalchemy.orm import Session

from termloom import projects
from termloom.accounts import permissions
from termloom.store import Order, Project, State
from termloom.store.paging import page_of
from termloom.web.api.auth import Admin, Anyone, Deleter, Manager, Viewer
from termloom.web.api.schemas import Body, Listing, Paging, Resource, listing

router = APIRouter(prefix="/projects")


class NewProject(Body):
    slug: str = Field(examples=["hpo-fr"])
    languages: tuple[str, str] = Field(examples=[["en", "fr"]])
    name: str | None = None


class ProjectOut(Resource):
    slug: str
    name: str
    languages: tuple[str, str]
    archived: bool
    candidates_shown: int
    retrain_after_decisions: int
    retrain_after_minutes: int
    queue_order: Order
    needs_review: bool
    blind_percent: int
    method: str
    encoder: str
    reduction: str
    gram_schmidt: bool
    features: str
    association: str
    window: int
    dimensions: int
    live_model_id: int | None
    source_terms: dict[State, int] = Field(default={}, description="How many concepts are in each state.")


@router.get("")
def list_projects(visit: Anyone, window: Paging) -> Listing[ProjectOut]:
    page = page_of(visit.session, projects.listing().where(permissions.visible_to(visit.user)), window)
    return listing(page, lambda project: _show(visit.session, project))


@router.post("", status_code=201)
def create_project(visit: Admin, body: NewProject) -> ProjectOut:
    return _show(visit.session, projects.create(visit.session, body.slug, body.languages, body.name))


@router.get("/{slug}")
def get_project(visit: Viewer) -> ProjectOut:
    return _show(visit.session, visit.project)


@router.patch("/{slug}")
def change_project(visit: Manager, changes: projects.Changes) -> ProjectOut:
    visit.require(permissions.to_change_settings(visit.project, changes.encoder))
    projects.change(visit.session, visit.project, changes)
    return _show(visit.session, visit.project)


@router.delete("/{slug}", status_code=204)
def delete_project(visit: Deleter) -> None:
    """Delete the project with all its terms and decisions, for good. Only a site admin may."""
    projects.remove(visit.session, visit.project)


def _show(session: Session, project: Project) -> ProjectOut:
    shown = ProjectOut.model_validate(project)
    shown.source_terms = projects.progress(session, project).by_state
    return shown

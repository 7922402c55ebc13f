"""The home page, and making new projects."""

from fastapi import APIRouter, Response

from termloom import projects
from termloom.accounts import members
from termloom.projects import counts, languages, sample
from termloom.web.pages.auth import Admin, Anyone, ProjectCreator
from termloom.web.pages.rendering import Text, redirect, render

router = APIRouter()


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

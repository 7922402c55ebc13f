"""The forms of a concept's page that change its fields, forbidden terms, mark and parents."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Json

from termloom.details import values
from termloom.details.by_hand import DetailChanges
from termloom.details.values import Detail
from termloom.errors import InvalidInput
from termloom.formats import clean_prose
from termloom.lexicon import editing, lookup
from termloom.store import About
from termloom.web.access import ProjectVisit, RowId
from termloom.web.pages.auth import Editor
from termloom.web.pages.rendering import to_project

router = APIRouter(prefix="/projects/{slug}/concepts/{concept_id}")


class Subject(BaseModel):
    about: About = About.CONCEPT
    term: str = ""


class FieldsForm(BaseModel):
    """The two lists have an entry for each field: as it was shown, and its text now."""

    shown: list[Json[Detail]] = []
    text: list[str] = []
    new_name: str = ""
    new_text: str = ""
    new_subject: Json[Subject] | None = None

    def changes(self) -> DetailChanges:
        if len(self.shown) != len(self.text):
            raise InvalidInput("This form is incomplete. Reload the page and try again.")
        texts = zip(self.shown, map(clean_prose, self.text), strict=True)
        edited = {old: text for old, text in texts if text != clean_prose(old.text)}
        added = [values.field(old.name, text, old.about, old.term) for old, text in edited.items() if text]
        if self.new_name or self.new_text:
            subject = self.new_subject or Subject()
            added.append(values.field(self.new_name, self.new_text, subject.about, subject.term))
        return DetailChanges(added, list(edited))


class DetailForm(BaseModel):
    """Each form of the page sends one of these."""

    forbid: str | None = None
    parent: str | None = None
    remove: list[Json[Detail]] = []
    do_not_translate: bool | None = None

    def changes(self) -> DetailChanges:
        given = (values.forbidden, self.forbid), (values.parent, self.parent)
        added = [make(text) for make, text in given if text is not None]
        return DetailChanges(added, self.remove, self.do_not_translate)


@router.post("/fields")
def change_fields(visit: Editor, concept_id: RowId, form: Annotated[FieldsForm, Form()]) -> Response:
    return _save(visit, concept_id, form.changes())


@router.post("/details")
def change_detail(visit: Editor, concept_id: RowId, form: Annotated[DetailForm, Form()]) -> Response:
    return _save(visit, concept_id, form.changes())


def _save(visit: ProjectVisit, concept_id: int, changes: DetailChanges) -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    form = editing.ConceptForm(details=changes)
    editing.revise(visit.session, visit.project, visit.user, concept, form, visit.voice)
    return to_project(visit, f"/concepts/{concept_id}", "Saved.")

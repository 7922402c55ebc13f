"""One concept: its terms, translations and history, and the forms that change them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from termloom.accounts import permissions
from termloom.annotation import answering
from termloom.decisions import timeline, undoing
from termloom.details import by_hand, family, reading
from termloom.errors import InvalidInput
from termloom.formats.fields import CONCEPT_NAMES, TERM_NAMES
from termloom.lexicon import comments, dictionary, editing, lookup, other_languages
from termloom.lexicon.editing import ConceptForm
from termloom.web.access import Id, ProjectVisit, RowId, Version
from termloom.web.pages.auth import Annotator, Editor, Viewer
from termloom.web.pages.desk import AnswerForm
from termloom.web.pages.rendering import Flag, Text, is_fragment, render, to_project

router = APIRouter(prefix="/projects/{slug}")


class TermsForm(BaseModel):
    """The first two lists have an entry for each term. `retire` or `restore` is set by the button pressed."""

    term: list[Id] = []
    text: list[str] = []
    synonym: str = ""
    definition: str = ""
    retire: Id | None = None
    restore: Id | None = None
    version: Version

    def filled_in(self) -> ConceptForm:
        if len(self.term) != len(self.text):
            raise InvalidInput("This form is incomplete. Reload the page and try again.")
        retired = {id: value for id, value in ((self.retire, True), (self.restore, False)) if id}
        return ConceptForm(
            dict(zip(self.term, self.text, strict=True)), retired, self.synonym, self.definition, self.version
        )


@router.get("/concepts/{concept_id}")
def show_concept(visit: Viewer, concept_id: RowId) -> Response:
    session, project = visit.session, visit.project
    concept = lookup.concept(session, project, concept_id)
    [entry] = dictionary.entries(session, project, [concept])
    details = reading.of(session, project, concept.id)
    changeable = permissions.changeable(session, visit.user, project, entry.side)
    children, number_of_children = family.children(session, project, concept)
    return render(
        visit,
        "concept/page.html",
        entry=entry,
        details=details,
        changeable=changeable,
        subjects=[(about, term) for about, term in by_hand.subjects(entry) if about in changeable],
        usual_fields=dict.fromkeys(CONCEPT_NAMES + TERM_NAMES),
        family=family.of(session, project, concept, details.parents),
        children=children,
        number_of_children=number_of_children,
        comments=comments.on(session, project, concept, visit.user),
        other_languages=other_languages.of(session, project, visit.user, concept),
        history=timeline.of(session, project, concept, visit.user),
    )


@router.post("/concepts/{concept_id}/decide")
def decide(visit: Annotator, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    answer = form.answer(visit.voice)
    decision = answering.answer(visit.session, visit.project, visit.user, concept_id, form.term_id, answer)
    if decision.blind or decision.proposed:
        waits_for = "a second annotator agrees" if decision.blind else "a reviewer approves it"
        return _back(visit, concept_id, f"Saved. It counts once {waits_for}.")
    return _back(visit, concept_id)


@router.post("/decisions/{decision_id}/undo")
def undo(visit: Annotator, decision_id: RowId, back_to_history: Flag = False) -> Response:
    reversal = undoing.undo(visit.session, visit.project, visit.user, decision_id, visit.voice)
    return to_project(visit, "/history" if back_to_history else f"/concepts/{reversal.concept_id}", "Undone.")


@router.post("/concepts/{concept_id}/comments")
def comment(visit: Annotator, concept_id: RowId, text: Text = "") -> Response:
    session, project = visit.session, visit.project
    concept = lookup.concept(session, project, concept_id)
    comments.add(session, project, visit.user, concept, text)
    if not is_fragment(visit.request):
        return _back(visit, concept.id)
    return render(visit, "parts/comments.html", comments=comments.on(session, project, concept, visit.user))


@router.post("/concepts/{concept_id}/terms")
def revise(visit: Editor, concept_id: RowId, form: Annotated[TermsForm, Form()]) -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    if editing.revise(visit.session, visit.project, visit.user, concept, form.filled_in(), visit.voice):
        return _back(
            visit, concept_id, "A reviewer has a say in this pair, so your change to its terms is a proposal."
        )
    return _back(visit, concept_id)


def _back(visit: ProjectVisit, concept_id: int, notice: str = "Saved.") -> Response:
    return to_project(visit, f"/concepts/{concept_id}", notice)

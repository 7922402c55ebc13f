"""One concept: its terms, translations and history, and the forms that change them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from termloom.decisions import recording
from termloom.lexicon import comments, dictionary, editing, lookup
from termloom.web.access import ProjectVisit, RowId
from termloom.web.pages.auth import Annotator, Editor, Viewer
from termloom.web.pages.desk import AnswerForm
from termloom.web.pages.rendering import Text, is_fragment, render, to_project

router = APIRouter(prefix="/projects/{slug}")


@router.get("/concepts/{concept_id}")
def show_concept(visit: Viewer, concept_id: RowId) -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    return render(
        visit,
        "concept.html",
        concept=concept,
        counterparts=dictionary.counterparts(visit.session, [concept])[concept.id],
        qualified=dictionary.qualified_pairs(visit.session, [concept])[concept.id],
        comments=comments.on(visit.session, concept, visit.user),
        history=dictionary.history(visit.session, concept, visit.user),
    )


@router.post("/concepts/{concept_id}/decide")
def decide(visit: Annotator, concept_id: RowId, form: Annotated[AnswerForm, Form()]) -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    answer = form.answer(visit, visit.voice)
    decision = recording.record(visit.session, visit.project, visit.user, concept, answer)
    if decision.blind or decision.proposed:
        waits_for = "a second annotator agrees" if decision.blind else "a reviewer approves it"
        return to_project(visit, f"/concepts/{concept.id}", f"Saved. It counts once {waits_for}.")
    return _saved(visit, concept.id)


@router.post("/decisions/{decision_id}/undo")
def undo(visit: Annotator, decision_id: RowId, back_to_history: Annotated[bool, Form()] = False) -> Response:
    reversal = recording.undo(visit.session, visit.project, visit.user, decision_id)
    return to_project(visit, "/history" if back_to_history else f"/concepts/{reversal.concept_id}", "Undone.")


@router.post("/concepts/{concept_id}/comments")
def comment(visit: Annotator, concept_id: RowId, text: Text = "") -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    comments.add(visit.session, visit.project, visit.user, concept, text)
    if not is_fragment(visit.request):
        return _saved(visit, concept.id)
    return render(
        visit,
        "parts/comments.html",
        concept=concept,
        comments=comments.on(visit.session, concept, visit.user),
    )


@router.post("/concepts/{concept_id}/definition")
def define(visit: Editor, concept_id: RowId, definition: Text = "") -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    editing.define(visit.session, visit.project, visit.user, concept, definition)
    return _saved(visit, concept.id)


@router.post("/concepts/{concept_id}/synonyms")
def add_synonym(visit: Editor, concept_id: RowId, text: Text = "") -> Response:
    concept = lookup.concept(visit.session, visit.project, concept_id)
    editing.add_synonym(visit.session, visit.project, visit.user, concept, text)
    return _saved(visit, concept.id)


@router.post("/terms/{term_id}/correct")
def correct(visit: Editor, term_id: RowId, text: Text = "") -> Response:
    term = lookup.term(visit.session, visit.project, term_id)
    editing.correct(visit.session, visit.project, visit.user, term, text)
    return _saved(visit, term.concept_id)


@router.post("/terms/{term_id}/retire")
def retire(visit: Editor, term_id: RowId, retired: Annotated[bool, Form()]) -> Response:
    term = lookup.term(visit.session, visit.project, term_id)
    editing.set_retired(visit.session, visit.project, visit.user, term, retired)
    return _saved(visit, term.concept_id)


def _saved(visit: ProjectVisit, concept_id: int) -> Response:
    return to_project(visit, f"/concepts/{concept_id}", "Saved.")

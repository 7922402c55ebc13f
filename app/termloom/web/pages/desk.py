"""What the annotation and review screens share: one term on a desk, and the answers that replace it.

The scripts in `static/annotate/` post each answer, and swap in what comes back.
"""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any
from uuid import uuid4

from fastapi import Query, Response
from pydantic import BaseModel, Field, Json

from termloom.annotation import answering, card, navigation, queue, review
from termloom.annotation.review import Pile
from termloom.decisions import log, outdated, undoing
from termloom.decisions.answers import Answer
from termloom.decisions.outdated import Outdated
from termloom.decisions.review_rules import Voice
from termloom.store import Verdict, Wording
from termloom.training import schedule
from termloom.web.access import MAX_INTEGER, Id, ProjectVisit, Version
from termloom.web.pages.rendering import is_fragment, render, to_project

OptionalId = Annotated[int | None, Query(ge=1, le=MAX_INTEGER)]
Context = dict[str, Any]

MAX_SHOWN = 100
# After these the person stays on the term, and its list must stay as it is.
STAYING = Verdict.REJECT, Verdict.SYNONYM


class AnswerForm(BaseModel):
    verdict: Verdict
    term_id: Id | None = None
    text: str | None = None
    submission: str | None = Field(None, max_length=200)
    version: Version
    model_id: Id | None = None
    shown: Json[Annotated[dict[str, Id | None], Field(max_length=MAX_SHOWN)]] | None = None
    wording: Wording | None = None
    typed_characters: int | None = Field(None, ge=0)

    def answer(self, voice: Voice, *, replaces_own: bool = False) -> Answer:
        return Answer(
            self.verdict,
            self.text,
            voice,
            self.submission,
            replaces_own=replaces_own,
            shown=self.shown or {},
            wording=self.wording,
            typed_characters=self.typed_characters,
            version=self.version,
            model_id=self.model_id,
        )


@dataclass(frozen=True)
class DeskPage:
    visit: ProjectVisit
    # What a reviewer is working through. None on the annotation screen.
    pile: Pile | None = None

    @property
    def voice(self) -> Voice:
        return Voice.RULING if self.pile else self.visit.voice

    def show(self, template: str, concept_id: int | None, before: int | None) -> Response:
        if self.visit.project.archived:
            return to_project(self.visit)
        template = "annotate/desk.html" if is_fragment(self.visit.request) else template
        return render(self.visit, template, **self._context(concept_id, before))

    def answer(self, concept_id: int, form: AnswerForm) -> Response:
        visit, stays = self.visit, form.verdict in STAYING
        answer = form.answer(self.voice, replaces_own=True)
        try:
            saved = answering.answer(
                visit.session, visit.project, visit.user, concept_id, form.term_id, answer, commit=stays
            )
        except Outdated as error:
            refused = {"news": error.news, "answer": answer, "concept": error.concept}
            return render(visit, "annotate/desk.html", **self._context(concept_id) | {"outdated": refused})
        if stays:
            version = outdated.version_after(visit.session, visit.project, saved, form.version)
            return render(
                visit, "annotate/outcome.html", saved=saved, undone=None, last=saved, version=version
            )
        return render(visit, "annotate/desk.html", **self._context() | {"saved": saved})

    def undo(self, decision_id: int) -> Response:
        visit = self.visit
        undoing.undo(visit.session, visit.project, visit.user, decision_id, self.voice)
        undone = log.decision_with_id(visit.session, visit.project, decision_id)
        return render(visit, "annotate/desk.html", **self._context(undone.concept_id) | {"undone": undone})

    def _context(self, concept_id: int | None = None, before: int | None = None) -> Context:
        session, project, user = self.visit.session, self.visit.project, self.visit.user
        awaits = schedule.awaits_first_model(session, project)
        position = navigation.go_to(
            session, project, user, self.pile, concept_id, before, awaits_model=awaits
        )
        context: Context = {
            **vars(position),
            **dict.fromkeys(("card", "saved", "undone", "outdated", "version")),
            "reviewing": self.pile is not None,
            "pile": self.pile,
            "awaits_model": awaits,
            "pile_sizes": review.sizes(project),
            "submission": uuid4().hex,
        }
        if position.concept:
            suggest = partial(self.visit.suggester.for_card, session, project)
            context["card"] = card.of(session, project, user, position.concept, self.voice, suggest)
        elif not self.pile:
            context["job"] = schedule.current_job(session, project)
            context["last_run"] = schedule.latest_run(session, project)
            context["left"] = queue.leftovers(session, project, user)
        if not self.pile and not (position.concept and is_fragment(self.visit.request)):
            context["queue_choice"] = queue.choice_of(session, project, user)
        return context

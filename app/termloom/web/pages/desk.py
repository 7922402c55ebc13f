"""What the annotation and review screens share: one term on a desk, and the answers that replace it.

`static/annotate.js` posts each answer, and swaps in what comes back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import uuid4

from fastapi import Query, Response
from pydantic import BaseModel, Field

from termloom import projects
from termloom.annotation import reservations
from termloom.candidates import offers
from termloom.decisions import recording
from termloom.decisions.history import history_of
from termloom.decisions.recording import Answer
from termloom.decisions.review_rules import Voice, is_blind_for
from termloom.lexicon import comments, corpora, lookup
from termloom.store import Concept, Decision, Side, State, Verdict
from termloom.web.access import MAX_INTEGER, Id, ProjectVisit
from termloom.web.pages.rendering import is_fragment, render, to_project

OptionalId = Annotated[int | None, Query(ge=1, le=MAX_INTEGER)]
Context = dict[str, Any]


class AnswerForm(BaseModel):
    verdict: Verdict
    term_id: Id | None = None
    text: str | None = None
    submission: str | None = Field(None, max_length=200)
    source_text: str | None = None
    model_id: Id | None = None
    rank: Id | None = None
    seen_open: bool = False

    def answer(self, visit: ProjectVisit, voice: Voice, *, replaces_own: bool = False) -> Answer:
        target = lookup.term(visit.session, visit.project, self.term_id) if self.term_id else self.text
        seen = self.source_text, self.model_id, self.rank
        return Answer(self.verdict, target, self.submission, *seen, replaces_own, voice, self.seen_open)


@dataclass(frozen=True)
class Desk:
    visit: ProjectVisit
    voice: Voice
    next_term: Callable[[], Concept | None]
    # What the templates need besides. They call the functions in it only when they show the result.
    shared: Context

    def show(self, template: str, concept_id: int | None, before: int | None) -> Response:
        """The next term; or the given one; or the one that the person decided before a given decision."""
        visit = self.visit
        if visit.project.archived:
            return to_project(visit)
        earlier = recording.previous(visit.session, visit.project, visit.user, before) if before else None
        concept_id = earlier.concept_id if earlier else concept_id
        chosen = lookup.concept(visit.session, visit.project, concept_id) if concept_id else None
        template = "annotate/desk.html" if is_fragment(visit.request) else template
        return render(visit, template, **self._context(chosen, earlier))

    def answer(self, concept_id: int, form: AnswerForm) -> Response:
        visit = self.visit
        projects.lock(visit.session, visit.project)
        concept = lookup.concept(visit.session, visit.project, concept_id)
        answer = form.answer(visit, self.voice, replaces_own=True)
        if form.verdict in (Verdict.REJECT, Verdict.SYNONYM):
            # The person stays on this term, and its list must stay as it is.
            decision = recording.record(visit.session, visit.project, visit.user, concept, answer)
            return render(visit, "annotate/outcome.html", saved=decision, undone=None, last=decision)
        # It shares its lock and its wait for the disk with the next term's reservation.
        decision = recording.record_uncommitted(visit.session, visit.project, visit.user, concept, answer)
        return render(visit, "annotate/desk.html", **self._context() | {"saved": decision})

    def undo(self, decision_id: int) -> Response:
        visit = self.visit
        recording.undo(visit.session, visit.project, visit.user, decision_id)
        undone = recording.with_id(visit.session, visit.project, decision_id)
        return render(visit, "annotate/desk.html", **self._context(undone.concept) | {"undone": undone})

    def _context(self, chosen: Concept | None = None, earlier: Decision | None = None) -> Context:
        session, project, user = self.visit.session, self.visit.project, self.visit.user
        if chosen and (chosen.side is not Side.SOURCE or chosen.retired):
            chosen = None
        holder = reservations.hold(session, project, user, chosen) if chosen else None
        concept = chosen or self.next_term()
        session.commit()
        last = recording.previous(session, project, user)
        # Going back starts from the decision on show, or else from the newest.
        back_from = earlier.id if earlier else MAX_INTEGER
        can_go_back = recording.previous(session, project, user, earlier.id) if earlier else last
        return {
            "reviewing": self.voice is Voice.RULING,
            "concept": concept,
            "holder": holder,
            "went_back": earlier is not None,
            "saved": None,
            "undone": None,
            "last": last,
            "back_from": back_from if can_go_back else None,
            **self.shared,
            **(self._card(concept) if concept else {}),
        }

    def _card(self, concept: Concept) -> Context:
        session, project, user = self.visit.session, self.visit.project, self.visit.user
        offer, precedents = self.visit.suggester.suggest_with_precedents(session, project, concept)
        history = history_of(session, concept)
        outcome = history.outcome()
        own = outcome.held.get(user.id)
        if reviewing := self.voice is Voice.RULING:
            offer = offers.for_reviewer(session, offer, outcome)
            settled = not outcome.opinions and concept.state is not State.OPEN
        else:
            offer = offers.for_annotator(session, offer, outcome, own)
            settled = concept.state is not State.OPEN or bool(own and own.given)
        usages = corpora.usages(session, project, [concept.label, *(each.term.text for each in offer)])
        return {
            "candidates": offer,
            "can_move_on": settled,
            "opinions": outcome.opinions if reviewing else [],
            "seen_open": not (outcome.result.approved or outcome.result.near),
            "sent_back": outcome.sent_back,
            "blind": not reviewing and is_blind_for(project, concept, outcome, user),
            "comments": comments.on(session, concept, None if reviewing else user),
            "history": history,
            "model": self.visit.live_model,
            "precedents": precedents,
            "source_usage": usages[Side.SOURCE].get(concept.label),
            "target_usages": usages[Side.TARGET],
            "submission": uuid4().hex,
        }

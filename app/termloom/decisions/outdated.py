"""Refuse an answer to a view of a term that is no longer true, and say what has happened meanwhile."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from termloom.decisions import review_rules, timeline
from termloom.decisions.answers import Answer
from termloom.decisions.replay import Outcome
from termloom.decisions.review_rules import Voice
from termloom.decisions.timeline import Happening
from termloom.errors import Conflict
from termloom.store import (
    Concept,
    Decision,
    Edit,
    FileImported,
    Operation,
    Project,
    Status,
    Term,
    User,
    Verdict,
)

_LEAVE_THE_MEANING = Operation.ADDED, Operation.DEFINED, Operation.IDENTIFIED


class Outdated(Conflict):
    def __init__(self, concept: Concept, news: Sequence[Happening]) -> None:
        super().__init__(
            f"“{concept.label}” has changed since it was shown, so this was not saved. Reload to see how."
        )
        self.concept = concept
        # Newest first, and without other people's blind answers.
        self.news = news


def require_fresh(
    session: Session,
    project: Project,
    user: User,
    status: Status,
    outcome: Outcome,
    answer: Answer,
    term: Term | None,
) -> None:
    seen = answer.version
    if seen is None or status.version <= seen or answer.verdict is Verdict.SKIP:
        return
    term_id = term.id if term else None
    is_blind = answer.voice is not Voice.RULING and review_rules.is_blind_for(
        project, status.concept_id, outcome, user.id
    )

    def matters(happening: Happening) -> bool:
        change = happening.change
        if isinstance(change, Edit):
            return change.operation not in _LEAVE_THE_MEANING
        if not isinstance(change, Decision):
            return True
        if change.verdict is Verdict.SKIP or (change.blind and is_blind and change.user_id != user.id):
            return False
        return change.verdict is not Verdict.REJECT or change.proposed or change.term_id == term_id

    if _only_agrees(outcome, answer, term_id):
        return
    if any(map(matters, news_since(session, project, status.concept, seen))):
        reader = None if answer.voice is Voice.RULING else user
        raise Outdated(status.concept, news_since(session, project, status.concept, seen, reader))


def news_since(
    session: Session, project: Project, concept: Concept, revision: int, reader: User | None = None
) -> list[Happening]:
    """A file that only lists the concept's terms is no news."""
    later = (
        each for each in timeline.of(session, project, concept, reader) if each.change.revision > revision
    )
    return [each for each in later if each.translations or not isinstance(each.change, FileImported)]


def _only_agrees(outcome: Outcome, answer: Answer, term_id: int | None) -> bool:
    """Whoever accepts the term's only translation loses nothing by not having seen it."""
    return (
        answer.verdict is Verdict.ACCEPT and not outcome.held and list(outcome.result.in_force) == [term_id]
    )

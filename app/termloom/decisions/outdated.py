"""Refuse an answer to a view of a term that is no longer true, and say what has happened meanwhile."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from termloom.decisions import applying, review_rules, timeline
from termloom.decisions.answers import Answer
from termloom.decisions.replay import Outcome
from termloom.decisions.review_rules import Voice
from termloom.decisions.timeline import Happening
from termloom.errors import Conflict
from termloom.store import (
    Change,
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

# An answer that goes against a new ban or mark is refused for that very reason.
_LEAVE_THE_MEANING = (
    Operation.ADDED,
    Operation.DEFINED,
    Operation.IDENTIFIED,
    Operation.DETAIL_ADDED,
    Operation.DETAIL_REMOVED,
    Operation.DESCRIBED,
)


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

    def matters(happening: Happening) -> bool:
        change = happening.change
        if isinstance(change, Edit):
            return change.operation not in _LEAVE_THE_MEANING
        if not isinstance(change, Decision):
            return True
        return change.verdict is not Verdict.REJECT or change.proposed or change.term_id == term_id

    if _only_agrees(outcome, answer, term_id) and not review_rules.only_proposes(
        project, outcome, answer.voice
    ):
        return
    news = news_since(session, project, status.concept, seen, None if answer.voice is Voice.RULING else user)
    if any(map(matters, news)):
        raise Outdated(status.concept, news)


def require_unedited(session: Session, project: Project, user: User, concept: Concept, seen: int) -> None:
    news = news_since(session, project, concept, seen, user)
    if any(isinstance(each.change, Edit) and each.change.concept_id == concept.id for each in news):
        raise Outdated(concept, news)


def require_same_pairs(session: Session, project: Project, user: User, concept: Concept, seen: int) -> None:
    """To correct or retire a term changes its pairs, so the person must have seen them all."""
    own_terms = {term.id for term in concept.terms}
    for source_id in sorted(applying.sources_of(session, project, [concept.id]) or {concept.id}):
        news = news_since(session, project, session.get_one(Concept, source_id), seen, user)
        if any(
            each.translations or source_id == concept.id or each.change.term_id in own_terms for each in news
        ):
            raise Outdated(concept, news)


def version_after(session: Session, project: Project, decision: Decision, seen: int) -> int:
    """The version of a page that stays as it is. It must not pass over a change that the page lacks."""
    news = news_since(session, project, decision.concept, seen, decision.user)
    return (
        seen
        if any(each.change.revision < decision.revision for each in news)
        else max(seen, decision.revision)
    )


def news_since(
    session: Session, project: Project, concept: Concept, revision: int, reader: User | None = None
) -> list[Happening]:
    """A skip is no news, and nor is a file that only lists the concept's terms."""
    later = (
        each for each in timeline.of(session, project, concept, reader) if each.change.revision > revision
    )
    return [each for each in later if each.translations or _says_something(each.change)]


def _says_something(change: Change) -> bool:
    return (
        change.verdict is not Verdict.SKIP
        if isinstance(change, Decision)
        else not isinstance(change, FileImported)
    )


def _only_agrees(outcome: Outcome, answer: Answer, term_id: int | None) -> bool:
    """Whoever accepts the term's only translation loses nothing by not having seen it."""
    return (
        answer.verdict is Verdict.ACCEPT and not outcome.held and list(outcome.result.in_force) == [term_id]
    )

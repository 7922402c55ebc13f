"""Record an answer that comes from a page, which names the concept and the target by their rows' ids."""

from dataclasses import replace

from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import outdated, recording
from termloom.decisions.answers import Answer
from termloom.lexicon import lookup
from termloom.store import Decision, Project, User


def answer(
    session: Session,
    project: Project,
    user: User,
    concept_id: int,
    term_id: int | None,
    given: Answer,
    *,
    commit: bool = True,
) -> Decision:
    """`given` has the target as the text that was shown.

    Without `commit`, the answer can share its lock and its wait for the disk with the next reservation.
    """
    projects.lock_for_change(session, project)
    concept = lookup.source(session, project, concept_id)
    if term_id:
        term = lookup.term(session, project, term_id)
        if term.text != given.text and not recording.was_sent(session, user, given.submission):
            raise outdated.Outdated(concept, outdated.news_since(session, project, term.concept, 0, user)[:1])
        given = replace(given, target=term)
    return (recording.record if commit else recording.record_uncommitted)(
        session, project, user, concept, given
    )

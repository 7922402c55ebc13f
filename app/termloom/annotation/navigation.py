"""Which term a person's screen shows, and where they can go from it."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from termloom.annotation import queue, reservations
from termloom.annotation.review import Pile
from termloom.decisions import log
from termloom.lexicon import lookup
from termloom.store import Concept, Decision, Project, Side, User


@dataclass(frozen=True)
class Position:
    # None if there is no term for this person.
    concept: Concept | None
    # Someone else who has it on screen.
    holder: User | None
    # The person's newest standing decision.
    last: Decision | None
    went_back: bool
    # What to pass as `before` to go back one term; None if there is no earlier one.
    back_from: int | None


def go_to(
    session: Session,
    project: Project,
    user: User,
    pile: Pile | None,
    concept_id: int | None = None,
    before: int | None = None,
    *,
    awaits_model: bool = False,
) -> Position:
    """Reserve the term that they decided before a given decision, or the given term, or else the next one.

    `pile` is what a reviewer is working through. Whatever the caller has left uncommitted is committed.
    """
    earlier = log.previous(session, project, user, before) if before else None
    concept_id = earlier.concept_id if earlier else concept_id
    concept = lookup.concept(session, project, concept_id) if concept_id else None
    holder = None
    if concept and project.side_of(concept) is Side.SOURCE and not concept.retired:
        holder = reservations.hold(session, project, user, concept)
    elif pile:
        concept = queue.next_to_review(session, project, user, pile)
    else:
        concept = None if awaits_model else queue.next_term(session, project, user)
    session.commit()
    last = log.previous(session, project, user)
    if earlier:
        back_from = earlier.id if log.previous(session, project, user, earlier.id) else None
    else:
        back_from = log.AFTER_ALL if last else None
    return Position(concept, holder, last, earlier is not None, back_from)

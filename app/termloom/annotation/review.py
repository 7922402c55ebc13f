"""The terms that wait for a reviewer."""

from enum import StrEnum

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from termloom.store import Concept, Project, Review


class Pile(StrEnum):
    ALL = "all"
    DISAGREEMENT = Review.DISAGREEMENT.value
    UNSURE = Review.UNSURE.value
    PROPOSAL = Review.PROPOSAL.value
    # Not part of ALL: it is for when there is nobody to give the second blind answer.
    HALF_DONE = "half-done"


def waiting(project: Project, pile: Pile = Pile.ALL) -> Select[Concept]:
    return select(Concept).where(Concept.project_id == project.id, _in(pile), ~Concept.retired)


def size(session: Session, project: Project, pile: Pile = Pile.ALL) -> int:
    return session.scalar(waiting(project, pile).with_only_columns(func.count(Concept.id))) or 0


def _in(pile: Pile) -> ColumnElement[bool]:
    if pile is Pile.HALF_DONE:
        return Concept.first_opinion_by > 0
    return Concept.review.in_(list(Review) if pile is Pile.ALL else [Review(pile)])

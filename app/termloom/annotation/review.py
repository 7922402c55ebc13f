"""The terms that wait for a reviewer."""

from enum import StrEnum

from sqlalchemy import ColumnElement

from termloom.projects import counts
from termloom.store import Project, Review, Status


class Pile(StrEnum):
    ALL = "all"
    DISAGREEMENT = Review.DISAGREEMENT.value
    UNSURE = Review.UNSURE.value
    PROPOSAL = Review.PROPOSAL.value
    CORRECTION = Review.CORRECTION.value
    # Not part of ALL: it is for when there is nobody to give the second blind answer.
    HALF_DONE = counts.HALF_DONE


def is_in(pile: Pile) -> ColumnElement[bool]:
    if pile is Pile.HALF_DONE:
        return Status.first_opinion_by.is_not(None)
    return Status.review.is_not(None) if pile is Pile.ALL else Status.review == Review(pile)


def sizes(project: Project) -> dict[Pile, int]:
    stored = counts.of(project)
    return {pile: stored.to_review if pile is Pile.ALL else stored.named(pile) for pile in Pile}

"""Contradictions: the parts in which a term and its supposed translation say different things."""

from termloom_models.contradictions.contradiction import Contradiction, Difference
from termloom_models.contradictions.finder import ContradictionFinder

__all__ = ["Contradiction", "ContradictionFinder", "Difference"]

"""Contradictions: the parts in which a term and its supposed translation say different things.

Numbers, codes, units, signs, and Greek and Latin prefixes are written alike in every language, so their rules
are built in. Words that exclude each other, negations and abbreviations are learnt from the project's terms
and pairs, so a contrast that the project has never shown is missed.
"""

from termloom_models.contradictions.contradiction import Contradiction, Difference
from termloom_models.contradictions.finder import ContradictionFinder

__all__ = ["Contradiction", "ContradictionFinder", "Difference"]

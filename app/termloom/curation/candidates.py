"""Turn a model's ranking into what people are offered, in the light of all that was decided since."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.curation import dictionary, lexicon
from termloom.store import Concept, Pair, Term


class Ranked(NamedTuple):
    """One line of a model's ranking."""

    term_id: int
    score: float
    matches: Sequence[Sequence[str]]
    context: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Candidate:
    term: Term
    score: float
    # Pieces of the source and of the target that translate each other.
    matches: Sequence[Sequence[str]] = ()
    # Words that occur near the source, with their translations that occur near the target.
    context: Sequence[Sequence[str]] = ()
    approved: bool = False
    # Other source terms that it already translates.
    taken_by: Sequence[Term] = ()


def offer(session: Session, concepts: Sequence[Concept], ranking: Sequence[Ranked]) -> list[Candidate]:
    """The approved translations of these concepts of one spelling, then what is left of the ranking."""
    pairs = _decided_pairs(session, concepts)
    decided = {pair.term.text for pair in pairs}
    ids = [ranked.term_id for ranked in ranking]
    terms = {term.id: term for term in session.scalars(lexicon.terms_with_ids(ids))}
    taken = dictionary.translated_by(session, ids)
    return [Candidate(pair.term, 1.0, approved=True) for pair in pairs if pair.approved] + [
        Candidate(terms[term_id], score, matches, context, taken_by=taken[term_id])
        for term_id, score, matches, context in ranking
        if term_id in terms and terms[term_id].text not in decided
    ]


def _decided_pairs(session: Session, concepts: Sequence[Concept]) -> Sequence[Pair]:
    return session.scalars(
        select(Pair)
        .where(Pair.concept_id.in_([concept.id for concept in concepts]), Pair.approved | Pair.rejected)
        .order_by(Pair.preferred.desc(), Pair.id)
    ).all()

"""Turn a model's ranking into what people are offered, in the light of all that was decided since."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.curation import dictionary, lexicon, settling
from termloom.store import Amendment, Concept, Draft, Origin, Pair, State, Term


class Ranked(NamedTuple):
    """One line of a model's ranking."""

    term_id: int
    score: float
    matches: Sequence[Sequence[str]] = ()
    context: Sequence[Sequence[str]] = ()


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
    # A file proposed it for this term, unconfirmed.
    draft: bool = False
    # It was the translation until a release changed the source term.
    former: bool = False


@dataclass(frozen=True)
class Reopening:
    """Why a release put a term back in the queue."""

    change: Amendment
    translations: Sequence[Term]


def offer(
    session: Session, concepts: Sequence[Concept], ranking: Sequence[Ranked], limit: int
) -> list[Candidate]:
    """The approved translations of these concepts of one spelling, then what is left of the ranking.

    Drafts and former translations are offered wherever the model puts them, if need be in the last places.
    """
    pairs = _decided_pairs(session, concepts)
    decided = {pair.term.text for pair in pairs}
    drafts = set(session.scalars(select(Draft.term_id).where(Draft.concept_id.in_([c.id for c in concepts]))))
    reopenings = filter(None, (reopening(session, concept) for concept in concepts))
    former = {term.id for each in reopenings for term in each.translations}
    unranked = (drafts | former) - {ranked.term_id for ranked in ranking}
    ranking = [*ranking, *(Ranked(term_id, 0.0) for term_id in sorted(unranked))]

    ids = [ranked.term_id for ranked in ranking]
    terms = {term.id: term for term in session.scalars(lexicon.terms_with_ids(ids))}
    taken = dictionary.translated_by(session, ids)
    ranked = [
        Candidate(terms[id], score, matches, context, False, taken[id], id in drafts, id in former)
        for id, score, matches, context in ranking
        if id in terms
        and terms[id].text not in decided
        and (terms[id].origin is not Origin.DRAFT or id in drafts or id in former or taken[id])
    ]
    return _cut([Candidate(pair.term, 1.0, approved=True) for pair in pairs if pair.approved] + ranked, limit)


def reopening(session: Session, concept: Concept) -> Reopening | None:
    change = settling.relabelling(session, concept) if concept.state is State.OPEN else None
    if change is None:
        return None
    before, _ = settling.history_of(session, concept, change)
    return Reopening(change, [session.get_one(Term, id) for id in settling.replay(*before).approved])


def _cut(candidates: Sequence[Candidate], limit: int) -> list[Candidate]:
    def is_dispensable(place: int) -> bool:
        candidate = candidates[place]
        return place > 0 and not (candidate.approved or candidate.draft or candidate.former)

    return [candidates[place] for place in sorted(sorted(range(len(candidates)), key=is_dispensable)[:limit])]


def _decided_pairs(session: Session, concepts: Sequence[Concept]) -> Sequence[Pair]:
    return session.scalars(
        select(Pair)
        .where(Pair.concept_id.in_([concept.id for concept in concepts]), Pair.approved | Pair.rejected)
        .order_by(Pair.preferred.desc(), Pair.id)
    ).all()

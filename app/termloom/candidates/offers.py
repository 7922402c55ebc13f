"""Turn a model's ranking into what people are offered, in the light of all that was decided since."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.decisions.history import history_of, is_untouched
from termloom.decisions.replay import Opinion, Outcome, Result
from termloom.lexicon import dictionary, lookup
from termloom.store import (
    Concept,
    Decision,
    Draft,
    Import,
    Job,
    Origin,
    Pair,
    Project,
    Relation,
    State,
    Term,
    TrainedModel,
)

# Few targets translate two concepts, so being taken leaves a candidate this share of its chance.
TAKEN_DISCOUNT = 0.05

_DECIDED_PAIRS = (
    select(Pair)
    .where(Pair.concept_id.in_(bindparam("concepts")), Pair.approved | Pair.rejected)
    .order_by(Pair.preferred.desc(), Pair.id)
)
_DRAFTS = select(Draft.term_id).where(Draft.concept_id.in_(bindparam("concepts")))
# The live model has allowed for the others already.
_TAKEN_SINCE_TRAINING = (
    select(Pair.term_id)
    .join(Project, Project.id == Pair.project_id)
    .join(TrainedModel, TrainedModel.id == Project.live_model_id)
    .join(Job, Job.id == TrainedModel.job_id)
    .outerjoin(Import, Import.id == Pair.import_id)
    .where(Pair.term_id.in_(bindparam("terms")), Pair.approved)
    .where((Pair.decision_id > Job.last_decision_id) | (Import.revision > Job.revision))
)


class Ranked(NamedTuple):
    """One line of a model's ranking."""

    term_id: int
    score: float
    matches: Sequence[Sequence[str]] = ()
    context: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class OfferedCandidate:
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
    relation: Relation | None = None
    # Approved by a bulk accept alone.
    bulk: bool = False
    # For a reviewer: the decisions on it that do not count yet.
    proposals: Sequence[Decision] = ()


def offer(
    session: Session, concepts: Sequence[Concept], ranking: Sequence[Ranked], limit: int
) -> list[OfferedCandidate]:
    """The approved translations of these concepts of one spelling, then what is left of the ranking.

    Drafts and former translations are offered wherever the model puts them, if need be in the last places.
    """
    pairs, drafts, former = _past(session, [each for each in concepts if not is_untouched(session, each)])
    decided = {pair.term.text for pair in pairs}
    unranked = (drafts | former) - {ranked.term_id for ranked in ranking}
    ranking = [*ranking, *(Ranked(term_id, 0.0) for term_id in sorted(unranked))]

    ids = [ranked.term_id for ranked in ranking]
    ranking = _demote(ranking, set(session.scalars(_TAKEN_SINCE_TRAINING, {"terms": ids})))

    def usable(lines: Sequence[Ranked]) -> list[OfferedCandidate]:
        terms = {term.id: term for term in lookup.terms_in_use(session, [line.term_id for line in lines])}
        taken = dictionary.translated_by(session, terms)
        return [
            OfferedCandidate(terms[id], score, matches, context, False, taken[id], id in drafts, id in former)
            for id, score, matches, context in lines
            if id in terms
            and terms[id].text not in decided
            and (terms[id].origin is not Origin.DRAFT or id in drafts or id in former or taken[id])
        ]

    offered = [
        OfferedCandidate(pair.term, 1.0, approved=True, bulk=pair.bulk) for pair in pairs if pair.approved
    ]
    offered += usable(ranking[:limit])
    if len(ranking) > limit and (len(offered) < limit or drafts or former):
        offered += usable(ranking[limit:])
    return _cut(offered, limit)


def for_annotator(
    session: Session, offered: Sequence[OfferedCandidate], outcome: Outcome, own: Opinion | None
) -> list[OfferedCandidate]:
    """A person's own blind or proposed decisions look to them as if they counted."""
    said = own.result if own else Result()
    relations = outcome.result.relations | said.relations
    return [
        replace(
            each,
            approved=each.approved or each.term.id in said.approved,
            relation=relations.get(each.term.id),
        )
        for each in _led_by(session, [*said.approved, *relations], offered)
        if each.term.id not in said.rejected
    ]


def for_reviewer(
    session: Session, offered: Sequence[OfferedCandidate], outcome: Outcome
) -> list[OfferedCandidate]:
    """The targets that annotators chose come first, so that the first keys settle most cases."""
    results = [opinion.result for opinion in outcome.opinions]
    # Each person's preferred target comes before anyone's synonyms.
    chosen = [id for result in results if (id := result.preferred or next(iter(result.near), None))]
    chosen += [id for result in [*results, outcome.result] for id in [*result.approved, *result.near]]
    said = [decision for opinion in outcome.opinions for decision in opinion.decisions]
    return [
        replace(
            each,
            relation=outcome.result.relations.get(each.term.id),
            proposals=[decision for decision in said if decision.term_id == each.term.id],
        )
        for each in _led_by(session, [id for id in chosen if id not in outcome.result.rejected], offered)
    ]


def _past(session: Session, concepts: Sequence[Concept]) -> tuple[Sequence[Pair], set[int], set[int]]:
    """The decided pairs, and the term ids of the drafts and of the former translations."""
    if not concepts:
        return [], set(), set()
    which = {"concepts": [concept.id for concept in concepts]}
    histories = (history_of(session, each) for each in concepts if each.state is State.OPEN)
    former = {term.id for history in histories for term in history.former_translations()}
    return session.scalars(_DECIDED_PAIRS, which).all(), set(session.scalars(_DRAFTS, which)), former


def _led_by(
    session: Session, term_ids: Sequence[int], offered: Sequence[OfferedCandidate]
) -> list[OfferedCandidate]:
    by_id = {candidate.term.id: candidate for candidate in offered}
    if unranked := [id for id in term_ids if id not in by_id]:
        taken = dictionary.translated_by(session, unranked)
        by_id |= {id: OfferedCandidate(session.get_one(Term, id), 0.0, taken_by=taken[id]) for id in unranked}
    return [by_id[id] for id in dict.fromkeys([*term_ids, *by_id])]


def _demote(ranking: Sequence[Ranked], taken: set[int]) -> Sequence[Ranked]:
    """A taken target keeps a small chance, and never stays ahead of all the free ones."""
    if not taken:
        return ranking
    best_free = max((ranked.score for ranked in ranking if ranked.term_id not in taken), default=1.0)
    lowered = [
        ranked._replace(score=round(min(ranked.score * TAKEN_DISCOUNT, best_free), 4))
        if ranked.term_id in taken
        else ranked
        for ranked in ranking
    ]
    return sorted(lowered, key=lambda ranked: (-ranked.score, ranked.term_id in taken))


def _cut(candidates: Sequence[OfferedCandidate], limit: int) -> list[OfferedCandidate]:
    def is_dispensable(place: int) -> bool:
        candidate = candidates[place]
        return place > 0 and not (candidate.approved or candidate.draft or candidate.former)

    return [candidates[place] for place in sorted(sorted(range(len(candidates)), key=is_dispensable)[:limit])]

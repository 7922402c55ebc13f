"""Turn a model's ranking into what people are offered, in the light of all that was decided since."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.candidates import drafts
from termloom.candidates.ranking import FILE, Ranked, Ranking
from termloom.checks import contradictions
from termloom.decisions import history
from termloom.decisions.replay import Opinion, Outcome, Result
from termloom.details import bans
from termloom.lexicon import dictionary, lookup
from termloom.store import (
    Concept,
    Decision,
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
from termloom_models.contradictions import Contradiction

# Few targets translate two concepts, so being taken leaves a candidate this share of its chance.
TAKEN_DISCOUNT = 0.05

_trained_at = (
    select(Job.revision).join(Job.model).where(TrainedModel.id == bindparam("model")).scalar_subquery()
)
# The model has allowed for the others already.
_TAKEN_SINCE_TRAINING = (
    select(Pair.term_id)
    .join(Pair.concept)
    .outerjoin(Decision, Decision.id == Pair.decision_id)
    .outerjoin(Import, Import.id == Pair.import_id)
    .where(Pair.term_id.in_(bindparam("terms")), Pair.approved, Pair.concept_id.not_in(bindparam("concepts")))
    .where(~Concept.retired, (Decision.revision > _trained_at) | (Import.revision > _trained_at))
)


@dataclass(frozen=True)
class OfferedCandidate:
    text: str
    score: float
    origin: Origin
    # None for a draft, until somebody decides on it.
    term: Term | None = None
    # Its place in the model's ranking, wherever it is shown.
    rank: int | None = None
    matches: Sequence[Sequence[str]] = ()
    context: Sequence[Sequence[str]] = ()
    # What made a draft, and from which approved pairs.
    producer: str | None = None
    built_from: Sequence[Sequence[str]] = ()
    approved: bool = False
    # Other source terms that it already translates.
    taken_by: Sequence[Term] = ()
    # It was the translation until a release changed the source term.
    former: bool = False
    relation: Relation | None = None
    # Approved by a bulk accept alone.
    bulk: bool = False
    # For a reviewer: the decisions on it that do not count yet.
    proposals: Sequence[Decision] = ()
    contradiction: Contradiction | None = None

    @property
    def draft(self) -> bool:
        return self.origin is Origin.DRAFT

    @property
    def is_vouched_for(self) -> bool:
        """A person or a file has put it forward for this very term, whatever the model thinks of it."""
        return bool(self.approved or self.former or self.relation or self.proposals or self.producer == FILE)

    @property
    def is_scored(self) -> bool:
        """One that the model has not ranked has a score of 0, which is no judgement of it."""
        return not self.approved and self.score > 0

    @property
    def term_id(self) -> int | None:
        return self.term.id if self.term else None


def offer(
    session: Session, project: Project, concepts: Sequence[Concept], ranking: Ranking, limit: int
) -> list[OfferedCandidate]:
    """The approved translations of these concepts of one spelling, then what is left of the ranking.

    A file's drafts and former translations are offered wherever the model puts them, if need be last.
    """
    ids = [concept.id for concept in concepts]
    pairs, former = _past(session, project, concepts)
    drafted = drafts.of_any(session, project, concepts)
    lines = _demote(session, replace(ranking, lines=drafts.as_of_today(session, project, ranking.lines)), ids)
    listed = lookup.targets_by_spelling(session, project, drafted) if drafted else {}
    unranked = [
        Ranked(text, 0.0, Origin.DRAFT, listed[text][0] if text in listed else None) for text in drafted
    ]
    unranked += [Ranked("", 0.0, Origin.LEXICON, term_id) for term_id in former]

    banned = bans.of_homonyms(session, project, ids)

    def allowed(some: Sequence[Ranked]) -> dict[str, OfferedCandidate]:
        found = _on_offer(session, some, drafted, former)
        return {text: each for text, each in found.items() if not banned.rules_out(text)}

    decided = {pair.term.text for pair in pairs if not pair.relation}
    # Most of a long list is never shown, and need not be looked up.
    ranked = allowed(lines[: limit + len(pairs)])
    if len(ranked) < limit + len(pairs) or unranked:
        ranked |= allowed(lines[limit + len(pairs) :])
    ranks = {text: rank for rank, text in enumerate(ranked, 1)}
    rest = ranked | {t: each for t, each in allowed(unranked).items() if t not in ranked}

    offered = [
        OfferedCandidate(
            pair.term.text, 1.0, _origin_once_approved(pair.term), pair.term, approved=True, bulk=pair.bulk
        )
        for pair in pairs
        if pair.approved
    ]
    offered += [each for text, each in rest.items() if text not in decided or _has_meaning(each.term)]
    offered = _with_namesakes(session, offered, pairs, limit)
    return [replace(each, rank=ranks.get(each.text)) for each in _cut(offered, limit, drafted)]


def for_annotator(
    session: Session, offered: Sequence[OfferedCandidate], outcome: Outcome, own: Opinion | None
) -> list[OfferedCandidate]:
    """A person's own blind or proposed decisions look to them as if they counted."""
    said = own.result if own else Result()
    relations = outcome.result.relations | said.relations
    rejected = {each.target_text for each in said.rejected.values() if isinstance(each, Decision)}
    return [
        replace(
            each,
            approved=each.approved or each.term_id in said.approved,
            relation=relations.get(each.term_id or 0),
        )
        for each in _led_by(session, [*said.approved, *relations], offered)
        if each.term_id not in said.rejected and (each.term or each.text not in rejected)
    ]


def for_reviewer(
    session: Session, offered: Sequence[OfferedCandidate], outcome: Outcome
) -> list[OfferedCandidate]:
    """The targets that annotators chose come first, so that the first keys settle most cases."""
    results = [opinion.result for opinion in outcome.opinions]
    # Each person's preferred target comes before anyone's synonyms.
    chosen = [id for result in results if (id := result.preferred or next(iter(result.near), None))]
    chosen += [id for result in [*results, outcome.result] for id in result.in_force]
    said = [decision for opinion in outcome.opinions for decision in opinion.decisions if decision.term_id]
    return [
        replace(
            each,
            relation=outcome.result.relations.get(each.term_id or 0),
            proposals=[d for d in said if d.term_id == each.term_id or d.target_text == each.text],
        )
        for each in _led_by(session, [id for id in chosen if id not in outcome.result.rejected], offered)
    ]


def _has_meaning(term: Term | None) -> bool:
    return term is not None and term.concept.is_distinct


def _with_namesakes(
    session: Session, offered: Sequence[OfferedCandidate], pairs: Sequence[Pair], limit: int
) -> list[OfferedCandidate]:
    """A model ranks spellings. Where one has several meanings, each is offered with the spelling's score."""
    terms = [each.term for each in offered[: limit + len(pairs)] if each.term and not each.approved]
    namesakes = lookup.namesakes(session, terms)
    taken = dictionary.translated_by(session, [term.id for same in namesakes.values() for term in same])
    approved = {pair.term.text for pair in pairs if pair.approved}
    rejected = {pair.term.id for pair in pairs if pair.rejected}
    turned_down = {pair.term.text for pair in pairs if pair.rejected}
    result = []
    for each in offered:
        if each.approved or each.text not in approved | turned_down | namesakes.keys():
            result.append(each)
        elif each.text not in approved:
            meanings = (term for term in namesakes.get(each.text, ()) if term.id not in rejected)
            result += [
                replace(each, term=term, origin=term.origin, taken_by=taken.get(term.id, ()))
                for term in meanings
            ]
    return result


def with_contradictions(
    session: Session, project: Project, source: str, offered: Sequence[OfferedCandidate]
) -> list[OfferedCandidate]:
    finder = contradictions.finder_of(session, project)
    return [replace(each, contradiction=finder.find(source, each.text)) for each in offered]


def _origin_once_approved(term: Term) -> Origin:
    return Origin.LEXICON if term.origin is Origin.DRAFT else term.origin


def _past(
    session: Session, project: Project, concepts: Sequence[Concept]
) -> tuple[Sequence[Pair], list[int]]:
    """The pairs, and the term ids of the former translations."""
    statuses = [history.status_of(session, project, concept) for concept in concepts]
    touched = [status for status in statuses if status.version]
    reopened = (status for status in touched if status.state is State.OPEN)
    former = [term_id for status in reopened for term_id in history.former_translations(session, status)]
    return dictionary.pairs_of(session, project, [status.concept_id for status in touched]), former


def _on_offer(
    session: Session, lines: Sequence[Ranked], drafted: Collection[str], former: Collection[int]
) -> dict[str, OfferedCandidate]:
    """By today's text: the lines whose term is in use, the drafts, and the concept's old translations."""
    found = lookup.terms_in_use(session, [line.term_id for line in lines if line.term_id])
    terms = {term.id: term for term in found}
    # A typed translation leaves the lexicon with its last pair, and is still worth offering here.
    terms |= {id: session.get_one(Term, id) for id in former if id not in terms}
    taken = dictionary.translated_by(session, terms)
    offered: dict[str, OfferedCandidate] = {}
    for text, score, origin, term_id, matches, context, producer, built_from in lines:
        term = terms.get(term_id or 0)
        if term:
            text, origin = term.text, term.origin
        if term or producer or text in drafted:
            origin = Origin.DRAFT if text in drafted else origin
            producer = producer or (FILE if origin is Origin.DRAFT else None)
            candidate = OfferedCandidate(
                text, score, origin, term, None, matches, context, producer, built_from
            )
            offered.setdefault(
                text, replace(candidate, taken_by=taken[term_id or 0], former=term_id in former)
            )
    return offered


def _led_by(
    session: Session, term_ids: Sequence[int], offered: Sequence[OfferedCandidate]
) -> list[OfferedCandidate]:
    by_text = {candidate.text: candidate for candidate in offered}
    named = [session.get_one(Term, id) for id in dict.fromkeys(term_ids)]
    # A term may have been corrected to a spelling that someone has typed too.
    terms = [
        term
        for term in named
        if _has_meaning(term) or not any(twin.text == term.text and twin.id < term.id for twin in named)
    ]
    taken = dictionary.translated_by(session, [term.id for term in terms if term.text not in by_text])
    leaders = [
        replace(by_text[term.text], term=term)
        if term.text in by_text
        else OfferedCandidate(term.text, 0.0, term.origin, term, taken_by=taken.get(term.id, ()))
        for term in terms
    ]
    leading = {term.text for term in terms}
    is_namesake = {each.term_id for each in offered if _has_meaning(each.term) and each.term not in terms}
    return [*leaders, *(each for each in offered if each.text not in leading or each.term_id in is_namesake)]


def _demote(session: Session, ranking: Ranking, concept_ids: Sequence[int]) -> Sequence[Ranked]:
    """A target that another concept has taken keeps a small chance, and never leads all the free ones."""
    lines = ranking.lines
    term_ids = [line.term_id for line in lines if line.term_id]
    which = {"model": ranking.model_id, "concepts": concept_ids, "terms": term_ids}
    taken = set(session.scalars(_TAKEN_SINCE_TRAINING, which)) if term_ids else set()
    if not taken:
        return lines
    best_free = max((line.score for line in lines if line.term_id not in taken), default=1.0)
    lowered = [
        line._replace(score=round(min(line.score * TAKEN_DISCOUNT, best_free), 4))
        if line.term_id in taken
        else line
        for line in lines
    ]
    return sorted(lowered, key=lambda line: (-line.score, line.term_id in taken))


def _cut(
    candidates: Sequence[OfferedCandidate], limit: int, drafted: Collection[str]
) -> list[OfferedCandidate]:
    def is_dispensable(place: int) -> bool:
        candidate = candidates[place]
        return place > 0 and not (candidate.approved or candidate.text in drafted or candidate.former)

    return [candidates[place] for place in sorted(sorted(range(len(candidates)), key=is_dispensable)[:limit])]

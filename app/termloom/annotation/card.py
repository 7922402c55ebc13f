"""One source term as a person is shown it: its candidates, its evidence, and where it stands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from termloom.candidates import offers
from termloom.candidates.offers import OfferedCandidate
from termloom.decisions import history, review_rules
from termloom.decisions.history import History
from termloom.decisions.replay import Opinion, Outcome
from termloom.decisions.review_rules import Voice
from termloom.details import family, reading
from termloom.details.family import Family
from termloom.details.values import Details
from termloom.lexicon import comments, corpora, other_languages
from termloom.lexicon.other_languages import SiblingTranslations
from termloom.store import (
    Comment,
    Concept,
    MemoryUsage,
    Origin,
    Pair,
    Project,
    Rival,
    Side,
    State,
    Status,
    Term,
    TrainedModel,
    Usage,
    User,
)

# Below this, the first candidate is more likely to mislead than to help.
UNLIKELY = 0.15
# Enter accepts what is selected, so only what is more likely right than wrong is selected beforehand.
PRESELECTED_FROM = 0.5
FOLDED_BELOW = 0.01


@dataclass(frozen=True)
class Suggestions:
    """What a model has for a term. All is empty but the drafts while there is no model."""

    candidates: Sequence[OfferedCandidate]
    model: TrainedModel | None = None
    precedents: Sequence[Pair] = ()


@dataclass(frozen=True)
class Card:
    concept: Concept
    status: Status
    # Read before all else, so that an answer never claims to have seen more than was shown.
    version: int
    reviewing: bool
    blind: bool
    candidates: Sequence[OfferedCandidate]
    model: TrainedModel | None
    precedents: Sequence[Pair]
    other_languages: Sequence[SiblingTranslations]
    details: Details
    family: Family
    comments: Sequence[Comment]
    source_usage: Usage | None
    target_usages: Mapping[str, Usage]
    in_memory: MemoryUsage | None
    history: History
    outcome: Outcome
    own: Opinion | None
    former_translations: Sequence[Term]
    retired_translations: Sequence[Term]

    @property
    def unfolded(self) -> list[OfferedCandidate]:
        """The others come last, and are out of sight until the person asks for them."""
        return [candidate for candidate in self.candidates if not _is_folded(candidate)]

    @property
    def shown(self) -> dict[str, int | None]:
        """For `Answer.shown`."""
        return {candidate.text: candidate.rank for candidate in self.unfolded}

    @property
    def shown_with_folded(self) -> dict[str, int | None]:
        return {candidate.text: candidate.rank for candidate in self.candidates}

    @property
    def further_precedents(self) -> list[Pair]:
        """Without those that are in view already, as relatives or as the pairs behind the first candidate."""
        in_view = {tuple(pair) for first in self.unfolded[:1] for pair in first.built_from}
        relatives = [*self.family.known_parents, *self.family.siblings]
        in_view |= {(each.concept.label, each.exact[0].term.text) for each in relatives if each.exact}
        return [pair for pair in self.precedents if (pair.concept.label, pair.term.text) not in in_view]

    def candidates_for(self, rival: Rival) -> list[str]:
        return [each.text for each in self.candidates if each.text.casefold() in rival.spellings]

    def uses_of(self, candidate: OfferedCandidate) -> int:
        """How often the memory translates the term so, in any inflection."""
        rivals = self.in_memory.rivals if self.in_memory else []
        return sum(rival.uses for rival in rivals if candidate.text.casefold() in rival.spellings)

    @property
    def preselects_first(self) -> bool:
        return any(
            (first.score >= PRESELECTED_FROM and not first.contradiction)
            or first.approved
            or first.relation
            or first.proposals
            for first in self.candidates[:1]
        )

    @property
    def opinions(self) -> list[Opinion]:
        """The annotators' answers, which only a reviewer sees."""
        return self.outcome.opinions if self.reviewing else []

    @property
    def is_settled(self) -> bool:
        """Whether this person has nothing left to say on it."""
        if self.reviewing:
            return not (self.opinions or self.outcome.contested) and self.status.state is not State.OPEN
        return self.status.state is not State.OPEN or bool(self.own and self.own.given)

    @property
    def has_no_likely_candidate(self) -> bool:
        is_unlikely = not self.candidates or self.candidates[0].score < UNLIKELY
        return is_unlikely and not (self.is_settled or self.reviewing)

    @property
    def marks_origins(self) -> bool:
        """Where all candidates come from the corpus, a mark on each would tell nothing."""
        return any(candidate.origin is not Origin.EXTRACTED for candidate in self.candidates)

    @property
    def has_near_opinion(self) -> bool:
        return any(opinion.result.near for opinion in self.opinions)

    @property
    def has_opinion_with_synonyms(self) -> bool:
        return any(len(opinion.result.approved) > 1 for opinion in self.opinions)

    @property
    def has_opinion_to_keep(self) -> bool:
        return any(opinion.result.state is State.UNTRANSLATED for opinion in self.opinions)


def of(
    session: Session,
    project: Project,
    user: User,
    concept: Concept,
    voice: Voice,
    suggest: Callable[[Concept], Suggestions],
) -> Card:
    status = history.status_of(session, project, concept)
    version, suggestions, told = status.version, suggest(concept), history.of(session, status)
    outcome = told.outcome()
    own = outcome.held.get(user.id)
    if reviewing := voice is Voice.RULING:
        candidates = offers.for_reviewer(session, suggestions.candidates, outcome)
    else:
        candidates = offers.for_annotator(session, suggestions.candidates, outcome, own)
    candidates.sort(key=_is_folded)
    usages = corpora.usages(session, project, [concept.label, *(each.text for each in candidates)])
    details = reading.of(session, project, concept.id)
    return Card(
        concept,
        status,
        version,
        reviewing,
        blind=not reviewing and review_rules.is_blind_for(project, concept.id, outcome, user.id),
        candidates=offers.with_contradictions(session, project, concept.label, candidates),
        model=suggestions.model,
        precedents=suggestions.precedents,
        other_languages=other_languages.of(session, project, user, concept),
        details=details,
        family=family.of(session, project, concept, details.parents),
        comments=comments.on(session, project, concept, None if reviewing else user),
        source_usage=usages[Side.SOURCE].get(concept.label),
        target_usages=usages[Side.TARGET],
        in_memory=corpora.memory_usage(session, project, concept.label),
        history=told,
        outcome=outcome,
        own=own,
        former_translations=[session.get_one(Term, id) for id in told.former_translations()],
        retired_translations=[session.get_one(Term, id) for id in told.retired_translations()],
    )


def _is_folded(candidate: OfferedCandidate) -> bool:
    return candidate.score < FOLDED_BELOW and not candidate.is_vouched_for

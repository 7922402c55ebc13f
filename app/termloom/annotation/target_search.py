"""The target terms that match what a person is typing, with what has been said about them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from termloom.checks import contradictions
from termloom.decisions import history
from termloom.details import bans
from termloom.details.bans import Bans
from termloom.lexicon import dictionary, lookup, searching
from termloom.store import Concept, Project, Side, Term, User
from termloom_models.contradictions import Contradiction

SEARCH_RESULTS = 8


@dataclass(frozen=True)
class SearchResults:
    terms: Sequence[Term]
    taken: Mapping[int, Sequence[Term]]
    # Term ids, as the person's card has them.
    approved: set[int]
    rejected: set[int]
    # By text, for the terms and for what was typed.
    contradictions: Mapping[str, Contradiction | None]
    bans: Bans
    # In what was typed: each forbidden term, with the part of the source that it must not translate.
    forbidden_parts: Sequence[tuple[str, str]]
    # What to use, if the target lexicon forbids what was typed.
    instead: str | None


def search(session: Session, project: Project, user: User, concept: Concept, typed: str) -> SearchResults:
    terms = searching.best_terms(session, project, Side.TARGET, typed, SEARCH_RESULTS) if typed else []
    outcome = history.of(session, history.status_of(session, project, concept)).outcome()
    approved, rejected = set(outcome.result.approved), set(outcome.result.rejected)
    if own := outcome.held.get(user.id):
        approved = approved - own.result.rejected.keys() | own.result.approved.keys()
        rejected = rejected - own.result.in_force.keys() | own.result.rejected.keys()
    taken = dictionary.translated_by(session, [term.id for term in terms])
    by_others = {
        id: [source for source in taken[id] if source.concept_id != concept.id] for id in list(taken)
    }
    finder = contradictions.finder_of(session, project)
    at_odds = {text: finder.find(concept.label, text) for text in (typed, *(term.text for term in terms))}
    known = lookup.spelt(session, project, Side.TARGET, typed)[:1]
    return SearchResults(
        terms,
        defaultdict(list, by_others),
        approved,
        rejected,
        at_odds,
        bans.of(session, project, concept.id),
        bans.on_parts(session, project, concept, typed),
        next((term.concept.label for term in known if bans.lexicon_forbids(session, project, term)), None),
    )

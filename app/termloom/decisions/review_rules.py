"""On what footing a new decision stands: it counts at once, or it is blind, a proposal or a ruling."""

import hashlib
from enum import Enum, auto
from typing import NamedTuple

from termloom.decisions.replay import Outcome
from termloom.store import Concept, Project, State, Term, User, Verdict


class Voice(Enum):
    ANNOTATOR = auto()
    # A reviewer who annotates like anyone else, and needs no approval.
    REVIEWER = auto()
    # A reviewer who has the others' answers before them, and settles the term.
    RULING = auto()


class Standing(NamedTuple):
    blind: bool = False
    proposed: bool = False
    ruling: bool = False


def standing_of_answer(
    project: Project,
    concept: Concept,
    outcome: Outcome,
    user: User,
    voice: Voice,
    verdict: Verdict,
    term: Term | None,
    *,
    seen_open: bool = False,
) -> Standing:
    if verdict is Verdict.SKIP:
        return Standing()
    if voice is Voice.RULING and verdict is not Verdict.UNSURE:
        return Standing(ruling=True)
    needs_review = voice is Voice.ANNOTATOR and project.settings.needs_review
    if is_blind_for(project, concept, outcome, user) and verdict is not Verdict.REOPEN:
        return Standing(blind=True, proposed=needs_review and _changes_dictionary(outcome, verdict, term))
    if verdict is Verdict.UNSURE or (seen_open and _contradicts_others(outcome, user, verdict, term)):
        return Standing(proposed=True)
    if voice is not Voice.ANNOTATOR:
        return Standing(ruling=outcome.review is not None or (verdict is Verdict.REOPEN and outcome.ruled))
    contested = outcome.ruled or outcome.review is not None
    return Standing(proposed=(needs_review or contested) and _changes_dictionary(outcome, verdict, term))


def is_blind_for(project: Project, concept: Concept, outcome: Outcome, user: User) -> bool:
    """A round that has begun is finished, even if the project's share has changed since."""
    if outcome.result.state is not State.OPEN:
        return False
    if own := outcome.held.get(user.id):
        return own.blind
    begun = any(opinion.blind for opinion in outcome.held.values())
    return outcome.state is State.OPEN and (begun or _lot(concept) < project.settings.blind_percent)


def _contradicts_others(outcome: Outcome, user: User, verdict: Verdict, term: Term | None) -> bool:
    result = outcome.result
    pairs = result.approved | result.near
    theirs = {id for id, decision in pairs.items() if decision is None or decision.user_id != user.id}
    if not theirs or term is None:
        return False
    if verdict is Verdict.REJECT:
        return term.id in theirs
    return term.id not in theirs or result.relations.get(term.id) is not verdict.relation


def _changes_dictionary(outcome: Outcome, verdict: Verdict, term: Term | None) -> bool:
    if verdict is Verdict.REJECT and term:
        return term.id in outcome.result.approved | outcome.result.near
    if verdict is Verdict.REOPEN:
        return outcome.state is not State.NO_MATCH
    return verdict is not Verdict.NONE or outcome.review is not None


def _lot(concept: Concept) -> int:
    """From 0 to 99, fixed for the concept and unrelated to its place in the file."""
    return int.from_bytes(hashlib.sha256(str(concept.id).encode()).digest()[:4]) % 100

"""Whether a new decision counts at once, or is blind, a proposal or a ruling."""

import hashlib
from enum import Enum, auto

from termloom.decisions.replay import Outcome
from termloom.store import Decision, Project, State, Verdict


class Voice(Enum):
    ANNOTATOR = auto()
    # A reviewer who annotates like anyone else, and needs no approval.
    REVIEWER = auto()
    # A reviewer who has the others' answers before them, and settles the term.
    RULING = auto()


def classify(
    project: Project, outcome: Outcome, decision: Decision, voice: Voice, *, disputes: bool = False
) -> None:
    """Mark the decision as blind, proposed or a ruling, or leave it to count at once.

    `disputes` says that it goes against a pair that the person did not know had been approved.
    """
    verdict = decision.verdict
    decision.blind = decision.proposed = decision.ruling = False
    if verdict is Verdict.SKIP:
        return
    needs_review = voice is Voice.ANNOTATOR and project.settings.needs_review
    overrules = _goes_against_a_ruling(outcome, decision)
    if voice is Voice.RULING and verdict is not Verdict.UNSURE and not (disputes and overrules):
        decision.ruling = True
    elif verdict is not Verdict.REOPEN and is_blind_for(
        project, decision.concept_id, outcome, decision.user_id
    ):
        decision.blind, decision.proposed = True, needs_review and _changes_dictionary(outcome, decision)
    elif verdict is Verdict.UNSURE or disputes:
        decision.proposed = True
    elif voice is Voice.REVIEWER:
        takes_away = verdict in (Verdict.REOPEN, Verdict.REJECT) and decision.term_id in (
            None,
            *outcome.result.in_force,
        )
        decision.ruling = outcome.review is not None or takes_away
    else:
        is_guarded = overrules or only_proposes(project, outcome, voice)
        decision.proposed = is_guarded and _changes_dictionary(outcome, decision)


def only_proposes(project: Project, outcome: Outcome, voice: Voice) -> bool:
    """Whether a change by this person to the concept's pairs needs a reviewer."""
    is_shared = outcome.ruled or outcome.agreed or outcome.review is not None
    return voice is Voice.ANNOTATOR and (project.settings.needs_review or is_shared)


def is_blind_for(project: Project, concept_id: int | None, outcome: Outcome, user_id: int | None) -> bool:
    """A round that has begun is finished, even if the project's share has changed since."""
    if outcome.result.state is not State.OPEN:
        return False
    if own := outcome.held.get(user_id):
        return own.blind
    begun = any(opinion.blind for opinion in outcome.held.values())
    return outcome.state is State.OPEN and (begun or _lot(concept_id) < project.settings.blind_percent)


def _goes_against_a_ruling(outcome: Outcome, decision: Decision) -> bool:
    opposed = outcome.result.in_force if decision.verdict is Verdict.REJECT else outcome.result.rejected
    source = opposed.get(decision.term_id or 0)
    return isinstance(source, Decision) and source.ruling and source.user_id != decision.user_id


def _changes_dictionary(outcome: Outcome, decision: Decision) -> bool:
    verdict, result = decision.verdict, outcome.result
    if verdict is Verdict.REJECT:
        return decision.term_id in result.in_force
    if verdict is Verdict.ACCEPT and result.preferred is not None and decision.term_id == result.preferred:
        source = result.approved[result.preferred]
        # To return to one's own answer, or to an agreed one, asks nothing of a reviewer.
        if not isinstance(source, Decision):
            return True
        return bool(outcome.held) if source.blind else source.user_id != decision.user_id
    if verdict is Verdict.REOPEN:
        return outcome.state is not State.NO_MATCH
    return verdict is not Verdict.NONE or outcome.review is not None


def _lot(concept_id: int | None) -> int:
    """From 0 to 99, fixed for the concept and unrelated to its place in the file."""
    return int.from_bytes(hashlib.sha256(str(concept_id).encode()).digest()[:4]) % 100

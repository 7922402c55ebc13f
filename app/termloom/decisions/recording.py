"""Turn a person's answer into decisions in the log. However many steps it takes, it is one action."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import answers, corrections, history, outdated, review_rules, undoing
from termloom.decisions.answers import Answer
from termloom.decisions.history import History
from termloom.decisions.replay import Outcome
from termloom.decisions.review_rules import Voice
from termloom.details import bans
from termloom.errors import Conflict
from termloom.store import Concept, Decision, Project, Shortlist, Side, State, Status, Term, User, Verdict

_SUBMITTED = select(Decision).filter_by(user_id=bindparam("user"), submission=bindparam("submission"))


def record(session: Session, project: Project, user: User, concept: Concept, answer: Answer) -> Decision:
    decision = record_uncommitted(session, project, user, concept, answer)
    session.commit()
    return decision


def record_uncommitted(
    session: Session, project: Project, user: User, concept: Concept, answer: Answer
) -> Decision:
    """Raises `Outdated`, before it has written anything, if the term is no longer as the person saw it."""
    projects.lock_for_change(session, project)
    if earlier := _sent_before(session, user, concept, answer):
        return earlier
    if project.side_of(concept) is not Side.SOURCE or concept.retired:
        raise Conflict(f"“{concept.label}” is not a source term in use, so it cannot be decided.")
    status = history.status_of(session, project, concept)
    told = history.of(session, status)
    steps = _steps_of(session, project, user, status, told, answer)
    if steps[-1].id:
        return steps[-1]
    decision = corrections.write(session, project, told, steps).changes[-1]
    assert isinstance(decision, Decision)
    return decision


def was_sent(session: Session, user: User, submission: str | None) -> Decision | None:
    """The decision that has this submission key."""
    return session.scalar(_SUBMITTED, {"user": user.id, "submission": submission}) if submission else None


def _steps_of(
    session: Session, project: Project, user: User, status: Status, told: History, answer: Answer
) -> list[Decision]:
    """The entries for the log, the answer itself last; or else the stored decision that it only repeats."""
    concept, outcome = status.concept, told.outcome()
    term = answers.known_target(session, project, concept, answer)
    outdated.require_fresh(session, project, user, status, outcome, answer, term)
    _require_no_ban(session, project, concept, told, outcome, answer, term)
    if answer.text and term is None:
        term = answers.new_target(session, project, concept, answer)
    decision = Decision(
        concept_id=concept.id,
        user_id=user.id,
        verdict=_verdict_meant(outcome, user, answer, term.id if term else None),
        term_id=term.id if term else None,
        submission=answer.submission or None,
        source_text=concept.label,
        target_text=answer.text,
        model_id=answer.model_id,
        rank=answer.shown.get(answer.text or ""),
        shown=list(answer.shown) or _passed_over(session, project, status, answer),
    )
    decision.wording, decision.typed_characters = answer.effort
    if same := _already_said(told.decisions, outcome, answer.voice, decision):
        return [same]
    steps: list[Decision] = []
    if answer.replaces_own and decision.verdict.closes:
        steps, outcome = _replace_own(project, told, outcome, decision, answer.voice)
    review_rules.classify(project, outcome, decision, answer.voice, disputes=answer.disputes)
    corrections.turn_to_old_term(session, outcome, decision)
    return [*steps, decision]


def _require_no_ban(
    session: Session,
    project: Project,
    concept: Concept,
    told: History,
    outcome: Outcome,
    answer: Answer,
    term: Term | None,
) -> None:
    """A pair that is in force can be confirmed or dropped, whatever a file has said against it since."""
    verdict, in_force = answer.verdict, outcome.result.in_force
    if answer.text and verdict is not Verdict.REJECT and not (term and term.id in in_force):
        bans.of(session, project, concept.id).require_allowed(concept, answer.text)
    has_nothing_to_reopen = verdict is Verdict.REOPEN and not (in_force or outcome.held)
    if told.do_not_translate and (has_nothing_to_reopen or verdict in (Verdict.NONE, Verdict.UNSURE)):
        raise bans.marked(concept)


def _sent_before(session: Session, user: User, concept: Concept, answer: Answer) -> Decision | None:
    earlier = was_sent(session, user, answer.submission)
    if earlier is None:
        return None
    verdicts = answer.verdict, Verdict.PREFER if answer.verdict is Verdict.ACCEPT else None
    same_target = not isinstance(answer.target, str) or answer.text == earlier.target_text
    if earlier.concept_id != concept.id or earlier.verdict not in verdicts or not same_target:
        raise Conflict("This submission key was already used for another decision.")
    return earlier


def _verdict_meant(outcome: Outcome, user: User, answer: Answer, term_id: int | None) -> Verdict:
    """On the screen, to accept a translation that stands behind another is to prefer it."""
    own = outcome.held.get(user.id)
    result = own.result if own and term_id in own.result.approved else outcome.result
    is_second = (
        term_id in result.approved and term_id != result.preferred and result.preferred in result.claims
    )
    return (
        Verdict.PREFER
        if answer.replaces_own and answer.verdict is Verdict.ACCEPT and is_second
        else answer.verdict
    )


def _passed_over(session: Session, project: Project, status: Status, answer: Answer) -> list[str] | None:
    """A client that says "none" without naming what it saw is taken to have seen the usual list."""
    if answer.verdict is not Verdict.NONE or answer.model_id or not status.model_id:
        return None
    shortlist = session.get_one(Shortlist, (status.model_id, status.concept_id))
    return [text for text, *_ in shortlist.candidates[: project.settings.candidates_shown]]


def _already_said(
    standing: Sequence[Decision], outcome: Outcome, voice: Voice, new: Decision
) -> Decision | None:
    """This person's same verdict, if nothing has overruled it since."""
    verdict, term_id = new.verdict, new.term_id
    if verdict is Verdict.SKIP or (term_id is None and outcome.state is State.TRANSLATED):
        return None
    if verdict is Verdict.NONE and outcome.state is State.OPEN and outcome.first_opinion_by != new.user_id:
        return None
    if voice is Voice.RULING and (outcome.opinions or outcome.contested):
        return None
    for earlier in reversed(standing):
        if (earlier.user_id, earlier.verdict, earlier.term_id) == (new.user_id, verdict, term_id):
            says_more = earlier.bulk_id or (earlier.blind and voice is Voice.RULING)
            return None if says_more or earlier.revision < outcome.round_start else earlier
        if (
            term_id is None
            or verdict is Verdict.PREFER
            or earlier.ruling
            or earlier.term_id in (None, term_id)
        ):
            break
    return None


def _replace_own(
    project: Project, told: History, outcome: Outcome, new: Decision, voice: Voice
) -> tuple[list[Decision], Outcome]:
    """The steps that take back the person's earlier answers, and the outcome then.

    An answer that is theirs alone is undone. One that a second person shares, or that only a reviewer may
    change, stays in the log, and its target is rejected under the usual rules.
    """
    own = _own_answers(told.decisions, outcome, new, voice)
    if not own:
        return [], outcome
    waiting = opinion.decisions if (opinion := outcome.held.get(new.user_id)) else []
    actions = {each.revision for each in own if each in waiting}
    steps = [undoing.reversal(each, new.user_id) for each in waiting if each.revision in actions]
    outcome = told.after(steps).outcome()

    is_guarded = review_rules.only_proposes(project, outcome, voice)
    counted = [each for each in own if each not in waiting]
    in_force = [each for each in counted if each.term_id in outcome.result.in_force]
    kept = [each for each in counted if each.blind or (is_guarded and each in in_force)]
    steps += [undoing.reversal(each, new.user_id) for each in counted if each not in kept]
    outcome = told.after(steps).outcome()

    dropped = {
        each.term_id: each.target_text for each in kept if each in in_force and each.term_id != new.term_id
    }
    for term_id, text in dropped.items():
        rejection = Decision(
            concept_id=new.concept_id,
            user_id=new.user_id,
            verdict=Verdict.REJECT,
            term_id=term_id,
            source_text=new.source_text,
            target_text=text,
        )
        review_rules.classify(project, outcome, rejection, voice)
        # The answer that follows is no first answer of a new blind round, even if this empties the term.
        if rejection.proposed:
            outcome.take(rejection)
        steps.append(rejection)
    return steps, outcome


def _own_answers(
    standing: Sequence[Decision], outcome: Outcome, new: Decision, voice: Voice
) -> list[Decision]:
    own = [
        each for each in standing if each.user_id == new.user_id and each.verdict.closes and not each.bulk_id
    ]
    if voice is Voice.RULING:
        # What they said as an annotator stays. So does a ruling that someone has answered: the reviewer is
        # judging that answer, and not going back.
        answered = max((each.revision for each in standing if each.proposed or each.blind), default=0)
        return [each for each in own if each.ruling and each.revision > answered]
    return [each for each in own if each.revision >= outcome.round_start]

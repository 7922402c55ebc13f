"""Take an action back, by adding entries to the log. What it had replaced is then in force again."""

from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import corrections, history, log, review_rules
from termloom.decisions.history import History
from termloom.decisions.review_rules import Voice
from termloom.details import bans
from termloom.details.bans import Bans
from termloom.errors import Conflict, Forbidden
from termloom.store import Decision, Project, Term, User, Verdict


def undo(session: Session, project: Project, user: User, decision_id: int, voice: Voice) -> Decision:
    """Undo a decision with the other steps of its action on that term. Twice is the same as once.

    Returns the entry that says so.
    """
    projects.lock_for_change(session, project)
    decision = log.decision_with_id(session, project, decision_id)
    if decision.user_id != user.id:
        raise Forbidden("You can undo only your own decisions.")
    if decision.verdict is Verdict.UNDO:
        raise Conflict("An undo cannot be undone. Decide again instead.")
    concept_id = decision.concept.id
    told = history.of_many(session, project.id, [concept_id])[concept_id]
    if decision in log.standing(told.changes):
        undos = reversals_of_action(told, decision.revision, user)
        require_harmless(project, told, decision, undos, voice)
        its_bans = bans.of(session, project, concept_id)
        if text := banned_return(session, told, undos, its_bans):
            its_bans.require_allowed(decision.concept, text)
        told = corrections.write(session, project, told, undos)
    entry = [each for each in told.changes if isinstance(each, Decision) and each.undoes_id == decision.id][
        -1
    ]
    if any(each.revision == entry.revision and not each.undoes_id for each in told.changes):
        raise Conflict(
            f"A later answer on “{decision.concept.label}” has replaced this one. Reload to see it."
        )
    session.commit()
    return entry


def reversals_of_action(told: History, revision: int, user: User) -> list[Decision]:
    """The entries that undo what one action did to one concept."""
    steps = [each for each in told.changes if isinstance(each, Decision) and each.revision == revision]
    standing = log.standing(told.changes)
    return [reversal(each, user.id) for each in reversed(steps) if each.undoes_id or each in standing]


def reversal(decision: Decision, user_id: int | None) -> Decision:
    return Decision(
        concept_id=decision.concept_id,
        user_id=user_id,
        verdict=Verdict.UNDO,
        undoes_id=decision.id,
        blind=decision.blind,
        bulk_id=decision.bulk_id,
        source_text=decision.source_text,
        target_text=decision.target_text,
    )


def banned_return(session: Session, told: History, undos: list[Decision], its_bans: Bans) -> str | None:
    """A translation that the undo would bring back, and that has been ruled out since."""
    returning = told.after(undos).outcome().result.in_force.keys() - told.outcome().result.in_force.keys()
    return next(filter(its_bans.rules_out, (session.get_one(Term, id).text for id in returning)), None)


def require_harmless(
    project: Project, told: History, decision: Decision, undos: list[Decision], voice: Voice
) -> None:
    """An undo must not go round a reviewer, or take away what later answers have built on it."""
    label, now, then = decision.concept.label, told.outcome(), told.after(undos).outcome()
    later = told.since(decision.revision)
    changes_dictionary = now.result.exported != then.result.exported
    by_others = [each for each in later if isinstance(each, Decision) and each.user_id != decision.user_id]
    if changes_dictionary and any(each.ruling for each in by_others):
        raise Conflict(
            f"A reviewer has since settled “{label}”, and this undo would change that. "
            "Answer the term again to propose a change."
        )
    # The answer that has just completed a blind round is still its author's own.
    guard = then if decision.blind and not later else now
    if changes_dictionary and review_rules.only_proposes(project, guard, voice):
        raise Conflict(
            f"This undo would change “{label}” without a reviewer. Answer it again to propose that."
        )
    lost = now.result.in_force.keys() - then.result.in_force.keys() - {decision.term_id}
    reopens_round = decision.blind and then.held.keys() - now.held.keys() - {decision.user_id}
    if later and (lost or reopens_round):
        raise Conflict(f"Later answers on “{label}” rest on this one. Answer the term again to change it.")

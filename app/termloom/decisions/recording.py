"""Record and undo people's verdicts."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, select, true
from sqlalchemy.orm import Session, aliased, joinedload

from termloom import projects
from termloom.decisions import applying
from termloom.decisions.history import History, history_of
from termloom.decisions.replay import replay
from termloom.decisions.review_rules import Voice, standing_of_answer
from termloom.errors import Conflict, Forbidden, InvalidInput, NotFound
from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.store import (
    Concept,
    Decision,
    Origin,
    Pair,
    Project,
    Shortlist,
    Side,
    State,
    Term,
    User,
    Verdict,
)

# With these a person is done with a term, and they have one such answer at a time.
CLOSING = Verdict.ACCEPT, Verdict.BROADER, Verdict.NARROWER, Verdict.CLOSE, Verdict.UNSURE, Verdict.NONE


def stands(decision: type[Decision] = Decision) -> ColumnElement[bool]:
    reversal = aliased(Decision)
    return (decision.verdict != Verdict.UNDO) & ~exists().where(reversal.undoes_id == decision.id)


_OWN_STANDING = (
    select(Decision)
    .filter_by(project_id=bindparam("project"), user_id=bindparam("user"))
    .where(stands(), Decision.bulk_id.is_(None))
    .order_by(Decision.id.desc())
)
_OWN_LAST = _OWN_STANDING.limit(1)
_before = aliased(Decision)
_OWN_LAST_ON_ANOTHER_TERM = _OWN_LAST.where(
    Decision.id < bindparam("before"),
    ~exists().where(_before.id == bindparam("before"), _before.concept_id == Decision.concept_id),
)
_SUBMITTED = select(Decision).filter_by(user_id=bindparam("user"), submission=bindparam("submission"))
_PAIRED_TARGETS = (
    select(Term).join(Pair).where(Pair.concept_id == bindparam("concept"), Term.text == bindparam("text"))
)


@dataclass(frozen=True)
class Answer:
    """A verdict on one source concept. The target, where the verdict has one, is a term or a spelling."""

    verdict: Verdict
    target: Term | str | None = None
    # Names this request, so that sending it again changes nothing.
    submission: str | None = None
    # What was on the screen.
    source_text: str | None = None
    model_id: int | None = None
    rank: int | None = None
    # It takes the place of the person's earlier answer, as when they go back to mend a slip.
    replaces_own: bool = False
    voice: Voice = Voice.ANNOTATOR
    # The term had no pair on the screen, so the person does not know of one that has come since.
    seen_open: bool = False


def record(session: Session, project: Project, user: User, concept: Concept, answer: Answer) -> Decision:
    decision = record_uncommitted(session, project, user, concept, answer)
    session.commit()
    return decision


def record_uncommitted(
    session: Session, project: Project, user: User, concept: Concept, answer: Answer
) -> Decision:
    projects.lock_for_change(session, project)
    return _sent_before(session, user, concept, answer) or _add(session, project, user, concept, answer)


def undo(session: Session, project: Project, user: User, decision_id: int) -> Decision:
    """Take a decision back, and return the row that says so. Undoing it twice is the same as once."""
    projects.lock_for_change(session, project)
    decision = with_id(session, project, decision_id)
    if decision.user_id != user.id:
        raise Forbidden("You can undo only your own decisions.")
    if decision.verdict is Verdict.UNDO:
        raise Conflict("An undo cannot be undone. Decide again instead.")
    earlier = session.scalar(select(Decision).filter_by(undoes_id=decision.id))
    if earlier is None:
        _require_not_overruled(session, decision)
    reversal = earlier or _reverse(session, project, user, decision)
    session.commit()
    return reversal


def with_id(session: Session, project: Project, decision_id: int) -> Decision:
    if decision := session.scalar(select(Decision).filter_by(id=decision_id, project_id=project.id)):
        return decision
    raise NotFound("This project has no such decision.")


def log(project: Project, reader: User | None = None) -> Select[Decision]:
    return (
        select(Decision)
        .filter_by(project_id=project.id)
        .where(open_to(reader) if reader else true())
        .options(joinedload(Decision.user), joinedload(Decision.concept))
        .order_by(Decision.id)
    )


def open_to(user: User) -> ColumnElement[bool]:
    """All decisions but other people's blind ones, on terms where the user's own answer may yet follow."""
    its, own = aliased(Concept), aliased(Decision)
    is_party = exists().where(own.concept_id == its.id, own.user_id == user.id, own.blind)
    unsettled = (its.state == State.OPEN) | ((its.state == State.IN_REVIEW) & is_party)
    sealed = exists().where(its.id == Decision.concept_id, unsettled)
    return ~Decision.blind | (Decision.user_id == user.id) | ~sealed


def standing_of(project: Project, user: User) -> Select[Decision]:
    """A person's decisions that they have not taken back, newest first. A bulk accept has its own undo."""
    return _OWN_STANDING.params(project=project.id, user=user.id)


def previous(session: Session, project: Project, user: User, before: int | None = None) -> Decision | None:
    """A person's newest standing decision; or their last one on another term before the given one."""
    which = {"project": project.id, "user": user.id, "before": before}
    return session.scalar(_OWN_LAST_ON_ANOTHER_TERM if before else _OWN_LAST, which)


def newest_id(session: Session, project: Project) -> int:
    return session.scalar(select(func.max(Decision.id)).filter_by(project_id=project.id)) or 0


def _sent_before(session: Session, user: User, concept: Concept, answer: Answer) -> Decision | None:
    if not answer.submission:
        return None
    earlier = session.scalar(_SUBMITTED, {"user": user.id, "submission": answer.submission})
    if earlier is None:
        return None
    same_target = not isinstance(answer.target, str) or clean_term(answer.target) == earlier.target_text
    if (earlier.concept_id, earlier.verdict) != (concept.id, answer.verdict) or not same_target:
        raise Conflict("This submission key was already used for another decision.")
    return earlier


def _add(session: Session, project: Project, user: User, concept: Concept, answer: Answer) -> Decision:
    if concept.side is not Side.SOURCE or concept.retired:
        raise Conflict(f"“{concept.label}” is not a source term in use, so it cannot be decided.")
    if answer.verdict is Verdict.UNDO:
        raise InvalidInput("To undo, name the decision to take back.")
    history = history_of(session, concept)
    _require_same_source(concept, history, answer)
    term = _target(session, project, concept, answer)
    if same := _already_said(history.decisions, user, concept, answer, term):
        return same
    for earlier in _replaced(history.decisions, user, answer):
        _reverse(session, project, user, earlier)
        history.decisions.remove(earlier)
    outcome = history.outcome()
    footing = standing_of_answer(
        project, concept, outcome, user, answer.voice, answer.verdict, term, seen_open=answer.seen_open
    )
    decision = Decision(
        project_id=project.id,
        concept=concept,
        user=user,
        verdict=answer.verdict,
        term=term,
        submission=answer.submission or None,
        source_text=clean_term(answer.source_text or concept.label),
        target_text=term.text if term else None,
        model_id=answer.model_id,
        rank=answer.rank,
        passed_over=_on_offer(session, project, concept, answer) if answer.verdict is Verdict.NONE else None,
        **footing._asdict(),
    )
    session.add(decision)
    if decision.verdict is not Verdict.SKIP:
        project.revision += 1
        session.flush()
        # The same as `applying.settle`, without reading the history again.
        outcome.take(decision)
        applying.store(session, concept, outcome)
    return decision


def _require_same_source(concept: Concept, history: History, answer: Answer) -> None:
    """A corrected spelling is the same term, while a release may have given the concept another meaning."""
    seen = clean_term(answer.source_text or concept.label)
    if seen == concept.label or answer.verdict is Verdict.SKIP:
        return
    if history.relabelling and history.relabelling.before == seen:
        raise Conflict(f"A new release has changed “{seen}” to “{concept.label}”. Look at the term again.")


def _require_not_overruled(session: Session, decision: Decision) -> None:
    """An undo must not change the pairs that a reviewer has settled on since."""
    history = history_of(session, decision.concept)
    imported, standing = history.imported, history.decisions
    rulings = [d for d in standing if d.ruling and d.id > decision.id and d.user_id != decision.user_id]
    if decision.ruling or not rulings:
        return
    now, then = (replay(imported, [d for d in standing if d is not gone]).result for gone in (None, decision))
    if (now.approved.keys(), now.relations) != (then.approved.keys(), then.relations):
        raise Conflict(
            f"A reviewer has since settled “{decision.concept.label}”, and this undo would change that. "
            "Answer the term again to propose a change."
        )


def _replaced(standing: list[Decision], user: User, answer: Answer) -> list[Decision]:
    if not answer.replaces_own or answer.verdict not in CLOSING:
        return []
    own = [d for d in standing if d.user_id == user.id and d.verdict in CLOSING and not d.bulk_id]
    if answer.voice is Voice.RULING:
        # What they said as an annotator stays, or the figures of agreement would change.
        # So does a ruling that someone has answered: the reviewer is judging that answer, not going back.
        answered = max((d.id for d in standing if d.proposed or d.blind), default=0)
        return [decision for decision in own if decision.ruling and decision.id > answered]
    last_ruling = max((d.id for d in standing if d.ruling), default=0)
    return [decision for decision in own if decision.id >= last_ruling]


def _on_offer(session: Session, project: Project, concept: Concept, answer: Answer) -> list[int]:
    shortlist = session.get(Shortlist, (answer.model_id or project.live_model_id or 0, concept.id))
    return (
        [line[0] for line in shortlist.candidates[: project.settings.candidates_shown]] if shortlist else []
    )


def _reverse(session: Session, project: Project, user: User, decision: Decision) -> Decision:
    reversal = Decision(
        project_id=project.id,
        concept=decision.concept,
        user=user,
        verdict=Verdict.UNDO,
        undoes_id=decision.id,
        blind=decision.blind,
        source_text=decision.source_text,
        target_text=decision.target_text,
    )
    session.add(reversal)
    project.revision += 1
    applying.settle(session, decision.concept)
    return reversal


def _target(session: Session, project: Project, concept: Concept, answer: Answer) -> Term | None:
    target = clean_term(answer.target) if isinstance(answer.target, str) else answer.target
    if bool(target) != answer.verdict.has_target:
        needs = "needs a" if answer.verdict.has_target else "takes no"
        raise InvalidInput(f"The verdict “{answer.verdict}” {needs} target term.")
    if not target:
        return None
    text = target if isinstance(target, str) else target.text
    # Several target concepts may share the spelling. The one already paired with this source is meant.
    paired = session.scalars(_PAIRED_TARGETS, {"concept": concept.id, "text": text})
    term = next((term for term in paired if not term.out_of_use), None)
    if term is None:
        term = _find_or_add(session, project, target, answer.verdict) if isinstance(target, str) else target
    if term.side is not Side.TARGET:
        raise InvalidInput(f"“{term.text}” is not a target term.")
    if term.out_of_use:
        raise Conflict(f"“{term.text}” has been retired. Restore it in the dictionary to use it.")
    return term


def _find_or_add(session: Session, project: Project, text: str, verdict: Verdict) -> Term:
    if known := lookup.spelt(session, project, Side.TARGET, text):
        return known[0]
    if verdict is Verdict.REJECT:
        raise NotFound(f"“{text}” is not in the target lexicon, so there is nothing to reject.")
    concept = Concept(project_id=project.id, side=Side.TARGET)
    term = lookup.new_term(concept, text, preferred=True, origin=Origin.TYPED)
    session.add(term)
    session.flush()
    return term


def _already_said(
    standing: list[Decision], user: User, concept: Concept, answer: Answer, term: Term | None
) -> Decision | None:
    """This person's same verdict, if nothing has overruled it since."""
    verdict, term_id = answer.verdict, term.id if term else None
    if verdict is Verdict.SKIP or (term is None and concept.state is State.TRANSLATED):
        return None
    if verdict is Verdict.NONE and concept.state is State.OPEN and concept.first_opinion_by != user.id:
        return None
    if answer.voice is Voice.RULING and (concept.review or concept.first_opinion_by):
        return None
    for earlier in reversed(standing):
        if (earlier.user_id, earlier.verdict, earlier.term_id) == (user.id, verdict, term_id):
            says_more = earlier.bulk_id or (earlier.blind and answer.voice is Voice.RULING)
            return None if says_more else earlier
        if term is None or verdict is Verdict.PREFER or earlier.ruling or earlier.term_id in (None, term_id):
            break
    return None

"""Find decisions by who made them, when and with which model, and take away what rests on them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session, aliased, joinedload

from termloom import projects
from termloom.decisions import applying, history, log, undoing
from termloom.decisions.history import History
from termloom.decisions.replay import Outcome
from termloom.details import bans
from termloom.errors import InvalidInput, NotFound
from termloom.store import Concept, Decision, Project, State, Status, Term, TrainedModel, User, Verdict, now
from termloom.store.batches import in_batches

OFFERED_FOR_UNDO = 3
# The submission key of a reopening's first entry tells it from other rulings and undos.
_KEY_PREFIX = "reopening:"
_CLOSED_BY = {State.NO_MATCH: Verdict.NONE, State.UNTRANSLATED: Verdict.KEEP}


@dataclass(frozen=True)
class Criteria:
    """The days are in UTC, and both are included."""

    user_id: int | None = None
    since: date | None = None
    until: date | None = None
    model_id: int | None = None

    def __bool__(self) -> bool:
        return any((self.user_id, self.since, self.until, self.model_id))


class Reopened(NamedTuple):
    terms: int
    # Names the action, for its undo.
    revision: int
    at: datetime


class _Case(NamedTuple):
    """What to do to one term."""

    concept_id: int
    label: str
    reopen: bool
    # Rejections in force, and answers that still wait for somebody.
    withdraw: Sequence[Decision]


def matching(project: Project, criteria: Criteria) -> Select[Decision]:
    """Standing decisions other than skips, newest first."""
    found = select(Decision).where(*_conditions(project, criteria))
    return found.options(joinedload(Decision.user)).order_by(Decision.id.desc())


def deciders(session: Session, project: Project) -> Sequence[User]:
    decided = select(Decision.id).where(Decision.project_id == project.id, Decision.user_id == User.id)
    return session.scalars(select(User).where(decided.exists()).order_by(User.name)).all()


def models_seen(session: Session, project: Project) -> Sequence[TrainedModel]:
    seen = TrainedModel.id.in_(select(Decision.model_id).filter_by(project_id=project.id))
    models = select(TrainedModel).where(TrainedModel.project_id == project.id, seen)
    return session.scalars(
        models.options(joinedload(TrainedModel.job)).order_by(TrainedModel.id.desc())
    ).all()


def reopenable(session: Session, project: Project, criteria: Criteria) -> int:
    return sum(1 for _ in _cases(session, project, criteria, project.revision))


def reopen(session: Session, project: Project, user: User, criteria: Criteria, version: int) -> Reopened:
    """Terms that have changed since `version`, the revision that the reviewer saw, are spared."""
    if not criteria:
        raise InvalidInput("Choose an annotator, a date or a model first.")
    version = min(version, project.revision)
    # Worked out before the lock, so that nobody waits for it. A term that changes meanwhile is spared too.
    planned = list(_cases(session, project, criteria, version))
    undos = {case.concept_id: [undoing.reversal(each, user.id) for each in case.withdraw] for case in planned}
    projects.lock_for_change(session, project)
    changed = select(Status.concept_id).where(Status.project_id == project.id, Status.version > version)
    spared = set(session.scalars(changed))
    cases, entries = [case for case in planned if case.concept_id not in spared], []
    for concept_id, label, is_reopened, _ in cases:
        entries += undos[concept_id]
        if is_reopened:
            ruling = Decision(concept_id=concept_id, user_id=user.id, verdict=Verdict.REOPEN, ruling=True)
            ruling.source_text = label
            entries.append(ruling)
    if entries:
        entries[0].submission = f"{_KEY_PREFIX}{uuid4().hex}"
    revision = log.append(session, project, entries)
    applying.apply(session, project, [case.concept_id for case in cases])
    session.commit()
    return Reopened(len(cases), revision, now())


def undoable(session: Session, project: Project, user: User) -> list[Reopened]:
    """Of the person's latest reopenings, those with terms that an undo would restore. The newest first."""
    later = aliased(Decision)
    is_answered = exists().where(
        later.concept_id == Decision.concept_id,
        later.project_id + 0 == Decision.project_id,
        later.revision > Decision.revision,
        (later.undoes_id == Decision.id) | ((later.verdict != Verdict.SKIP) & log.stands(later)),
    )
    untouched = select(func.count(Decision.concept_id.distinct())).filter_by(project_id=project.id)
    latest = _own(project, user).order_by(Decision.id.desc()).limit(OFFERED_FOR_UNDO)
    return [
        Reopened(terms, first.revision, first.created_at)
        for first in session.scalars(latest).all()
        if (terms := session.scalar(untouched.where(Decision.revision == first.revision, ~is_answered)))
    ]


def undo(session: Session, project: Project, user: User, revision: int) -> int:
    """Take back one's own reopening, on the terms that nobody has touched since. Returns their number."""
    projects.lock_for_change(session, project)
    if not session.scalar(_own(project, user).filter_by(revision=revision)):
        raise NotFound("You have made no such reopening.")
    reopened = select(Decision.concept_id).filter_by(project_id=project.id, revision=revision)
    entries, restored = [], []
    for batch in in_batches(sorted({id for id in session.scalars(reopened) if id})):
        banned = bans.of_many(session, project, batch)
        for concept_id, told in history.of_many(session, project.id, batch).items():
            steps = {each.id for each in told.changes if each.revision == revision}
            if any(each.undoes_id in steps for each in told.changes) or told.since(revision):
                continue
            undos = undoing.reversals_of_action(told, revision, user)
            if not (concept_id in banned and undoing.banned_return(session, told, undos, banned[concept_id])):
                entries += undos
                restored.append(concept_id)
    log.append(session, project, entries)
    applying.apply(session, project, restored)
    session.commit()
    return len(restored)


def _own(project: Project, user: User) -> Select[Decision]:
    """The first entry of each of the person's reopenings."""
    theirs = select(Decision).filter_by(project_id=project.id, user_id=user.id)
    return theirs.where(Decision.submission.startswith(_KEY_PREFIX))


def _conditions(project: Project, criteria: Criteria) -> list[ColumnElement[bool]]:
    conditions = [Decision.project_id == project.id, Decision.verdict != Verdict.SKIP, log.stands()]
    if criteria.user_id:
        conditions.append(Decision.user_id == criteria.user_id)
    if criteria.model_id:
        conditions.append(Decision.model_id == criteria.model_id)
    if criteria.since:
        conditions.append(Decision.created_at >= datetime.combine(criteria.since, time.min, UTC))
    if criteria.until:
        conditions.append(Decision.created_at <= datetime.combine(criteria.until, time.max, UTC))
    return conditions


def _cases(session: Session, project: Project, criteria: Criteria, version: int) -> Iterator[_Case]:
    found = (
        select(Concept.id, Term.text, Decision.id)
        .join(Concept, Concept.id == Decision.concept_id)
        .join(Term, (Term.concept_id == Concept.id) & Term.preferred)
        .join(Status, (Status.concept_id == Concept.id) & (Status.project_id == Decision.project_id))
        .where(*_conditions(project, criteria), ~Concept.retired, Status.version <= version)
    )
    matches = defaultdict(set)
    for concept_id, label, decision_id in session.execute(found):
        matches[concept_id, label].add(decision_id)
    for batch in in_batches(sorted(matches)):
        histories = history.of_many(session, project.id, [concept_id for concept_id, _ in batch])
        for concept_id, label in batch:
            told, ids = histories[concept_id], matches[concept_id, label]
            outcome = told.outcome()
            is_reopened, withdraw = _rests_on(told, outcome, ids), _to_withdraw(told, outcome, ids)
            if is_reopened or withdraw:
                yield _Case(concept_id, label, is_reopened, withdraw)


def _rests_on(told: History, outcome: Outcome, ids: Collection[int]) -> bool:
    """A pair rests on its decision, and on the blind answers and proposals that led to that one."""
    result = outcome.result
    counted = [decision for decision in told.decisions if decision not in outcome.waiting]
    resets = (each.revision for each in counted if each.verdict is Verdict.REOPEN and not each.proposed)
    start = max(resets, default=0)
    for decision in counted:
        if decision.id not in ids or decision.revision < start or decision.verdict is Verdict.REJECT:
            continue
        source = result.in_force.get(decision.term_id or 0)
        led_to_it = (decision.blind or decision.proposed) and isinstance(source, Decision)
        if source is decision or led_to_it or decision.verdict is _CLOSED_BY.get(result.state):
            return True
    return False


def _to_withdraw(told: History, outcome: Outcome, ids: Collection[int]) -> list[Decision]:
    """A rejection stays if a reviewer has settled the term since, or if it took back a matching answer."""
    matches = [decision for decision in told.decisions if decision.id in ids]
    settled = max((each.revision for each in told.decisions if each.ruling and each.id not in ids), default=0)
    answered = {each.term_id for each in matches if each.verdict is not Verdict.REJECT}
    liftable = outcome.result.rejected.keys() - answered
    return [
        each
        for each in matches
        if each in outcome.waiting or (each.term_id in liftable and each.revision > settled)
    ]

"""Find decisions by who made them, when and with which model, and reopen the terms that rest on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session, aliased, joinedload

from termloom import projects
from termloom.bulk import set_writes
from termloom.decisions import recording
from termloom.errors import InvalidInput
from termloom.store import Concept, Decision, Pair, Project, State, TrainedModel, User, Verdict

# Others can write between two batches.
BATCH = 500


@dataclass(frozen=True)
class Criteria:
    """The days are in UTC, and both are included."""

    user_id: int | None = None
    since: date | None = None
    until: date | None = None
    model_id: int | None = None

    def __bool__(self) -> bool:
        return any((self.user_id, self.since, self.until, self.model_id))


def matching(project: Project, criteria: Criteria) -> Select[Decision]:
    """Standing decisions other than skips, newest first."""
    found = select(Decision).where(*_conditions(project, criteria))
    return found.options(joinedload(Decision.user)).order_by(Decision.id.desc())


def deciders(session: Session, project: Project) -> Sequence[User]:
    has_decided = exists().where(Decision.project_id == project.id, Decision.user_id == User.id)
    return session.scalars(select(User).where(has_decided).order_by(User.name)).all()


def models_seen(session: Session, project: Project) -> Sequence[TrainedModel]:
    seen = TrainedModel.id.in_(select(Decision.model_id).filter_by(project_id=project.id))
    models = (
        select(TrainedModel)
        .where(TrainedModel.project_id == project.id, seen)
        .options(joinedload(TrainedModel.job))
    )
    return session.scalars(models.order_by(TrainedModel.id.desc())).all()


def reopenable(session: Session, project: Project, criteria: Criteria) -> int:
    return session.scalars(select(func.count()).select_from(_resting(project, criteria).subquery())).one()


def reopen(session: Session, project: Project, user: User, criteria: Criteria, up_to: int) -> int:
    """Returns the number of terms. `up_to` is the newest decision that the reviewer could have seen."""
    if not criteria:
        raise InvalidInput("Choose an annotator, a date or a model first.")
    projects.require_active(project)
    resting = _resting(project, criteria).where(Decision.id <= up_to)
    wanted, reopened = sorted(session.scalars(resting)), 0
    for start in range(0, len(wanted), BATCH):
        projects.lock_for_change(session, project)
        still = session.scalars(resting.where(Decision.concept_id.in_(wanted[start : start + BATCH]))).all()
        set_writes.reopen(session, project, user, still)
        session.commit()
        reopened += len(still)
    session.expire_all()
    return reopened


def _conditions(project: Project, criteria: Criteria) -> list[ColumnElement[bool]]:
    conditions = [Decision.project_id == project.id, Decision.verdict != Verdict.SKIP, recording.stands()]
    if criteria.user_id:
        conditions.append(Decision.user_id == criteria.user_id)
    if criteria.model_id:
        conditions.append(Decision.model_id == criteria.model_id)
    if criteria.since:
        conditions.append(Decision.created_at >= datetime.combine(criteria.since, time.min, UTC))
    if criteria.until:
        conditions.append(Decision.created_at <= datetime.combine(criteria.until, time.max, UTC))
    return conditions


def _resting(project: Project, criteria: Criteria) -> Select[int]:
    """The ids of the concepts whose present result rests on a matching decision."""
    return (
        select(Decision.concept_id)
        .join(Decision.concept)
        .where(*_conditions(project, criteria), ~Concept.retired, _made_a_pair() | _closed_without_pair())
        .distinct()
    )


def _made_a_pair() -> ColumnElement[bool]:
    """A pair names the first of two blind answers that agreed, and rests on both."""
    first = aliased(Decision)
    agreed = exists().where(
        first.id == Pair.decision_id, first.blind, first.id < Decision.id, first.verdict == Decision.verdict
    )
    return exists().where(
        Pair.concept_id == Decision.concept_id,
        Pair.term_id == Decision.term_id,
        Pair.in_force(),
        (Pair.decision_id == Decision.id) | (Decision.blind & agreed.correlate_except(first)),
    )


def _closed_without_pair() -> ColumnElement[bool]:
    later = aliased(Decision)
    replaced = exists().where(
        later.concept_id == Decision.concept_id,
        later.id > Decision.id,
        later.verdict.in_([Verdict.NONE, Verdict.KEEP, Verdict.REOPEN]),
        ~later.blind & ~later.proposed,
        recording.stands(later),
    )
    no_match = (Decision.verdict == Verdict.NONE) & (Concept.state == State.NO_MATCH)
    kept = (Decision.verdict == Verdict.KEEP) & (Concept.state == State.UNTRANSLATED)
    counts = Decision.blind | ~Decision.proposed
    return ((no_match & (Decision.id > Concept.returned_after)) | kept) & counts & ~replaced

"""How far a project has got, and who did the work. The database does the counting."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from sqlalchemy import (
    ColumnElement,
    Select,
    Subquery,
    Text,
    case,
    cast,
    exists,
    func,
    literal,
    select,
    union_all,
)
from sqlalchemy.orm import Session, aliased

from termloom.decisions import log
from termloom.store import (
    Change,
    Concept,
    Decision,
    DetailKind,
    Edit,
    Import,
    Operation,
    Pair,
    Project,
    State,
    Status,
    StoredDetail,
    User,
    Verdict,
)

ANSWERS = *(verdict for verdict in Verdict if verdict.closes), Verdict.SYNONYM, Verdict.KEEP
HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)
MAX_PERIODS = 90

_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)


class _Way(IntEnum):
    """How a term got done. If in several ways, the lowest counts."""

    IMPORTED = 0
    ONE_BY_ONE = 1
    IN_BULK = 2


@dataclass(frozen=True)
class Done:
    """Of the terms that are done now, those that were done by the end of the period from `start` (UTC)."""

    start: datetime
    imported: int
    one_by_one: int
    in_bulk: int

    @property
    def total(self) -> int:
        return self.imported + self.one_by_one + self.in_bulk


@dataclass(frozen=True)
class Timeline:
    period_hours: int
    periods: Sequence[Done]


@dataclass(frozen=True)
class Work:
    """Numbers of terms. They say nothing of what the answers were, so a blind one gives nothing away."""

    name: str
    annotated: int
    reviewed: int
    in_bulk: int

    @property
    def one_by_one(self) -> int:
        return self.annotated + self.reviewed


@dataclass(frozen=True)
class Places:
    """Where annotators found the translations that they accepted and that are in the dictionary now."""

    first: int
    second: int
    third: int
    lower: int
    unlisted: int

    @property
    def total(self) -> int:
        return self.first + self.second + self.third + self.lower + self.unlisted

    @property
    def share_first(self) -> float | None:
        return self.first / self.total if self.total else None


def timeline(session: Session, project: Project) -> Timeline:
    """From the first term done to the last, by the hour, the day or the week."""
    done = _done_terms(project)
    # A time written out starts alike on every database: "2026-01-31 09".
    hour, way = func.substr(cast(done.c.at, Text), 1, 13).label("hour"), done.c.way
    rows = session.execute(select(hour, way, func.count()).group_by(hour, way)).all()
    counts = {(datetime.fromisoformat(text).replace(tzinfo=UTC), how): n for text, how, n in rows}
    if not counts:
        return Timeline(1, [])
    (first, _), (last, _) = min(counts), max(counts)
    step = next((step for step in (HOUR, DAY) if last - first < MAX_PERIODS * step), WEEK)
    added: Counter[tuple[int, int]] = Counter()
    for (moment, how), count in counts.items():
        added[(moment - _A_MONDAY) // step, how] += count
    periods, totals = [], [0] * len(_Way)
    for period in range(min(added)[0], max(added)[0] + 1):
        totals = [totals[how] + added[period, how] for how in _Way]
        periods.append(Done(_A_MONDAY + period * step, *totals))
    return Timeline(step // HOUR, periods)


def work(session: Session, project: Project) -> list[Work]:
    """The busiest person first."""

    def terms(condition: ColumnElement[bool]) -> ColumnElement[int]:
        return func.count(case((condition, Decision.concept_id)).distinct())

    singly = Decision.bulk_id.is_(None)
    counts = (
        select(
            Decision.user_id,
            terms(singly & ~Decision.ruling),
            terms(singly & Decision.ruling),
            terms(~singly),
        )
        .where(Decision.project_id == project.id, Decision.verdict.in_(ANSWERS), log.stands())
        .group_by(Decision.user_id)
    )
    people = [Work(session.get_one(User, id).name, *rest) for id, *rest in session.execute(counts).all()]
    return sorted(people, key=lambda person: (-person.one_by_one, person.name))


def places(session: Session, project: Project) -> Places:
    """Each term counts once. Rulings do not, since a reviewer's list is led by the annotators' choices."""
    saw_a_list = Decision.model_id.is_not(None) | Decision.rank.is_not(None)
    earliest = (
        select(func.min(Decision.id))
        .where(Decision.project_id == project.id, Decision.verdict == Verdict.ACCEPT, saw_a_list)
        .where(Decision.bulk_id.is_(None), ~Decision.ruling, log.stands(), log.PAIR_IS_APPROVED)
        .group_by(Decision.concept_id)
    )
    accepts = select(Decision.rank, _rejected_above()).where(Decision.id.in_(earliest))
    counts = Counter(rank and max(rank, above + 1) for rank, above in session.execute(accepts))
    first, second, third, unlisted = (counts.pop(rank, 0) for rank in (1, 2, 3, None))
    return Places(first, second, third, sum(counts.values()), unlisted)


def _rejected_above() -> ColumnElement[int]:
    """How many candidates were struck out above an accepted one. A later list has closed up without them."""
    rejection = aliased(Decision)
    return (
        select(func.count(rejection.term_id.distinct()))
        .where(
            rejection.concept_id == Decision.concept_id,
            rejection.project_id + 0 == Decision.project_id,
            rejection.verdict == Verdict.REJECT,
        )
        .where(rejection.id < Decision.id, rejection.rank <= Decision.rank)
        .where(rejection.term_id != Decision.term_id, log.stands(rejection))
        .scalar_subquery()
    )


def _done_terms(project: Project) -> Subquery:
    """A row for each, with its `way` and when it got done (`at`)."""
    way = case(
        (Pair.decision_id.is_(None), _Way.IMPORTED.value),
        (Pair.bulk, _Way.IN_BULK.value),
        else_=_Way.ONE_BY_ONE.value,
    )
    paired = (
        select(
            func.min(func.coalesce(Decision.created_at, Import.created_at)).label("at"),
            func.min(way).label("way"),
        )
        .select_from(Pair)
        .join(Pair.concept)
        .outerjoin(Decision, Decision.id == Pair.decision_id)
        .outerjoin(Import, Import.id == Pair.import_id)
        .where(Pair.project_id == project.id, ~Concept.retired, Pair.in_force())
        .group_by(Pair.concept_id)
    )
    closed = (
        select(func.max(Decision.created_at), literal(_Way.ONE_BY_ONE.value))
        .join(Status, (Status.concept_id == Decision.concept_id) & (Status.project_id == Decision.project_id))
        .where(
            Status.project_id == project.id,
            ~Status.retired,
            Status.state.in_([State.NO_MATCH, State.UNTRANSLATED]),
        )
        .where(_closes_without_a_pair())
        .group_by(Decision.concept_id)
    )
    return union_all(paired, closed, _marked_terms(project)).subquery()


def _marked_terms(project: Project) -> Select[datetime, int]:
    """Those that nothing but the mark "do not translate" has made done."""
    its = Change.project_id + 0 == project.id, Change.concept_id == Status.concept_id
    by_hand = select(func.max(Edit.created_at)).where(*its, Edit.operation == Operation.DETAIL_ADDED)
    return (
        select(
            func.min(func.coalesce(Import.created_at, by_hand.scalar_subquery(), project.created_at)),
            func.min(case((Import.id.is_(None), _Way.ONE_BY_ONE.value), else_=_Way.IMPORTED.value)),
        )
        .select_from(Status)
        .join(StoredDetail, StoredDetail.concept_id == Status.concept_id)
        .outerjoin(Import, Import.id == StoredDetail.import_id)
        .where(Status.project_id == project.id, Status.in_state(State.UNTRANSLATED))
        .where(StoredDetail.kind == DetailKind.DO_NOT_TRANSLATE, ~StoredDetail.removed)
        .where(~exists().where(*its, _closes_without_a_pair()))
        .group_by(Status.concept_id)
    )


def _closes_without_a_pair() -> ColumnElement[bool]:
    return Decision.verdict.in_([Verdict.NONE, Verdict.KEEP]) & log.stands()

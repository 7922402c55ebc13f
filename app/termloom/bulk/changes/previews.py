"""Store what a mass change would do, and read it back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Select, delete, func, insert, select, update
from sqlalchemy.orm import Session, joinedload

from termloom import projects
from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.bulk.changes import rules
from termloom.bulk.changes.wishes import Alteration, Wish
from termloom.errors import Conflict, NotFound, TooLarge
from termloom.lexicon import shared_source
from termloom.projects import termbase
from termloom.store import Project, Side, User, now
from termloom.store.batches import Pace, in_batches
from termloom.store.tables.base import UNSYNCED
from termloom.store.tables.mass_changes import Force, MassChange, MassRow, Means, Stage

MAX_ROWS = 200_000
KEPT_UNAPPLIED = timedelta(days=7)
# A spreadsheet may hold blind answers, so only its author sees it.
_OPEN_TO_REVIEWERS = Means.SELECTION, Means.REPLACEMENT


@dataclass(frozen=True)
class Totals:
    by_stage: Counter[Stage]
    # Of the rows that are ready or applied.
    by_force: Counter[Force]


def require_few_enough(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLarge(f"That is {count:,} terms, and at most {MAX_ROWS:,} go at once. Narrow the filter.")


def create(
    session: Session,
    project: Project,
    user: User,
    wishes: Iterable[Wish],
    *,
    means: Means,
    side: Side,
    title: str,
    notes: Sequence[str] = (),
) -> MassChange:
    projects.require_active(project)
    rows: list[dict[str, object]] = []
    has_siblings, is_shared = bool(termbase.siblings(session, project)), False
    for batch in in_batches(wishes):
        effects = rules.effects(session, project, user, side, batch)
        for wish, effect in zip(batch, effects, strict=True):
            rows.append({"place": len(rows), **_columns(wish, effect)})
        if has_siblings and not is_shared:
            is_shared = bool(
                shared_source.among(session, project, [e for each in effects for e in each.edits])
            )
    if is_shared:
        notes = [*notes, "Changes to the source concepts hold in every language that shares them."]
    forgotten = MassChange.applied_at.is_(None), MassChange.created_at < now() - KEPT_UNAPPLIED
    session.execute(delete(MassChange).filter_by(project_id=project.id).where(*forgotten))
    change = MassChange(project_id=project.id, user=user, means=means, side=side, title=title, notes=notes)
    session.add(change)
    session.flush()
    pace, its = Pace(session), {"change_id": change.id}
    for some in in_batches(rows):
        session.connection().execute(insert(MassRow), [row | its for row in some])
        pace.commit()
    session.commit()
    return change


def _columns(wish: Wish, effect: rules.Effect) -> dict[str, object]:
    return {
        "concept_id": wish.concept_id,
        "label": wish.label,
        "line": wish.line,
        "alterations": wish.alterations,
        "seen": wish.seen,
        "digest": wish.digest,
        "stage": Stage.FLAGGED if effect.problem else Stage.READY,
        "force": effect.force,
        "remark": effect.problem or wish.remark,
        "edits": [],
    }


def wish_of(row: MassRow) -> Wish:
    return Wish(
        row.concept_id, row.label, list(map(Alteration.stored, row.alterations)), row.seen, row.digest
    )


def with_id(session: Session, project: Project, user: User, change_id: int) -> MassChange:
    if change := session.scalar(_open_to(project, user).where(MassChange.id == change_id)):
        return change
    raise NotFound("You have no such change. Its preview may have been discarded.")


def listing(project: Project, user: User) -> Select[MassChange]:
    """Newest first."""
    return _open_to(project, user).where(MassChange.means != Means.IN_PLACE).order_by(MassChange.id.desc())


def _open_to(project: Project, user: User) -> Select[MassChange]:
    visible = MassChange.user_id == user.id
    if permissions.may(user, Action.REVIEW, project):
        visible |= MassChange.means.in_(_OPEN_TO_REVIEWERS) & MassChange.applied_at.is_not(None)
    return (
        select(MassChange)
        .filter_by(project_id=project.id)
        .where(visible)
        .options(joinedload(MassChange.user))
    )


def rows_of(change: MassChange) -> Select[MassRow]:
    """Those that need a second look come first."""
    needs_a_look = MassRow.stage.in_([Stage.FLAGGED, Stage.KEPT])
    order = needs_a_look.desc(), MassRow.remark == "", MassRow.place
    return select(MassRow).filter_by(change_id=change.id).order_by(*order)


def totals(session: Session, change: MassChange) -> Totals:
    found = Totals(Counter(), Counter())
    groups = select(MassRow.stage, MassRow.force, func.count()).filter_by(change_id=change.id)
    for stage, force, count in session.execute(groups.group_by(MassRow.stage, MassRow.force)):
        found.by_stage[stage] += count
        found.by_force[force] += count if stage in (Stage.READY, Stage.APPLIED) else 0
    return found


def leave_out(session: Session, project: Project, change: MassChange, place: int, left_out: bool) -> None:
    _lock_unapplied(session, project, change)
    row = update(MassRow).filter_by(change_id=change.id, place=place)
    row = row.where(MassRow.stage.in_([Stage.READY, Stage.LEFT_OUT]))
    session.execute(row.values(stage=Stage.LEFT_OUT if left_out else Stage.READY), execution_options=UNSYNCED)
    session.commit()


def discard(session: Session, project: Project, change: MassChange) -> None:
    _lock_unapplied(session, project, change)
    session.delete(change)
    session.commit()


def lock(session: Session, project: Project, change: MassChange) -> None:
    change_id = change.id
    projects.lock_for_change(session, project)
    if session.scalar(select(MassChange).filter_by(id=change_id)) is None:
        raise NotFound("This preview has been discarded.")


def _lock_unapplied(session: Session, project: Project, change: MassChange) -> None:
    lock(session, project, change)
    if change.applied_at:
        raise Conflict("This has been applied already. Reload the page to undo it.")

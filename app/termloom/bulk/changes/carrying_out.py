"""Apply a previewed mass change, and undo it.

Both go in short commits, so that annotators get their turn. Each row records its stage in the same commit,
so asking again finishes what a crash has cut off, and does nothing twice.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from termloom.bulk.changes import previews, rules, snapshots, targets
from termloom.bulk.changes.snapshots import ConceptNow
from termloom.bulk.changes.wishes import Alteration, Aspect
from termloom.decisions import applying, history, log, undoing
from termloom.decisions.history import History
from termloom.details import bans, changing
from termloom.errors import Conflict, Forbidden, UserError
from termloom.lexicon import edits, shared_source
from termloom.store import Decision, Edit, Operation, Project, User, now
from termloom.store.batches import Pace
from termloom.store.tables.mass_changes import MassChange, MassRow, Stage

ROWS_PER_COMMIT = 200

_EDIT_COLUMNS = "operation", "concept_id", "term_id", "before", "after", "detail"
_OPPOSITES = {Operation.RETIRED: Operation.RESTORED, Operation.RESTORED: Operation.RETIRED}
_SET_ROW = update(MassRow).filter_by(change_id=bindparam("change"), place=bindparam("row"))


def apply(session: Session, project: Project, user: User, change: MassChange) -> None:
    """A row whose concept is no longer as previewed is flagged instead."""
    if change.user_id != user.id:
        raise Forbidden("Only the person who previewed a change can apply it.")
    for rows in _in_commits(session, project, change, Stage.READY):
        if change.undone_at:
            raise Conflict("This change has been undone. Preview it afresh to make it again.")
        change.applied_at = change.applied_at or now()
        effects = rules.effects(session, project, user, change.side, list(map(previews.wish_of, rows)))
        # The rows of a batch may build on each other, so the rest is worked out again without these.
        if flagged := list(_flagged(rows, effects)):
            _set_rows(session, change, flagged)
            continue
        decisions = [each for effect in effects for each in effect.decisions]
        made = [each for effect in effects for each in effect.edits]
        outcomes = [
            {"row": row.place, "stage": Stage.APPLIED, "edits": list(map(_stored, effect.edits))}
            for row, effect in zip(rows, effects, strict=True)
        ]
        targets.make_missing(session, project, decisions)
        # A term's fields follow its spelling, so they are changed while it has the old one.
        edits.carry_out(session, [each for each in made if each.detail])
        edits.carry_out(session, [each for each in made if not each.detail])
        revision = _log(session, project, made, decisions)
        _set_rows(session, change, [each | {"revision": revision} for each in outcomes])


def _flagged(rows: Sequence[MassRow], effects: Sequence[rules.Effect]) -> Iterator[dict[str, Any]]:
    for row, effect in zip(rows, effects, strict=True):
        if effect.problem or effect.force is not row.force:
            remark = effect.problem or "The review rules for it have changed meanwhile."
            yield {"row": row.place, "stage": Stage.FLAGGED, "remark": remark}


def undo(session: Session, project: Project, user: User, change: MassChange) -> None:
    """A row that someone has built on since is kept."""
    if not change.applied_at:
        raise Conflict("Nothing has been applied yet, so there is nothing to undo.")
    for rows in _in_commits(session, project, change, Stage.APPLIED):
        change.undone_at = change.undone_at or now()
        batch = _Undoing(session, project, user, change, rows)
        outcomes = [batch.take(row) for row in rows]
        edits.carry_out(session, [each for each in batch.edits if not each.detail])
        edits.carry_out(session, [each for each in batch.edits if each.detail])
        _log(session, project, batch.edits, batch.decisions)
        _set_rows(session, change, outcomes)


class _Undoing:
    """Gathers the entries that undo one batch of rows."""

    def __init__(
        self, session: Session, project: Project, user: User, change: MassChange, rows: Sequence[MassRow]
    ):
        self.session, self.project, self.user = session, project, user
        self.rights = rules.Rights(session, project, user, change.side)
        self.snapshots = snapshots.of(session, project, change.side, [row.concept_id or 0 for row in rows])
        self.histories = history.of_many(session, project.id, self.snapshots)
        self.bans = bans.of_many(session, project, self.snapshots)
        respelt = [each["term_id"] for row in rows for each in row.edits if each["term_id"]]
        self.users = targets.users_of(session, respelt)
        self.undone: set[int] = set()
        self.decisions: list[Decision] = []
        self.edits: list[Edit] = []

    def take(self, row: MassRow) -> dict[str, Any]:
        try:
            self._undo(row)
        except UserError as error:
            return {"row": row.place, "stage": Stage.KEPT, "remark": str(error)}
        return {"row": row.place, "stage": Stage.UNDONE, "remark": ""}

    def _undo(self, row: MassRow) -> None:
        if (present := self.snapshots.get(row.concept_id or 0)) is None:
            raise Conflict(rules.GONE)
        told, alterations = self.histories[present.id], previews.wish_of(row).alterations
        for alteration in alterations:
            self.rights.require(alteration)
            if not _still_holds(alteration, present):
                raise Conflict("It has been changed again since.")
            if alteration.aspect.is_an_answer:
                rules.require_no_ban(self.session, self.bans[present.id], present, alteration.before)
        if any(each.aspect is Aspect.SPELLINGS for each in alterations):
            users = {id for each in row.edits if each["term_id"] for id in self.users[each["term_id"]]}
            if users - self.undone - {present.id}:
                raise Conflict("The new spelling has since been given to another term too.")
        self.decisions += self._reversals(told, row.revision or 0)
        for stored in row.edits:
            self.edits.append(edit := _opposite(stored))
            edit.user_id = self.user.id
        self.undone.add(present.id)

    def _reversals(self, told: History, revision: int) -> list[Decision]:
        steps = [each for each in told.decisions if each.revision == revision]
        if not steps:
            return []
        waiting = told.outcome().waiting
        # To be told of another person's blind answer would give it away, and it rests on nothing here.
        if any(
            not (each in waiting and isinstance(each, Decision) and each.blind)
            for each in told.since(revision)
        ):
            raise Conflict("Someone has answered it since.")
        undos = undoing.reversals_of_action(told, revision, self.user)
        undoing.require_harmless(self.project, told, steps[-1], undos, self.rights.voice)
        return undos


def _still_holds(alteration: Alteration, present: ConceptNow) -> bool:
    """For what is an edit. Whether an answer still holds is for the concept's history to say."""
    aspect, _, after, name, about, term = alteration
    match aspect:
        case Aspect.SPELLINGS:
            return set(present.translations) == set(after)
        case Aspect.TERM:
            return (present.label,) == after
        case Aspect.DEFINITION:
            return present.definition == "".join(after)
        case Aspect.FIELD:
            is_of_label = about.value == present.side.value
            return set(present.field(name, about, present.label if is_of_label else term)) == set(after)
        case Aspect.RETIRE | Aspect.RESTORE:
            return present.retired == (aspect is Aspect.RETIRE)
    return True


def _stored(edit: Edit) -> dict[str, Any]:
    return {name: getattr(edit, name) for name in _EDIT_COLUMNS}


def _opposite(stored: dict[str, Any]) -> Edit:
    edit = Edit(**stored | {"operation": Operation(stored["operation"])})
    if edit.detail:
        return changing.reversal(edit)
    if edit.operation in _OPPOSITES:
        edit.operation = _OPPOSITES[edit.operation]
    else:
        edit.before, edit.after = edit.after, edit.before
    return edit


def _in_commits(
    session: Session, project: Project, change: MassChange, stage: Stage
) -> Iterator[Sequence[MassRow]]:
    """The rows of this stage, each batch under the lock. The caller moves some on to another stage."""
    pace = Pace(session)
    rows = select(MassRow).filter_by(change_id=change.id, stage=stage).limit(ROWS_PER_COMMIT)
    # An undo goes backwards, since a later row may use the spelling that an earlier one has made.
    is_undo = stage is Stage.APPLIED
    rest = rows = rows.order_by(MassRow.place.desc() if is_undo else MassRow.place)
    while True:
        previews.lock(session, project, change)
        if not (batch := session.scalars(rest).all()):
            break
        rest = rows.where(MassRow.place <= batch[0].place if is_undo else MassRow.place >= batch[0].place)
        yield batch
        pace.commit()
    session.commit()


def _log(session: Session, project: Project, made: Sequence[Edit], decisions: Sequence[Decision]) -> int:
    revision = log.append(session, project, [*made, *decisions])
    decided = {each.concept_id or 0 for each in decisions}
    applying.apply(session, project, edits.concepts_affected(session, project, made) | decided)
    shared_source.spread(session, project, made)
    return revision


def _set_rows(session: Session, change: MassChange, values: Sequence[dict[str, Any]]) -> None:
    session.connection().execute(_SET_ROW, [each | {"change": change.id} for each in values])

"""Edit one translation where it is listed. It is a mass change of one row, applied without a preview."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from termloom.bulk.changes import carrying_out, previews, rules, snapshots
from termloom.bulk.changes.wishes import Alteration, Aspect
from termloom.errors import Conflict, NotFound
from termloom.formats import clean_term
from termloom.store import Project, Side, User
from termloom.store.tables.mass_changes import MassChange, MassRow, Means, Stage


@dataclass(frozen=True)
class CellEdit:
    """An empty `before` adds the first translation, and an empty `after` removes one."""

    # The source term, and the project's revision, as the page showed them.
    label: str
    version: int
    before: str
    after: str


def edit(session: Session, project: Project, user: User, concept_id: int, cell: CellEdit) -> MassRow | None:
    """None if nothing differs."""
    now = snapshots.of(session, project, Side.SOURCE, [concept_id]).get(concept_id)
    if now is None:
        raise NotFound("This project has no such source term.")
    before, after = clean_term(cell.before), clean_term(cell.after)
    if before == after:
        return None
    if now.label != clean_term(cell.label) or before not in (now.translations or ("",)):
        raise _refusal(rules.CHANGED_MEANWHILE)
    texts = (after if text == before else text for text in now.translations or ("",))
    wanted = tuple(dict.fromkeys(filter(None, texts)))
    wish = now.wish(cell.version, Alteration(Aspect.TRANSLATIONS, now.translations, wanted))
    change = previews.create(
        session, project, user, [wish], means=Means.IN_PLACE, side=Side.SOURCE, title=now.label
    )
    carrying_out.apply(session, project, user, change)
    row = _only_row(session, change)
    if row.stage is Stage.FLAGGED:
        raise _refusal(row.remark)
    return row


def undo(session: Session, project: Project, user: User, change_id: int) -> MassRow:
    change = previews.with_id(session, project, user, change_id)
    if change.means is not Means.IN_PLACE:
        raise NotFound("You have no such edit.")
    carrying_out.undo(session, project, user, change)
    row = _only_row(session, change)
    if row.stage is Stage.KEPT:
        raise Conflict(f"This was not undone. {row.remark}")
    return row


def _only_row(session: Session, change: MassChange) -> MassRow:
    return session.get_one(MassRow, (change.id, 0), populate_existing=True)


def _refusal(reason: str) -> Conflict:
    advice = " Reload the page to see how." if reason == rules.CHANGED_MEANWHILE else ""
    return Conflict(f"This was not saved. {reason}{advice}")

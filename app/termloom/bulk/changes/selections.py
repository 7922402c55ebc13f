"""Do one thing to each of the chosen concepts."""

from collections.abc import Callable, Sequence

from sqlalchemy.orm import Session

from termloom.bulk.changes import previews, snapshots
from termloom.bulk.changes.snapshots import ConceptNow
from termloom.bulk.changes.wishes import Alteration, Aspect
from termloom.details import changing, values
from termloom.errors import InvalidInput
from termloom.formats.text import excerpt
from termloom.store import About, Project, Side, State, User
from termloom.store.tables.mass_changes import MassChange, Means

# It gives None for a concept that needs no change.
Alter = Callable[[ConceptNow], Alteration | None]


def reopening(now: ConceptNow) -> Alteration | None:
    is_done = now.state not in (None, State.OPEN)
    return Alteration(Aspect.REOPEN, now.translations + now.near_matches) if is_done else None


def retiring(now: ConceptNow) -> Alteration | None:
    return None if now.retired else Alteration(Aspect.RETIRE, now.translations)


def restoring(now: ConceptNow) -> Alteration | None:
    return Alteration(Aspect.RESTORE) if now.retired else None


def setting(name: str, text: str, about: About) -> tuple[str, Alter]:
    """A field of the concept, or of its preferred term in one language. An empty text clears it."""
    wanted = changing.checked(values.field(name, text), may_be_empty=True)
    after = (wanted.text,) if wanted.text else ()

    def alter(now: ConceptNow) -> Alteration | None:
        term = now.term_in(about)
        before = now.field(wanted.name, about, term)
        applies = about is About.CONCEPT or (term and (now.side, about) != (Side.TARGET, About.SOURCE))
        return (
            Alteration(Aspect.FIELD, before, after, wanted.name, about, term)
            if applies and before != after
            else None
        )

    title = f"Set “{wanted.name}” to {excerpt(wanted.text)}" if after else f"Clear “{wanted.name}”"
    return title, alter


ACTIONS: dict[str, tuple[str, Alter]] = {
    Aspect.REOPEN: ("Reopen terms", reopening),
    Aspect.RETIRE: ("Retire terms", retiring),
    Aspect.RESTORE: ("Restore terms", restoring),
}


def preview(
    session: Session, project: Project, user: User, side: Side, ids: Sequence[int], action: tuple[str, Alter]
) -> MassChange:
    if not ids:
        raise InvalidInput("Select some terms first.")
    previews.require_few_enough(len(ids))
    (title, alter), seen, ids = action, project.revision, list(dict.fromkeys(ids))
    found = ((now, alter(now)) for now in snapshots.in_order(session, project, side, ids))
    wishes = [now.wish(seen, alteration) for now, alteration in found if alteration]
    if not wishes:
        raise InvalidInput("This would change none of the selected terms.")
    rest = len(ids) - len(wishes)
    notes = [f"This changes nothing in {rest:,} of the {len(ids):,} selected terms."] if rest else []
    return previews.create(
        session, project, user, wishes, means=Means.SELECTION, side=side, title=title, notes=notes
    )

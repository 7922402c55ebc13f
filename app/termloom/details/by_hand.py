"""Which details a person may add to a concept or remove from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.details import changing, hierarchy, reading, values
from termloom.details.values import Detail
from termloom.errors import Conflict, Forbidden, InvalidInput, NotFound
from termloom.lexicon import dictionary
from termloom.lexicon.dictionary import DictionaryEntry
from termloom.store import About, Concept, DetailKind, Edit, Project, Side, User


@dataclass(frozen=True)
class DetailChanges:
    added: Sequence[Detail] = ()
    # As they are stored.
    removed: Sequence[Detail] = ()
    do_not_translate: bool | None = None

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.do_not_translate is not None)


def edits(
    session: Session, project: Project, user: User, concept: Concept, wanted: DetailChanges
) -> list[Edit]:
    """Call it with the lock held. What the concept has already is not added again."""
    if not wanted:
        return []
    present = reading.of(session, project, concept.id)
    added = [_as_stored(session, project, concept, each) for each in wanted.added]
    removed = list(wanted.removed)
    if gone := [each for each in removed if each not in present.all]:
        raise Conflict(f"“{concept.label}” lacks {gone[0]}. Someone may have changed it meanwhile.")
    if wanted.do_not_translate not in (None, present.do_not_translate):
        (added if wanted.do_not_translate else removed).append(values.DO_NOT_TRANSLATE)
    new = [each for each in dict.fromkeys(added) if each not in present.all]
    dropped = [each for each in dict.fromkeys(removed) if each not in added]

    [entry] = dictionary.entries(session, project, [concept])
    for detail in *new, *dropped:
        _require_right(session, project, user, entry.side, detail)
    for detail in new:
        # A mended field stays where it was, even on a term that is no longer in use.
        if detail.kind is not DetailKind.FIELD or all(detail[:3] != each[:3] for each in dropped):
            _require_sense(entry, detail)
    return [
        *(changing.removal(project, concept.id, each) for each in dropped),
        *(changing.addition(project, concept.id, each) for each in new),
    ]


def subjects(entry: DictionaryEntry) -> list[tuple[About, str]]:
    """What a new field can be about: the concept, one of its terms, or one of its translations."""
    own = [(About(entry.side), term.text) for term in entry.concept.terms]
    translations = entry.exact if entry.side is Side.SOURCE else []
    return [(About.CONCEPT, ""), *own, *((About.TARGET, each.term.text) for each in translations)]


def _as_stored(session: Session, project: Project, concept: Concept, detail: Detail) -> Detail:
    """A parent that the lexicon holds is linked by its own id, or else by its term."""
    detail = changing.checked(detail)
    if detail.kind is DetailKind.PARENT:
        with suppress(NotFound):
            parent = hierarchy.meant(session, project, project.side_of(concept), detail.text)
            if parent == concept:
                raise InvalidInput("A concept cannot be its own parent.")
            return values.parent(parent.own_id or parent.label)
    return detail


def _require_right(session: Session, project: Project, user: User, side: Side, detail: Detail) -> None:
    """Bans and marks bind the annotators, and a mark settles its term."""
    if detail.kind not in (DetailKind.FORBIDDEN, DetailKind.DO_NOT_TRANSLATE):
        return
    if not permissions.may(user, Action.REVIEW, project):
        raise Forbidden("Only a reviewer may change what is forbidden, or is not to be translated.")
    if side is Side.SOURCE and detail.about is not About.TARGET:
        permissions.require_on_source(session, user, Action.REVIEW, project)


def _require_sense(entry: DictionaryEntry, detail: Detail) -> None:
    concept = entry.concept
    if detail.kind is DetailKind.FIELD:
        _require_subject(entry, detail)
    elif detail.kind is DetailKind.PARENT:
        return
    elif entry.side is Side.TARGET:
        raise InvalidInput("Forbidden terms and “do not translate” are set on the source concept.")
    elif detail.kind is DetailKind.FORBIDDEN:
        _require_unused(entry, detail)
    elif entry.counterparts:
        raise Conflict(f"“{concept.label}” has a translation. Reopen the term first.")


def _require_subject(entry: DictionaryEntry, detail: Detail) -> None:
    is_of_a_language = not detail.term and detail.about in (entry.side.value, About.TARGET)
    if not (is_of_a_language or (detail.about, detail.term) in subjects(entry)):
        raise InvalidInput(
            f"A field of “{entry.concept.label}” is about the concept, one of its terms, or a translation. "
            f"It has no {detail.about} term “{detail.term}”."
        )


def _require_unused(entry: DictionaryEntry, ban: Detail) -> None:
    """A ban takes nothing out of the dictionary, which is for the review rules to do."""
    if ban.about is About.TARGET:
        in_use, remedy = [each.term for each in entry.counterparts], "Reject"
    else:
        in_use, remedy = [term for term in entry.concept.terms if not term.is_marked_retired], "Retire"
    for term in in_use:
        if term.text.casefold() == ban.term.casefold():
            raise Conflict(f"“{term.text}” is in use for this concept. {remedy} it first.")

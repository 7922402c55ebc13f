"""Find and replace, in the approved translations or in the preferred source terms."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import regex
from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.bulk.changes import previews, snapshots
from termloom.bulk.changes.snapshots import ConceptNow
from termloom.bulk.changes.wishes import Alteration, Aspect, Wish
from termloom.checks import listing
from termloom.checks.words import WORD
from termloom.errors import InvalidInput, NotFound
from termloom.formats import clean, clean_term
from termloom.formats.text import excerpt
from termloom.store import Concept, Pair, Project, Side, Term, User
from termloom.store.tables.mass_changes import MassChange, Means

_WORD_OR_NUMBER = regex.compile(rf"{WORD.pattern}|\d+", regex.VERSION1)


class Replacement:
    """The texts are taken as typed, spaces included: none is a pattern."""

    def __init__(self, old: Sequence[str], new: str, *, match_case: bool = False, whole_words: bool = False):
        self.old, self.new, self.whole_words = list(map(_as_stored, old)), _as_stored(new), whole_words
        if not (self.old and all(self.old)):
            raise InvalidInput("Say what to find.")
        longest_first = sorted(self.old, key=len, reverse=True)
        self.pattern = regex.compile(
            "|".join(f"({regex.escape(text)})" for text in longest_first),
            0 if match_case else regex.IGNORECASE,
        )
        self._by_group = dict(enumerate(longest_first, 1))

    def __str__(self) -> str:
        old = ", ".join(f"“{text}”" for text in self.old)
        return f"Replace {old} with “{self.new}”" if self.new else f"Remove {old}"

    def __call__(self, text: str) -> str:
        words = _WORD_OR_NUMBER.finditer(text) if self.whole_words else ()
        inside = {at for word in words for at in range(word.start() + 1, word.end())}

        def substitute(found: regex.Match[str]) -> str:
            if inside.intersection(found.span()):
                return found[0]
            return _cased_like(found[0], self._by_group[found.lastindex or 1], self.new)

        return clean(self.pattern.sub(substitute, text))


def _as_stored(text: str) -> str:
    """Cleaned as a term is, but with the spaces at its ends."""
    return clean_term(f"|{text}|")[1:-1]


def _cased_like(found: str, sought: str, new: str) -> str:
    """The new text differs in its capitals as the text found differs from the one sought."""
    if found == sought or sought.casefold() == new.casefold():
        return new
    if found.isupper() and len(found) > 1:
        return new.upper()
    if found[0].isupper() and not sought[0].isupper():
        return new[:1].upper() + new[1:]
    return new[:1].lower() + new[1:] if found[0].islower() and sought.istitle() and new.istitle() else new


def preview(
    session: Session,
    project: Project,
    user: User,
    side: Side,
    replacement: Replacement,
    among: Collection[int] | None = None,
) -> MassChange:
    """`among` has the ids of the source concepts to look at. By default they are all that are in use."""
    seen = project.revision
    ids = _holding(session, project, side, replacement, None if among is None else set(among))
    previews.require_few_enough(len(ids))
    found = snapshots.in_order(session, project, Side.SOURCE, ids)
    if not (wishes := [wish for now in found for wish in _wish(now, side, replacement, seen)]):
        what = "source term" if side is Side.SOURCE else "approved translation"
        raise InvalidInput(
            f"This would change no {what}. Check {excerpt(replacement.old[0])}, and the filter."
        )
    return previews.create(
        session, project, user, wishes, means=Means.REPLACEMENT, side=Side.SOURCE, title=str(replacement)
    )


def preview_spelling(
    session: Session, project: Project, user: User, finding_id: str, word: str
) -> MassChange:
    """Put this spelling in place of the others that a finding of the checks lists."""
    finding = next((each for each in listing.of(session, project).all if each.id == finding_id), None)
    words = [each.word for each in finding.spellings] if finding else []
    if finding is None or word not in words:
        raise NotFound("There is no such finding. Its pairs may have been changed since it was listed.")
    replacement = Replacement([each for each in words if each != word], word, whole_words=True)
    return preview(session, project, user, finding.side, replacement)


def _holding(
    session: Session, project: Project, side: Side, replacement: Replacement, among: set[int] | None
) -> list[int]:
    texts = select(Concept.id, Term.text).where(~Concept.retired)
    if side is Side.SOURCE:
        texts = texts.join(Concept.terms).where(
            Concept.lexicon_id == project.source_lexicon_id, Term.preferred
        )
    else:
        texts = texts.join(Pair, Pair.concept_id == Concept.id).join(Term, Term.id == Pair.term_id)
        texts = texts.where(Pair.project_id == project.id, Pair.approved)
    holds = replacement.pattern.search
    found = [(text.casefold(), id) for id, text in session.execute(texts) if holds(text)]
    return list(dict.fromkeys(id for _, id in sorted(found) if among is None or id in among))


def _wish(now: ConceptNow, side: Side, replacement: Replacement, seen: int) -> Iterator[Wish]:
    aspect, before = (
        (Aspect.TERM, (now.label,)) if side is Side.SOURCE else (Aspect.SPELLINGS, now.translations)
    )
    after = tuple(map(replacement, before))
    if after != before:
        wish = now.wish(seen, Alteration(aspect, before, after))
        try:
            yield (
                wish if all(map(clean_term, after)) else replace(wish, problem="Nothing would be left of it.")
            )
        except InvalidInput as error:
            yield replace(wish, problem=str(error))

"""Which translations a source concept may not get: the forbidden ones, or any at all."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import regex
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.details.reading import in_force
from termloom.errors import Conflict
from termloom.store import About, Concept, DetailKind, Project, StoredDetail, Term
from termloom.store.batches import in_batches
from termloom_models.text import fold

_BANS = select(StoredDetail.concept_id, StoredDetail.term).where(
    StoredDetail.concept_id.in_(bindparam("concepts")),
    in_force(bindparam("project")),
    (StoredDetail.kind == DetailKind.DO_NOT_TRANSLATE)
    | ((StoredDetail.kind == DetailKind.FORBIDDEN) & (StoredDetail.about == About.TARGET)),
)
_ON_SPELLINGS = (
    select(StoredDetail.term, Term.text)
    .join(Concept, Concept.id == StoredDetail.concept_id)
    .join(Term, (Term.concept_id == Concept.id) & Term.preferred)
    .where(StoredDetail.search_key.in_(bindparam("spellings")), in_force(bindparam("project")))
    .where(StoredDetail.kind == DetailKind.FORBIDDEN, StoredDetail.about == About.TARGET)
    .where(Concept.lexicon_id + 0 == bindparam("lexicon"), ~Concept.retired)
    .order_by(StoredDetail.id)
)
_MAX_WORDS_IN_A_BAN = 8
# The characters of a script without spaces count as words.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}--\p{Hiragana}--\p{Katakana}]+", regex.V1
)


class ForbiddenTerm(Conflict):
    """A translation that goes against a ban, or against "do not translate"."""


@dataclass(frozen=True)
class Bans:
    """Case is ignored. Accents are not, since a missing one is a common reason for a ban."""

    spellings: frozenset[str] = frozenset()
    do_not_translate: bool = False

    def forbids(self, text: str) -> bool:
        return text.casefold() in self.spellings

    def rules_out(self, text: str) -> bool:
        return self.do_not_translate or self.forbids(text)

    def require_allowed(self, concept: Concept, text: str) -> None:
        if self.do_not_translate:
            raise marked(concept)
        if self.forbids(text):
            raise ForbiddenTerm(
                f"“{text}” is forbidden as a translation of “{concept.label}”. "
                "Choose another. A reviewer can lift the ban on the term’s page."
            )


def marked(concept: Concept) -> ForbiddenTerm:
    return ForbiddenTerm(
        f"“{concept.label}” is marked “do not translate”. A reviewer can remove the mark on its page."
    )


def of_many(session: Session, project: Project, concept_ids: Iterable[int]) -> dict[int, Bans]:
    found = defaultdict(set)
    for batch in in_batches(concept_ids):
        for concept_id, term in session.execute(_BANS, {"project": project.id, "concepts": batch}):
            found[concept_id].add(term.casefold())
    # The mark is the only one without a term.
    return defaultdict(Bans, {id: Bans(frozenset(terms - {""}), "" in terms) for id, terms in found.items()})


def of(session: Session, project: Project, concept_id: int) -> Bans:
    return of_many(session, project, [concept_id])[concept_id]


def lexicon_forbids(session: Session, project: Project, target: Term) -> bool:
    """Whether the target lexicon itself forbids this term of its own, for whatever source."""
    return target.out_of_use and of(session, project, target.concept_id).forbids(target.text)


def of_homonyms(session: Session, project: Project, concept_ids: Collection[int]) -> Bans:
    """For a spelling that may mean any of these concepts."""
    found = of_many(session, project, concept_ids)
    return Bans(
        frozenset(text for each in found.values() for text in each.spellings),
        bool(concept_ids) and all(found[id].do_not_translate for id in concept_ids),
    )


def against(session: Session, project: Project, pairs: Collection[tuple[int, str]]) -> set[tuple[int, str]]:
    """Those of these pairs, each a source concept and a spelling, that are ruled out."""
    found = of_many(session, project, {concept_id for concept_id, _ in pairs})
    return {(id, text) for id, text in pairs if id in found and found[id].rules_out(text)}


def on_parts(session: Session, project: Project, concept: Concept, text: str) -> list[tuple[str, str]]:
    """The terms in a translation that are forbidden for a part of its source, each with that part.

    They are only warned of, since the whole may have a name of its own.
    """
    parts, source_parts = _runs_of_words(text), _runs_of_words(concept.label)
    which = {"project": project.id, "lexicon": project.source_lexicon_id, "spellings": list(map(fold, parts))}
    found = session.execute(_ON_SPELLINGS, which)
    return list(
        dict.fromkeys(
            (term, source)
            for term, source in found
            if term.casefold() in parts and source.casefold() in source_parts - {concept.label.casefold()}
        )
    )


def _runs_of_words(text: str) -> set[str]:
    words = list(_WORD.finditer(text))
    return {
        text[first.start() : last.end()].casefold()
        for place, first in enumerate(words)
        for last in words[place : place + _MAX_WORDS_IN_A_BAN]
    }

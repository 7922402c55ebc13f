"""Which translations a source concept may not get: the forbidden ones, or any at all."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.details.reading import in_force
from termloom.errors import Conflict
from termloom.store import About, Concept, DetailKind, Project, StoredDetail
from termloom.store.batches import in_batches

_BANS = select(StoredDetail.concept_id, StoredDetail.term).where(
    StoredDetail.concept_id.in_(bindparam("concepts")),
    in_force(bindparam("project")),
    (StoredDetail.kind == DetailKind.DO_NOT_TRANSLATE)
    | ((StoredDetail.kind == DetailKind.FORBIDDEN) & (StoredDetail.about == About.TARGET)),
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
                "Choose another, or lift the ban on the term’s page."
            )


def marked(concept: Concept) -> ForbiddenTerm:
    return ForbiddenTerm(
        f"“{concept.label}” is marked “do not translate”. To change that, remove the mark on the term’s page."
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

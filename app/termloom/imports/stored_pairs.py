"""What is already known about the pairs of a batch of source concepts, hidden rows included."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from termloom.imports.corrections import withdrawn_at
from termloom.lexicon import dictionary
from termloom.store import Import, ImportedDraft, ImportedPair, Pair, Project, Term
from termloom.store.visibility import WITH_PENDING

# A source concept's id, and a target's spelling.
Key = tuple[int, str]


class Said(NamedTuple):
    """What a file has last said about a pair."""

    term_id: int
    import_id: int
    since: int | None


class Decided(NamedTuple):
    """How a pair stands in the dictionary."""

    term_id: int
    approved: bool
    rejected: bool


@dataclass(frozen=True)
class StoredPairs:
    decided: dict[Key, Decided]
    said: dict[Key, Said]
    # The id of the last import that holds each draft.
    drafted: dict[Key, int | None]
    # The target term of each pair that a file gave, and a later file withdrew.
    withdrawn: dict[Key, int]

    @classmethod
    def of(
        cls, session: Session, project: Project, import_id: int, concept_ids: Collection[int]
    ) -> "StoredPairs":
        ids = list(concept_ids)
        pairs = select(Pair.concept_id, Term.text, Pair.term_id, Pair.approved, Pair.rejected).join(Term)
        pairs = pairs.where(dictionary.OF_PROJECT, Pair.concept_id.in_(ids))
        drafts = select(ImportedDraft.concept_id, ImportedDraft.text, ImportedDraft.import_id).order_by(
            ImportedDraft.id
        )
        drafts = drafts.where(ImportedDraft.project_id + 0 == project.id, ImportedDraft.concept_id.in_(ids))
        facts = (
            select(ImportedPair.concept_id, Term.text, Term.id, Import.id)
            .add_columns(func.coalesce(ImportedPair.known_since, Import.revision))
            .join(Term, Term.id == ImportedPair.term_id)
            .join(Import, Import.id == ImportedPair.import_id)
            .where(ImportedPair.project_id + 0 == project.id, ImportedPair.concept_id.in_(ids))
            .where(Import.revision.is_not(None) | (Import.id == import_id))
            .order_by(ImportedPair.id)
        )
        decided, said, drafted = (
            session.execute(each, {"project": project.id}, execution_options=WITH_PENDING).all()
            for each in (pairs, facts, drafts)
        )
        found = cls(
            {(concept_id, text): Decided(*rest) for concept_id, text, *rest in decided},
            {(concept_id, text): Said(*rest) for concept_id, text, *rest in said},
            {(concept_id, text): holder for concept_id, text, holder in drafted},
            {},
        )
        withdrawals = withdrawn_at(session, project, ids) if said else {}
        for key, fact in found.said.items():
            if fact.since is not None and fact.since < withdrawals.get((key[0], fact.term_id), -1):
                found.withdrawn[key] = fact.term_id
        return found

    def term_id(self, key: Key) -> int | None:
        """Of the target concepts of this spelling, the one that the source concept already has to do with."""
        known = self.said.get(key) or self.decided.get(key)
        return known.term_id if known else self.withdrawn.get(key)

    def forget_withdrawal(self, key: Key) -> None:
        """A release that gives a withdrawn pair again gives it afresh."""
        if self.withdrawn.pop(key, None):
            del self.said[key]
            if (decided := self.decided.get(key)) and not decided.approved:
                del self.decided[key]


def translating(session: Session, term_ids: Collection[int]) -> set[int]:
    """Those of these target terms that some pair has, or will have."""
    approved = select(Pair.term_id).where(Pair.term_id.in_(term_ids), Pair.approved)
    imported = select(ImportedPair.term_id).where(ImportedPair.term_id.in_(term_ids))
    return set(session.scalars(approved.union(imported), execution_options=WITH_PENDING))

"""Concepts as the Dictionary page shows them. A snapshot holds nothing that is blind or only proposed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2s

from sqlalchemy.orm import Session

from termloom.bulk.changes.wishes import Alteration, Values, Wish
from termloom.details import reading
from termloom.details.values import Details
from termloom.lexicon import dictionary, lookup
from termloom.store import About, Project, Side, State
from termloom.store.batches import in_batches


@dataclass(frozen=True)
class ConceptNow:
    id: int
    public_id: str
    side: Side
    label: str
    label_id: int
    definition: str
    retired: bool
    # The preferred one first. On the target side, the source terms that it translates.
    translations: Values
    translation_ids: tuple[int, ...]
    target_concept_ids: tuple[int, ...]
    near_matches: Values
    details: Details
    # None and 0 on the target side.
    state: State | None
    version: int

    @property
    def digest(self) -> str:
        """Changes with all that a person sees of the concept."""
        shown = self.label, self.definition, self.retired, self.translations, self.near_matches, self.state
        return blake2s(repr((shown, self.details.all)).encode(), digest_size=8).hexdigest()

    def term_in(self, about: About) -> str:
        """The preferred term of that language. Empty for the whole concept, and if there is none."""
        if about is About.CONCEPT:
            return ""
        return self.label if about.value == self.side.value else next(iter(self.translations), "")

    def field(self, name: str, about: About, term: str) -> Values:
        return tuple(each.text for each in self.details.fields(about, term) if each.name == name)

    def wish(self, seen: int, *alterations: Alteration) -> Wish:
        return Wish(self.id, self.label, alterations, seen, self.digest)


def of(session: Session, project: Project, side: Side, ids: Collection[int]) -> dict[int, ConceptNow]:
    """By id, for those that are concepts of this side. There are no more ids than fit in one statement."""
    concepts = [each for each in lookup.concepts(session, ids) if each.lexicon_id == project.lexicon_id(side)]
    details = reading.of_many(session, project, ids)
    return {
        (concept := entry.concept).id: ConceptNow(
            id=concept.id,
            public_id=concept.public_id,
            side=side,
            label=concept.label,
            label_id=concept.terms[0].id,
            definition=concept.definition or "",
            retired=concept.retired,
            translations=tuple(each.term.text for each in entry.exact),
            translation_ids=tuple(each.term.id for each in entry.exact),
            target_concept_ids=tuple(each.term.concept_id for each in entry.exact),
            near_matches=tuple(each.term.text for each in entry.near),
            details=details[concept.id],
            state=entry.status.state if entry.status else None,
            version=entry.status.version if entry.status else 0,
        )
        for entry in dictionary.entries(session, project, concepts)
    }


def in_order(session: Session, project: Project, side: Side, ids: Sequence[int]) -> Iterator[ConceptNow]:
    for batch in in_batches(ids):
        found = of(session, project, side, batch)
        yield from (found[id] for id in batch if id in found)

"""A concept's parents, siblings and children, with their translations."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.fuzz import token_sort_ratio
from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from termloom.details import hierarchy
from termloom.lexicon import dictionary, lookup
from termloom.lexicon.dictionary import DictionaryEntry
from termloom.store import Concept, Project, State, Status, StoredDetail, Term

SIBLINGS_SHOWN = 5
CHILDREN_SHOWN = 10
# A flat lexicon may have all its concepts under one parent, so only this many are compared.
_SIBLINGS_COMPARED = 300

_CHILDREN: Select[int] = (
    select(Concept.id)
    .join(StoredDetail, StoredDetail.concept_id == Concept.id)
    .where(hierarchy.links_to(bindparam("lexicon"), bindparam("own_id"), bindparam("label")))
    .where(Concept.lexicon_id + 0 == bindparam("lexicon"), ~Concept.retired)
)
_COUNT = _CHILDREN.with_only_columns(func.count(Concept.id.distinct()))
_COMPARED = (
    _CHILDREN.add_columns(Term.text, Status.state)
    .join(Term, (Term.concept_id == Concept.id) & Term.preferred)
    .outerjoin(Status, (Status.concept_id == Concept.id) & (Status.project_id == bindparam("project")))
    .limit(_SIBLINGS_COMPARED)
)


@dataclass(frozen=True)
class Family:
    # By the name in the link. A parent that the lexicon lacks has no entry, and a homonym several.
    parents: dict[str, list[DictionaryEntry]] = field(default_factory=dict)
    # The translated ones first, and among them those that are spelt most like the concept.
    siblings: Sequence[DictionaryEntry] = ()

    @property
    def known_parents(self) -> list[DictionaryEntry]:
        return list({each.concept.id: each for named in self.parents.values() for each in named}.values())


def of(session: Session, project: Project, concept: Concept, parent_names: Sequence[str]) -> Family:
    """It looks one step up and one down, so a cycle does no harm."""
    if not parent_names:
        return Family()
    named = hierarchy.named(session, concept.lexicon_id, parent_names)
    parents = {each.id: each for found in named.values() for each in found if each.id != concept.id}
    usefulness = {
        id: (state is State.TRANSLATED, token_sort_ratio(concept.label.lower(), label.lower()))
        for parent in parents.values()
        for id, label, state in session.execute(_COMPARED, _as_parent(parent) | {"project": project.id})
        if id != concept.id and id not in parents
    }
    siblings = sorted(usefulness, key=usefulness.__getitem__, reverse=True)[:SIBLINGS_SHOWN]
    entries = _entries(session, project, [*parents, *siblings])
    return Family(
        {name: [entries[each.id] for each in named[name] if each.id in parents] for name in parent_names},
        [entries[id] for id in siblings],
    )


def children(session: Session, project: Project, parent: Concept) -> tuple[list[DictionaryEntry], int]:
    """The first few, and how many there are."""
    first = _CHILDREN.distinct().order_by(Concept.id).limit(CHILDREN_SHOWN)
    entries = _entries(session, project, session.scalars(first, _as_parent(parent)).all())
    return [entries[id] for id in sorted(entries)], session.scalar(_COUNT, _as_parent(parent)) or 0


def _as_parent(concept: Concept) -> dict[str, object]:
    return {"lexicon": concept.lexicon_id, "own_id": concept.own_id, "label": concept.label}


def _entries(session: Session, project: Project, ids: Sequence[int]) -> dict[int, DictionaryEntry]:
    concepts = lookup.concepts(session, ids)
    return {each.concept.id: each for each in dictionary.entries(session, project, concepts)}

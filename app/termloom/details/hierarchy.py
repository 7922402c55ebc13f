"""Which concepts are broader than which.

A link holds the parent's name as the file gave it, and is resolved when it is read. So a parent may be
missing, or arrive in a later file.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import ColumnElement, Select, bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from termloom.errors import NotFound
from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.store import Concept, DetailKind, Project, Side, StoredDetail, Term
from termloom.store.batches import in_batches
from termloom_models.text import fold

# Written so that SQLite cannot index it. It would then read all the links for each concept of a branch.
IS_LINK = (StoredDetail.kind + "" == DetailKind.PARENT.value) & StoredDetail.removed.is_not(True)

_WITH_IDS = lookup.CONCEPTS_WITH_TERMS.where(
    Concept.lexicon_id == bindparam("lexicon"), Concept.own_id.in_(bindparam("names"))
)


def named(session: Session, lexicon_id: int, names: Iterable[str]) -> dict[str, list[Concept]]:
    """The concepts that links mean: the one with that id, or else those with that preferred term."""
    found: dict[str, list[Concept]] = defaultdict(list)
    for batch in in_batches(set(names)):
        for concept in session.scalars(_WITH_IDS, {"lexicon": lexicon_id, "names": batch}).unique():
            found[concept.public_id].append(concept)
        if rest := [name for name in batch if name not in found]:
            spelt = select(Term.text, Concept).join(Term.concept).order_by(Concept.id)
            spelt = spelt.where(Term.lexicon_id == lexicon_id, Term.folded.in_(set(map(fold, rest))))
            for text, concept in session.execute(spelt.where(Term.preferred, Term.text.in_(rest))):
                found[text].append(concept)
    return found


def meant(session: Session, project: Project, side: Side, name: str) -> Concept:
    """The concept that a person names by its id, even one that Termloom made, or by its preferred term."""
    with suppress(NotFound):
        return lookup.concept_with_id(session, project, side, name)
    name = clean_term(name)
    found = named(session, project.lexicon_id(side), [name])[name]
    if not found:
        raise NotFound(f"The {side} lexicon has no concept with the id or preferred term “{name}”.")
    if found[1:]:
        ids = ", ".join(each.public_id for each in found[:5])
        raise NotFound(f"Several concepts are called “{name}”. Give the id of one: {ids}.")
    return found[0]


def exported_names(session: Session, lexicon_id: int, names: Iterable[str]) -> dict[str, str]:
    """The user's id of each parent. Its name stays if it has none, or means no single concept."""
    names = set(names)
    found = named(session, lexicon_id, names)
    return {name: (len(found[name]) == 1 and found[name][0].own_id) or name for name in names}


def branch(lexicon_id: int, root_id: int) -> Select[int]:
    """The ids of this concept and of all below it. UNION takes each once, and so ends in spite of a cycle."""
    reached = select(Concept.id).where(Concept.id == root_id).cte(recursive=True)
    parent, label, child = (each.__table__.alias() for each in (Concept, Term, Concept))
    below = (
        select(StoredDetail.concept_id)
        .select_from(reached)
        .join(parent, parent.c.id == reached.c.id)
        .join(label, (label.c.concept_id == parent.c.id) & label.c.preferred)
        .join(StoredDetail, links_to(lexicon_id, parent.c.own_id, label.c.text))
        .join(child, (child.c.id == StoredDetail.concept_id) & (child.c.lexicon_id + 0 == lexicon_id))
    )
    return select(reached.union(below).c.id)


def links_to(
    lexicon_id: ColumnElement[int] | int, own_id: ColumnElement[str], label: ColumnElement[str]
) -> ColumnElement[bool]:
    """The same rule as in `named`, from the parent's end. The caller keeps to the lexicon's children."""
    other = aliased(Concept)
    is_an_id = exists().where(other.lexicon_id == lexicon_id, other.own_id == StoredDetail.text)
    return (
        StoredDetail.search_key.in_([own_id, label]) & IS_LINK & ((StoredDetail.text == own_id) | ~is_an_id)
    )

"""Read what the dictionary holds on concepts: their states and their pairs."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager

from termloom.store import Concept, Pair, Project, Relation, Side, Status, Term

# The sum keeps SQLite from the project's index, which would have it read the whole dictionary.
OF_PROJECT = Pair.project_id + 0 == bindparam("project")

_STATUSES = select(Status).where(
    Status.project_id + 0 == bindparam("project"), Status.concept_id.in_(bindparam("concepts"))
)
_PAIRS = select(Pair).where(OF_PROJECT, Pair.concept_id.in_(bindparam("concepts"))).order_by(Pair.place)
_PREFERRED_PAIRS = (
    select(Pair)
    .join(Pair.concept)
    .join(Concept.terms)
    .where(OF_PROJECT, Pair.concept_id.in_(bindparam("concepts")), Pair.preferred)
    .options(contains_eager(Pair.concept).contains_eager(Concept.terms))
    .order_by(Term.preferred.desc(), Term.id)
)
_SOURCES = (
    select(Pair.term_id, Pair.relation, Term)
    .join(Concept, Concept.id == Pair.concept_id)
    .join(Term, Concept.terms)
    .where(Pair.term_id.in_(bindparam("terms")), Pair.in_force(), Term.preferred, ~Concept.retired)
    .order_by(Concept.id)
)


@dataclass(frozen=True)
class Counterpart:
    """A term of the other side that a concept is paired with."""

    term: Term
    relation: Relation | None = None
    bulk: bool = False


@dataclass(frozen=True)
class DictionaryEntry:
    concept: Concept
    side: Side
    # None on the target side.
    status: Status | None
    counterparts: Sequence[Counterpart]

    @property
    def exact(self) -> list[Counterpart]:
        """On the source side the translations, the preferred one first."""
        return [each for each in self.counterparts if not each.relation]

    @property
    def near(self) -> list[Counterpart]:
        return [each for each in self.counterparts if each.relation]


def entries(session: Session, project: Project, concepts: Sequence[Concept]) -> list[DictionaryEntry]:
    sources = [concept.id for concept in concepts if project.side_of(concept) is Side.SOURCE]
    listed = session.scalars(_STATUSES, {"project": project.id, "concepts": sources}) if sources else ()
    statuses = {status.concept_id: status for status in listed}
    counterparts = defaultdict(list)
    for pair in pairs_of(session, project, sources):
        if not pair.rejected:
            counterparts[pair.concept_id].append(Counterpart(pair.term, pair.relation, pair.bulk))
    targets = {term.id: each.id for each in concepts if each.id not in statuses for term in each.terms}
    for term_id, relation, source in session.execute(_SOURCES, {"terms": list(targets)}) if targets else ():
        counterparts[targets[term_id]].append(Counterpart(source, relation))
    return [
        DictionaryEntry(each, project.side_of(each), statuses.get(each.id), counterparts[each.id])
        for each in concepts
    ]


def pairs_of(session: Session, project: Project, concept_ids: Sequence[int]) -> Sequence[Pair]:
    """The rejected ones too."""
    return (
        session.scalars(_PAIRS, {"project": project.id, "concepts": concept_ids}).all() if concept_ids else []
    )


def preferred_pairs(session: Session, project: Project, concept_ids: Sequence[int]) -> list[Pair]:
    """In the order of the ids, for those concepts that have a translation."""
    if not concept_ids:
        return []
    pairs = session.scalars(_PREFERRED_PAIRS, {"project": project.id, "concepts": concept_ids}).unique()
    return sorted(pairs, key=lambda pair: concept_ids.index(pair.concept_id))


def translated_by(session: Session, term_ids: Collection[int]) -> dict[int, list[Term]]:
    """For each target term's id, the preferred terms of the source concepts that it translates."""
    sources = defaultdict(list)
    for term_id, relation, source in session.execute(_SOURCES, {"terms": list(term_ids)}) if term_ids else ():
        if not relation:
            sources[term_id].append(source)
    return sources

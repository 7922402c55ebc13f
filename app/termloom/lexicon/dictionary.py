"""Read what the dictionary holds on concepts: their translations and their history."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager

from termloom.decisions.history import decisions_on
from termloom.decisions.recording import open_to
from termloom.store import Amendment, Concept, Decision, Edit, Import, Pair, Term, User

_PREFERRED_PAIRS = (
    select(Pair)
    .join(Pair.concept)
    .join(Concept.terms)
    .where(Pair.concept_id.in_(bindparam("concepts")), Pair.preferred)
    .options(contains_eager(Pair.concept).contains_eager(Concept.terms))
    .order_by(Term.preferred.desc(), Term.id)
)
_TRANSLATED_BY = (
    select(Pair.term_id, Term)
    .join(Concept, Concept.id == Pair.concept_id)
    .join(Term, Concept.terms)
    .where(Pair.term_id.in_(bindparam("terms")), Pair.approved, Term.preferred, ~Concept.retired)
    .order_by(Pair.id)
)


@dataclass(frozen=True)
class Event:
    """One line of a concept's history."""

    at: datetime
    what: Decision | Edit | Import | Amendment
    undone: bool = False

    @property
    def kind(self) -> str:
        return type(self.what).__name__.lower()


def translations(session: Session, concepts: Collection[Concept]) -> dict[int, list[Pair]]:
    """The approved pairs of each concept, by its id, the preferred one first."""
    pairs = session.scalars(
        select(Pair)
        .where(Pair.concept_id.in_([concept.id for concept in concepts]), Pair.approved)
        .order_by(Pair.preferred.desc(), Pair.id)
    )
    by_concept: dict[int, list[Pair]] = {concept.id: [] for concept in concepts}
    for pair in pairs:
        by_concept[pair.concept_id].append(pair)
    return by_concept


def qualified_pairs(session: Session, concepts: Collection[Concept]) -> dict[int, dict[int, Pair]]:
    """Near matches and pairs accepted in bulk, by the ids of the concept and of the target term."""
    found: dict[int, dict[int, Pair]] = {concept.id: {} for concept in concepts}
    qualified = select(Pair).where(Pair.concept_id.in_(found), Pair.bulk | Pair.relation.is_not(None))
    for pair in session.scalars(qualified.order_by(Pair.id)):
        found[pair.concept_id][pair.term_id] = pair
    return found


def preferred_pairs(session: Session, concept_ids: Sequence[int]) -> list[Pair]:
    """In the order of the ids, for those concepts that have a translation."""
    pairs = session.scalars(_PREFERRED_PAIRS, {"concepts": concept_ids}).unique()
    return sorted(pairs, key=lambda pair: concept_ids.index(pair.concept_id))


def translated_by(session: Session, term_ids: Collection[int]) -> dict[int, list[Term]]:
    """For each target term's id, the preferred terms of the source concepts that it translates."""
    sources = defaultdict(list)
    for term_id, source in session.execute(_TRANSLATED_BY, {"terms": list(term_ids)}):
        sources[term_id].append(source)
    return sources


def counterparts(session: Session, concepts: Collection[Concept]) -> dict[int, list[Term]]:
    """By concept id, the terms of the other side that it is paired with."""
    pairs = translations(session, concepts)
    sources = translated_by(session, [term.id for concept in concepts for term in concept.terms])
    return {
        concept.id: [pair.term for pair in pairs[concept.id]]
        + [source for term in concept.terms for source in sources[term.id]]
        for concept in concepts
    }


def history(session: Session, concept: Concept, reader: User | None = None) -> list[Event]:
    """Newest first, with corrections to its translations, and without what the reader must not see yet."""
    decisions = decisions_on(session, concept)
    if reader:
        shown = set(
            session.scalars(select(Decision.id).filter_by(concept_id=concept.id).where(open_to(reader)))
        )
        decisions = [decision for decision in decisions if decision.id in shown]
    undone = {decision.undoes_id for decision in decisions}
    pairs = session.scalars(select(Pair).filter_by(concept_id=concept.id)).all()
    terms = [*(pair.term for pair in pairs), *(decision.term for decision in decisions)]
    targets = {term.concept_id for term in terms if term}
    edits = session.scalars(select(Edit).where(Edit.concept_id.in_([concept.id, *targets])))
    written: Sequence[Concept | Term | Pair] = [concept, *concept.terms, *pairs]
    imports = session.scalars(select(Import).where(Import.id.in_({row.import_id for row in written})))
    amendments = session.scalars(
        select(Amendment).where(Amendment.concept_id.in_([concept.id, *targets]), Amendment.term_id.is_(None))
    )
    events = [
        *(Event(each.upload.created_at, each) for each in amendments if each.before is not None),
        *(Event(upload.created_at, upload) for upload in imports),
        *(Event(edit.created_at, edit) for edit in edits),
        *(Event(decision.created_at, decision, decision.id in undone) for decision in decisions),
    ]
    return sorted(events, key=lambda event: event.at)[::-1]

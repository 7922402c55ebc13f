"""Read the dictionary: its entries, their translations and their history."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import CompoundSelect, Select, bindparam, select, union_all
from sqlalchemy.orm import Session, contains_eager, selectinload

from termloom.curation import lexicon
from termloom.curation.decisions import open_to
from termloom.curation.history import decisions_on
from termloom.curation.paging import Page, Window, page_in_one_pass, page_of
from termloom.formats import clean_term
from termloom.store import Amendment, Concept, Decision, Edit, Import, Pair, Project, Side, State, Term, User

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


class Show(StrEnum):
    ALL = "all"
    OPEN = State.OPEN.value
    IN_REVIEW = State.IN_REVIEW.value
    TRANSLATED = State.TRANSLATED.value
    BULK = "bulk"
    NEAR_MATCH = State.NEAR_MATCH.value
    NO_MATCH = State.NO_MATCH.value
    UNTRANSLATED = State.UNTRANSLATED.value
    RETIRED = "retired"


@dataclass(frozen=True)
class Event:
    """One line of a concept's history."""

    at: datetime
    what: Decision | Edit | Import | Amendment
    undone: bool = False

    @property
    def kind(self) -> str:
        return type(self.what).__name__.lower()


def entries(
    session: Session, project: Project, side: Side, search: str, show: Show, window: Window
) -> Page[Concept]:
    """Concepts in alphabetical order. The search covers their terms, their ids and their translations."""
    shown = _labels(project, side, show)
    if search := clean_term(search):
        shown = shown.where(Term.concept_id.in_(_found(project, side, search)))
        page = page_in_one_pass(session, shown, window)
    else:
        page = page_of(session, shown.where(Term.project_id == project.id), window)
    on_page = select(Concept).where(Concept.id.in_(page.items)).options(selectinload(Concept.terms))
    concepts = sorted(session.scalars(on_page), key=lambda concept: page.items.index(concept.id))
    return Page(concepts, page.total, page.offset, page.limit)


def _labels(project: Project, side: Side, show: Show) -> Select[int]:
    """Concept ids, from their preferred terms alone: an index holds all that this reads of those."""
    labels = select(Term.concept_id).where(Term.side == side, Term.preferred)
    labels, retired = labels.order_by(Term.folded, Term.concept_id), lexicon.of_retired_concept(project, side)
    if show is Show.RETIRED:
        return labels.where(retired)
    if side is Side.TARGET:
        return labels.where(lexicon.in_use(concept_retired=retired))
    if show is Show.ALL:
        return labels.where(~retired)
    if show is Show.BULK:
        in_bulk = select(Pair.concept_id).filter_by(project_id=project.id, bulk=True)
        return labels.where(~retired, Term.concept_id.in_(in_bulk))
    in_state = select(Concept.id).filter_by(
        project_id=project.id, side=side, retired=False, state=State(show)
    )
    return labels.where(Term.concept_id.in_(in_state))


def _found(project: Project, side: Side, search: str) -> CompoundSelect[int]:
    by_term = select(Term.concept_id).where(lexicon.matches(search, project.id, side))
    by_id = select(Concept.id).filter_by(project_id=project.id, side=side, own_id=search)
    if side is Side.TARGET:
        return union_all(by_term, by_id)
    targets = select(Term.id).where(lexicon.matches(search, project.id, Side.TARGET))
    return union_all(by_term, by_id, select(Pair.concept_id).where(Pair.approved, Pair.term_id.in_(targets)))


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

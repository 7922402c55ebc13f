"""List a lexicon's concepts in alphabetical order, filtered and searched."""

from enum import StrEnum

from sqlalchemy import CompoundSelect, Select, bindparam, select, true, union_all
from sqlalchemy.orm import Session

from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.projects import counts
from termloom.store import Concept, Pair, Project, Side, State, Term
from termloom.store.paging import Page, Window, length_of, page_from_nearer_end, page_in_one_pass

_ALPHABETICAL = Term.folded, Term.concept_id
_CONCEPTS = lookup.CONCEPTS_WITH_TERMS.where(Concept.id.in_(bindparam("concepts")))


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


def entries(
    session: Session, project: Project, side: Side, search: str, show: Show, window: Window
) -> Page[Concept]:
    """The search covers the concepts' terms, their ids and their translations."""
    shown = _labels(project, side, show)
    if search := clean_term(search):
        found = shown.where(Term.concept_id.in_(_found(project, side, search)))
        page = page_in_one_pass(session, found.order_by(*_ALPHABETICAL), window)
    else:
        shown = shown.where(Term.project_id == project.id)
        total = _total(session, project, side, show, shown)
        page = page_from_nearer_end(session, shown, _ALPHABETICAL, total, window)
    on_page = session.scalars(_CONCEPTS, {"concepts": page.items}).unique()
    concepts = sorted(on_page, key=lambda concept: page.items.index(concept.id))
    return Page(concepts, page.total, page.offset, page.limit)


def _total(session: Session, project: Project, side: Side, show: Show, shown: Select[int]) -> int:
    if side is Side.TARGET or show in (Show.BULK, Show.RETIRED):
        return counts.kept(project, (side, show), lambda: length_of(session, shown))
    progress = counts.progress(session, project)
    return progress.total if show is Show.ALL else progress.by_state[State(show)]


def _labels(project: Project, side: Side, show: Show) -> Select[int]:
    """Concept ids, from their preferred terms alone: an index holds all that this reads of those."""
    labels = select(Term.concept_id).where(Term.side == side, Term.preferred)
    retired = lookup.of_retired_concept(project, side)
    if show is Show.RETIRED:
        return labels.where(retired)
    if side is Side.TARGET:
        return labels.where(lookup.in_use(concept_retired=retired))
    if show is Show.ALL:
        return labels.where(~retired)
    if show is Show.BULK:
        in_bulk = select(Pair.concept_id).filter_by(project_id=project.id, bulk=True)
        return labels.where(~retired, Term.concept_id.in_(in_bulk))
    in_state = select(Concept.id).filter_by(
        project_id=project.id, side=side, retired=False, state=State(show)
    )
    # Without IS TRUE, Postgres would join the two, and then have to sort them all.
    return labels.where(Term.concept_id.in_(in_state).is_(true()))


def _found(project: Project, side: Side, search: str) -> CompoundSelect[int]:
    by_term = select(Term.concept_id).where(lookup.matches(search, project.id, side))
    by_id = select(Concept.id).filter_by(project_id=project.id, side=side, own_id=search)
    if side is Side.TARGET:
        return union_all(by_term, by_id)
    targets = select(Term.id).where(lookup.matches_as_translation(search, project.id, Side.TARGET))
    return union_all(by_term, by_id, select(Pair.concept_id).where(Pair.approved, Pair.term_id.in_(targets)))

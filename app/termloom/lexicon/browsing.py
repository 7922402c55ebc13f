"""List a lexicon's concepts in alphabetical order, filtered and searched."""

from enum import StrEnum

from sqlalchemy import ColumnElement, CompoundSelect, Select, select, true
from sqlalchemy.orm import Session

from termloom.details.filters import ANY_DETAILS, DetailFilter
from termloom.formats import clean_term
from termloom.lexicon import dictionary, lookup, searching
from termloom.lexicon.dictionary import DictionaryEntry
from termloom.projects import counts
from termloom.store import Pair, Project, Side, State, Status, Term
from termloom.store.paging import Page, Window, length_of, page_from_nearer_end, page_in_one_pass

_ALPHABETICAL = Term.folded, Term.concept_id


class Show(StrEnum):
    """A target concept is shown with the source concepts that it is paired with, and is open without any."""

    ALL = "all"
    OPEN = State.OPEN.value
    # All that waits for a reviewer, and so also a translated term with a proposal on it.
    IN_REVIEW = State.IN_REVIEW.value
    TRANSLATED = State.TRANSLATED.value
    BULK = "bulk"
    NEAR_MATCH = State.NEAR_MATCH.value
    NO_MATCH = State.NO_MATCH.value
    UNTRANSLATED = State.UNTRANSLATED.value
    RETIRED = "retired"


def entries(
    session: Session,
    project: Project,
    side: Side,
    search: str,
    show: Show,
    window: Window,
    details: DetailFilter = ANY_DETAILS,
) -> Page[DictionaryEntry]:
    """The search covers the concepts' terms, their ids and the terms that they are paired with."""
    shown = _listed(session, project, side, search, show, details)
    if clean_term(search) or details:
        page = page_in_one_pass(session, shown.order_by(*_ALPHABETICAL), window)
    else:
        page = page_from_nearer_end(
            session, shown, _ALPHABETICAL, _total(session, project, side, show, shown), window
        )
    concepts = sorted(lookup.concepts(session, page.items), key=lambda concept: page.items.index(concept.id))
    return Page(dictionary.entries(session, project, concepts), page.total, page.offset, page.limit)


def concept_ids(
    session: Session, project: Project, side: Side, search: str, show: Show, details: DetailFilter
) -> list[int]:
    """All that `entries` lists, on every page."""
    shown = _listed(session, project, side, search, show, details)
    return list(session.scalars(shown.order_by(*_ALPHABETICAL)))


def _listed(
    session: Session, project: Project, side: Side, search: str, show: Show, details: DetailFilter
) -> Select[int]:
    shown = _labels(project, side, show)
    if search := clean_term(search):
        shown = shown.where(Term.concept_id.in_(_found(project, side, search)))
    if details:
        # The sum has the database start from the concepts that pass the filter.
        of_side = Term.lexicon_id + 0 == project.lexicon_id(side)
        return shown.where(of_side, details.holds_for(session, project, side, Term.concept_id))
    return shown if search else shown.where(Term.lexicon_id == project.lexicon_id(side))


def _total(session: Session, project: Project, side: Side, show: Show, shown: Select[int]) -> int:
    if side is Side.TARGET or show in (Show.BULK, Show.RETIRED):
        return length_of(session, shown)
    stored = counts.of(project)
    if show is Show.ALL:
        return stored.total
    return stored.to_review if show is Show.IN_REVIEW else stored.named(show)


def _labels(project: Project, side: Side, show: Show) -> Select[int]:
    """Concept ids, from their preferred terms alone: an index holds all that this reads of those."""
    labels = select(Term.concept_id).where(Term.preferred)
    retired = lookup.of_retired_concept(project, side)
    if show is Show.RETIRED:
        return labels.where(retired)
    labels = labels.where(~retired if side is Side.SOURCE else lookup.in_use(concept_retired=retired))
    if show is Show.ALL:
        return labels
    # Without IS TRUE, Postgres would join the two, and then have to sort them all.
    return labels.where((_source_is if side is Side.SOURCE else _target_is)(project, show).is_(true()))


def _source_is(project: Project, show: Show) -> ColumnElement[bool]:
    if show is Show.BULK:
        return Term.concept_id.in_(select(Pair.concept_id).filter_by(project_id=project.id, bulk=True))
    return Term.concept_id.in_(select(Status.concept_id).where(Status.project_id == project.id, _has(show)))


def _target_is(project: Project, show: Show) -> ColumnElement[bool]:
    paired = select(Term.concept_id).join(Pair).where(Pair.project_id == project.id, Pair.in_force())
    paired = paired.join(
        Status, (Status.concept_id == Pair.concept_id) & (Status.project_id == Pair.project_id)
    )
    own = {
        Show.OPEN: true(),
        Show.TRANSLATED: Pair.approved,
        Show.BULK: Pair.bulk,
        Show.NEAR_MATCH: Pair.relation.is_not(None),
    }
    is_paired = Term.concept_id.in_(
        paired.where(~Status.retired, own[show] if show in own else _has(show)).correlate(None)
    )
    return ~is_paired if show is Show.OPEN else is_paired


def _has(show: Show) -> ColumnElement[bool]:
    return Status.review.is_not(None) if show is Show.IN_REVIEW else Status.in_state(State(show))


def _found(project: Project, side: Side, search: str) -> CompoundSelect[int]:
    if side is Side.SOURCE:
        targets = select(Term.id).where(searching.matches_as_counterpart(search, project.target_lexicon_id))
        by_pair = select(Pair.concept_id).where(Pair.in_force(), Pair.term_id.in_(targets))
    else:
        sources = select(Term.concept_id).where(
            searching.matches_as_counterpart(search, project.source_lexicon_id)
        )
        paired = (
            Pair.in_force(),
            Pair.project_id + 0 == project.id,
            Pair.concept_id.in_(sources.correlate(None)),
        )
        by_pair = select(Term.concept_id).join(Pair).where(*paired)
    return searching.concepts_found(search, project.lexicon_id(side), by_pair)

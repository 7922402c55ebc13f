"""Look up concepts and terms."""

from collections.abc import Sequence
from typing import Any

import regex
from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    and_,
    bindparam,
    exists,
    func,
    or_,
    select,
)
from sqlalchemy.orm import Session, aliased, contains_eager

from termloom.errors import Ambiguous, Conflict, InvalidInput, NotFound
from termloom.formats import clean_term
from termloom.store import Concept, Edit, Origin, Pair, Project, Side, Term
from termloom.store.search import IdOrParameter, holding, starting_with
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX
from termloom_models.text import fold

MAX_SEARCH_WORDS = 12
_LETTER = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}]"

_TERMS = select(Term).join(Term.concept).options(contains_eager(Term.concept))


def in_use(concept_retired: SQLColumnExpression[bool] = Concept.retired) -> ColumnElement[bool]:
    """The term is part of its lexicon today. By default, the query must join terms to their concepts."""
    has_pair = exists().where(Pair.term_id == Term.id, Pair.in_force())
    return and_(~Term.retired, ~concept_retired, or_(Term.origin != Origin.TYPED, has_pair.correlate(Term)))


def of_retired_concept(project: Project, side: Side) -> ColumnElement[bool]:
    """Over a whole lexicon, this is much quicker than a join."""
    return Term.concept_id.in_(select(Concept.id).filter_by(project_id=project.id, side=side, retired=True))


_TERMS_IN_USE = _TERMS.where(Term.id.in_(bindparam("terms")), in_use())
_TERMS_SPELT = (
    _TERMS.where(Term.project_id == bindparam("project"), Term.side == bindparam("side"))
    .where(Term.folded == bindparam("folded"), Term.text == bindparam("text"))
    .order_by(Concept.retired, Term.retired, Term.preferred.desc(), Term.id)
)
_TERM_WITH_ID = _TERMS.where(Term.id == bindparam("id"), Term.project_id == bindparam("project"))
CONCEPTS_WITH_TERMS = (
    select(Concept)
    .join(Concept.terms)
    .options(contains_eager(Concept.terms))
    .order_by(Term.preferred.desc(), Term.id)
)
_CONCEPT_WITH_ID = CONCEPTS_WITH_TERMS.where(
    Concept.id == bindparam("id"), Concept.project_id == bindparam("project")
)


def terms_in_use(session: Session, ids: Sequence[int]) -> Sequence[Term]:
    return session.scalars(_TERMS_IN_USE, {"terms": ids}).all()


def spelt(session: Session, project: Project, side: Side, text: str) -> Sequence[Term]:
    """The terms with exactly this spelling, retired ones too; the likeliest to be meant comes first."""
    which = {"project": project.id, "side": side, "folded": fold(text), "text": text}
    return session.scalars(_TERMS_SPELT, which).all()


def corrections(session: Session, project: Project, side: Side) -> dict[str, Term]:
    """Corrected terms by their former spellings, unless another term has that spelling now."""
    current = aliased(Term)
    in_lexicon = select(current.text).where(current.project_id == project.id, current.side == side)
    rows = session.execute(
        _TERMS.where(Term.project_id == project.id, Term.side == side)
        .add_columns(Edit.before)
        .join(Edit, Edit.corrected_term_id == Term.id)
        .where(Edit.before.not_in(in_lexicon))
        .order_by(Edit.id)
    )
    return {former: term for term, former in rows}


def matches(search: str, project_id: IdOrParameter, side: Side) -> ColumnElement[bool]:
    """Terms that hold every word of the search, whatever their case and accents.

    Nearly all hold any one letter of an alphabet, so that finds the terms that start with it.
    """
    folded = fold(clean_term(search))
    if regex.fullmatch(_LETTER, folded):
        return starting_with(folded, project_id, side)
    return holding(folded.split()[:MAX_SEARCH_WORDS], project_id, side)


def matches_as_translation(search: str, project_id: int, side: Side) -> ColumnElement[bool]:
    """Like `matches`, except that one or two letters of an alphabet must be the whole term."""
    folded = fold(clean_term(search))
    if regex.fullmatch(_LETTER + "{1,2}", folded):
        return and_(Term.project_id == project_id, Term.side == side, Term.folded == folded)
    return matches(search, project_id, side)


def search(session: Session, project: Project, side: Side, text: str, limit: int) -> list[Term]:
    """Each spelling once: the very one typed, then those that start like it, then the shortest."""
    typed = clean_term(text)
    # Asked for apart, since the index that orders the others knows only folded spellings.
    ids = [term.id for term in spelt(session, project, side, typed)]
    ids += session.scalars(
        select(Term.id)
        .where(matches(typed, project.id, side), in_use(concept_retired=of_retired_concept(project, side)))
        .order_by(
            Term.folded.startswith(fold(typed), autoescape=True).desc(), func.length(Term.folded), Term.id
        )
        .limit(limit)
    )
    distinct: dict[str, Term] = {}
    for term in sorted(terms_in_use(session, ids), key=lambda term: ids.index(term.id)):
        distinct.setdefault(term.text, term)
    return list(distinct.values())[:limit]


def concept(session: Session, project: Project, row_id: int) -> Concept:
    if found := session.scalars(_CONCEPT_WITH_ID, {"id": row_id, "project": project.id}).unique().first():
        return found
    raise NotFound("This project has no such term.")


def term(session: Session, project: Project, row_id: int) -> Term:
    if found := session.scalar(_TERM_WITH_ID, {"id": row_id, "project": project.id}):
        return found
    raise NotFound("This project has no such term.")


def concept_with_id(session: Session, project: Project, side: Side, public_id: str) -> Concept:
    concepts = select(Concept).filter_by(project_id=project.id, side=side)
    found = session.scalar(concepts.filter_by(own_id=clean_term(public_id)))
    if found is None and (generated := regex.fullmatch(GENERATED_ID_PREFIX + "([0-9]{1,9})", public_id)):
        found = session.scalar(concepts.filter_by(id=int(generated[1])))
    if found is None:
        raise NotFound(f"The {side} lexicon has no concept with the id “{public_id}”.")
    return found


def sources_spelt(session: Session, project: Project, text: str) -> list[Concept]:
    """The source concepts known by this spelling. Those that have it as a mere synonym give way."""
    terms = [term for term in spelt(session, project, Side.SOURCE, text) if not term.out_of_use]
    return [term.concept for term in terms if term.preferred == terms[0].preferred]


def one_source(session: Session, project: Project, text: str | None, public_id: str | None) -> Concept:
    if public_id:
        named = concept_with_id(session, project, Side.SOURCE, public_id)
        if text and clean_term(text) not in (term.text for term in named.terms):
            raise Conflict(f"The id “{public_id}” belongs to “{named.label}”, not to “{text}”.")
        return named
    if not (text := clean_term(text or "")):
        raise InvalidInput("Give the source term, or its concept's id.")
    concepts = sources_spelt(session, project, text)
    if not concepts:
        raise NotFound(f"“{text}” is not in the source lexicon.")
    if len(concepts) > 1:
        ids = [concept.public_id for concept in concepts]
        raise Ambiguous(f"{len(ids)} concepts are spelt “{text}”. Name one by its id.", ids)
    return concepts[0]


def size(session: Session, project: Project, side: Side) -> int:
    return session.scalar(columns_in_use(project, side, func.count())) or 0


def columns_in_use(project: Project, side: Side, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Plain values of a whole lexicon, which may be too large to load as objects."""
    terms = select(*columns).select_from(Term).join(Term.concept)
    return terms.where(Term.project_id == project.id, Term.side == side, in_use())


def new_term(concept: Concept, text: str, *, preferred: bool, origin: Origin = Origin.LEXICON) -> Term:
    return Term(
        concept=concept,
        project_id=concept.project_id,
        side=concept.side,
        text=text,
        folded=fold(text),
        preferred=preferred,
        origin=origin,
    )

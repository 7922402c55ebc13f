"""Look up concepts and terms."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    and_,
    bindparam,
    func,
    or_,
    select,
)
from sqlalchemy.orm import Session, aliased, contains_eager

from termloom.errors import Ambiguous, Conflict, InvalidInput, NotFound
from termloom.formats import clean_term
from termloom.store import Concept, Edit, Operation, Origin, Pair, Project, Side, Term
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX
from termloom_models.text import fold

GENERATED_ID = re.compile(GENERATED_ID_PREFIX + "([0-9]{1,9})", re.IGNORECASE)

_TERMS = select(Term).join(Term.concept).options(contains_eager(Term.concept))


def in_use(
    term: type[Term] = Term, concept_retired: SQLColumnExpression[bool] = Concept.retired
) -> ColumnElement[bool]:
    """The term is part of its lexicon today. By default, the query must join terms to their concepts."""
    source = aliased(Concept)
    pairs = select(Pair.term_id).join(source, source.id == Pair.concept_id)
    has_pair = pairs.where(Pair.term_id == term.id, Pair.in_force()).correlate(term).exists()
    return and_(~term.retired, ~concept_retired, or_(term.origin != Origin.TYPED, has_pair))


def of_retired_concept(project: Project, side: Side) -> ColumnElement[bool]:
    """Over a whole lexicon, this is much quicker than a join."""
    return Term.concept_id.in_(
        select(Concept.id).filter_by(lexicon_id=project.lexicon_id(side), retired=True)
    )


_TERMS_IN_USE = _TERMS.where(Term.id.in_(bindparam("terms")), in_use())
_TERMS_SPELT = (
    _TERMS.where(Term.lexicon_id == bindparam("lexicon"))
    .where(Term.folded == bindparam("folded"), Term.text == bindparam("text"))
    .order_by(Concept.retired, Term.retired, Term.preferred.desc(), Term.id)
)
_TERMS_FOLDED = _TERMS.where(
    Term.lexicon_id == bindparam("lexicon"), Term.folded.in_(bindparam("folded")), in_use()
).order_by(Term.id)
_TERM_WITH_ID = _TERMS.where(Term.id == bindparam("id"), Term.lexicon_id.in_(bindparam("lexicons")))
CONCEPTS_WITH_TERMS = (
    select(Concept)
    .join(Concept.terms)
    .options(contains_eager(Concept.terms))
    .order_by(Term.preferred.desc(), Term.id)
)
_CONCEPTS_WITH_IDS = CONCEPTS_WITH_TERMS.where(Concept.id.in_(bindparam("concepts")))
_CONCEPT_WITH_ID = CONCEPTS_WITH_TERMS.where(
    Concept.id == bindparam("id"), Concept.lexicon_id.in_(bindparam("lexicons"))
)


def terms_in_use(session: Session, ids: Sequence[int]) -> Sequence[Term]:
    return session.scalars(_TERMS_IN_USE, {"terms": ids}).all() if ids else []


def concepts(session: Session, ids: Collection[int]) -> Sequence[Concept]:
    """With their terms, in no order."""
    return session.scalars(_CONCEPTS_WITH_IDS, {"concepts": list(ids)}).unique().all() if ids else []


def namesakes(session: Session, terms: Sequence[Term]) -> dict[str, list[Term]]:
    """By spelling, for those of these terms whose spelling several distinct concepts in use share."""
    if not terms:
        return {}
    which = {"lexicon": terms[0].lexicon_id, "folded": [term.folded for term in terms]}
    texts, found = {term.text for term in terms}, defaultdict(list)
    for term in session.scalars(_TERMS_FOLDED, which):
        if term.text in texts and term.concept.is_distinct:
            found[term.text].append(term)
    return {text: same for text, same in found.items() if len(same) > 1}


def spelt(session: Session, project: Project, side: Side, text: str) -> Sequence[Term]:
    """The terms with exactly this spelling, retired ones too; the likeliest to be meant comes first."""
    which = {"lexicon": project.lexicon_id(side), "folded": fold(text), "text": text}
    return session.scalars(_TERMS_SPELT, which).all()


def targets_by_spelling(
    session: Session, project: Project, texts: Collection[str] | None = None
) -> dict[str, tuple[int, Origin]]:
    """The id and origin of the first term in use of each spelling, or of these spellings."""
    terms = columns_in_use(project, Side.TARGET, Term.text, Term.id, Term.origin).order_by(Term.id)
    if texts is not None:
        terms = terms.where(Term.folded.in_([fold(text) for text in texts]))
    found: dict[str, tuple[int, Origin]] = {}
    for text, term_id, origin in session.execute(terms):
        found.setdefault(text, (term_id, origin))
    return found


def corrections(session: Session, project: Project, side: Side) -> dict[str, Term]:
    """Corrected terms by their former spellings, unless another term has that spelling now."""
    current = aliased(Term)
    in_lexicon = select(current.text).where(current.lexicon_id == project.lexicon_id(side))
    rows = session.execute(
        _TERMS.where(Term.lexicon_id == project.lexicon_id(side))
        .add_columns(Edit.before)
        .join(Edit, (Edit.term_id == Term.id) & (Edit.operation == Operation.CORRECTED))
        .where(Edit.before.not_in(in_lexicon))
        .order_by(Edit.id)
    )
    return {former: term for term, former in rows}


def concept(session: Session, project: Project, row_id: int) -> Concept:
    if found := session.scalars(_CONCEPT_WITH_ID, _in_project(project, row_id)).unique().first():
        return found
    raise NotFound("This project has no such term.")


def term(session: Session, project: Project, row_id: int) -> Term:
    if found := session.scalar(_TERM_WITH_ID, _in_project(project, row_id)):
        return found
    raise NotFound("This project has no such term.")


def concept_with_id(session: Session, project: Project, side: Side, public_id: str) -> Concept:
    in_lexicon = select(Concept).filter_by(lexicon_id=project.lexicon_id(side))
    found = session.scalar(in_lexicon.filter_by(own_id=clean_term(public_id)))
    if found is None and (generated := GENERATED_ID.fullmatch(public_id)):
        found = session.scalar(in_lexicon.filter_by(id=int(generated[1])))
    if found is None:
        raise NotFound(f"The {side} lexicon has no concept with the id “{public_id}”.")
    return found


def sources_spelt(session: Session, project: Project, text: str) -> list[Concept]:
    """The source concepts known by this spelling. Those that have it as a mere synonym give way.

    Where no term is spelt exactly so, a single concept whose term differs only in case is meant.
    """
    if exact := [term for term in spelt(session, project, Side.SOURCE, text) if not term.out_of_use]:
        return _best_known_as(exact)
    alike = columns_in_use(project, Side.SOURCE, Term).where(Term.folded == fold(text))
    meant = _best_known_as([t for t in session.scalars(alike) if t.text.casefold() == text.casefold()])
    return meant if len(meant) == 1 else []


def _best_known_as(terms: Sequence[Term]) -> list[Concept]:
    preferred = [term for term in terms if term.preferred]
    return list(dict.fromkeys(term.concept for term in preferred or terms))


def one_source(session: Session, project: Project, text: str | None, public_id: str | None) -> Concept:
    if public_id:
        named = concept_with_id(session, project, Side.SOURCE, public_id)
        if text and clean_term(text) not in (term.text for term in named.terms):
            raise Conflict(f"The id “{public_id}” belongs to “{named.label}”, not to “{text}”.")
        return named
    if not (text := clean_term(text or "")):
        raise InvalidInput("Give the source term, or its concept's id.")
    meant = sources_spelt(session, project, text)
    if not meant:
        raise NotFound(f"“{text}” is not in the source lexicon.")
    if len(meant) > 1:
        ids = [concept.public_id for concept in meant]
        raise Ambiguous(f"{len(ids)} concepts are spelt “{text}”. Name one by its id.", ids)
    return meant[0]


def size(session: Session, project: Project, side: Side) -> int:
    return session.scalar(columns_in_use(project, side, func.count())) or 0


def columns_in_use(project: Project, side: Side, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Plain values of a whole lexicon, which may be too large to load as objects."""
    terms = select(*columns).select_from(Term).join(Term.concept)
    return terms.where(Term.lexicon_id == project.lexicon_id(side), in_use())


def source(session: Session, project: Project, row_id: int) -> Concept:
    found = concept(session, project, row_id)
    if project.side_of(found) is not Side.SOURCE:
        raise NotFound("This project has no such source term.")
    return found


def new_term(concept: Concept, text: str, *, preferred: bool, origin: Origin = Origin.LEXICON) -> Term:
    return Term(
        concept=concept,
        lexicon_id=concept.lexicon_id,
        text=text,
        folded=fold(text),
        preferred=preferred,
        origin=origin,
    )


def _in_project(project: Project, row_id: int) -> dict[str, object]:
    return {"id": row_id, "lexicons": [project.lexicon_id(side) for side in Side]}

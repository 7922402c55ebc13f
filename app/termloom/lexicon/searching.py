"""Search a lexicon by a part of a spelling or of an id."""

import regex
from sqlalchemy import ColumnElement, CompoundSelect, Select, and_, func, select, union_all
from sqlalchemy.orm import Session

from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.store import Concept, Project, Side, Term
from termloom.store.search import holding, starting_with
from termloom_models.text import fold

MAX_SEARCH_WORDS = 12
_LETTER = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}]"


def matches(search: str, lexicon_id: int) -> ColumnElement[bool]:
    """Terms that hold every word of the search, whatever their case and accents.

    Nearly all hold any one letter of an alphabet, so that finds the terms that start with it.
    """
    folded = fold(clean_term(search))
    if regex.fullmatch(_LETTER, folded):
        return starting_with(folded, lexicon_id)
    return holding(folded.split()[:MAX_SEARCH_WORDS], lexicon_id)


def matches_as_counterpart(search: str, lexicon_id: int) -> ColumnElement[bool]:
    """Like `matches`, except that one or two letters of an alphabet must be the whole term."""
    folded = fold(clean_term(search))
    if regex.fullmatch(_LETTER + "{1,2}", folded):
        return and_(Term.lexicon_id == lexicon_id, Term.folded == folded)
    return matches(search, lexicon_id)


def concepts_found(search: str, lexicon_id: int, *others: Select[int]) -> CompoundSelect[int]:
    """The ids of those that match by a term or by their id, and of `others`. One may come twice."""
    by_term = select(Term.concept_id).where(matches(search, lexicon_id))
    return union_all(by_term, *_with_id_like(search, lexicon_id), *others)


def _with_id_like(search: str, lexicon_id: int) -> list[Select[int]]:
    """The concepts whose id holds the search. Nearly all hold any one or two letters, so those must be it."""
    concepts = select(Concept.id).where(Concept.lexicon_id == lexicon_id).correlate(None)
    if len(search) < 3 and not regex.search(r"\d", search):
        return [concepts.where(Concept.own_id == search)]
    found = [concepts.where(Concept.own_id.icontains(search, autoescape=True))]
    if generated := lookup.GENERATED_ID.fullmatch(search) or regex.fullmatch("([0-9]{1,9})", search):
        found.append(concepts.where(Concept.id == int(generated[1]), Concept.own_id.is_(None)))
    return found


def best_terms(session: Session, project: Project, side: Side, text: str, limit: int) -> list[Term]:
    """Each meaning once: the very one typed, then those that start like it, then the shortest."""
    typed = clean_term(text)
    # Asked for apart, since the index that orders the others knows only folded spellings.
    ids = [term.id for term in lookup.spelt(session, project, side, typed)]
    ids += session.scalars(
        select(Term.id)
        .where(
            matches(typed, project.lexicon_id(side)),
            lookup.in_use(concept_retired=lookup.of_retired_concept(project, side)),
        )
        .order_by(
            Term.folded.startswith(fold(typed), autoescape=True).desc(), func.length(Term.folded), Term.id
        )
        .limit(limit)
    )
    distinct: dict[tuple[str, int], Term] = {}
    for term in sorted(lookup.terms_in_use(session, ids), key=lambda term: ids.index(term.id)):
        is_new = all(text != term.text for text, _ in distinct)
        if is_new or term.concept.is_distinct:
            distinct.setdefault((term.text, term.concept_id), term)
    return list(distinct.values())[:limit]

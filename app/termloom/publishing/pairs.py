"""Find approved pairs by a term of either side."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.errors import InvalidInput
from termloom.exports import records
from termloom.formats import clean_term
from termloom.formats.writers import ExportedConcept
from termloom.publishing import forms
from termloom.store import Pair, Project, Side, Term
from termloom.store.tables.base import Json
from termloom_models.text import fold

_ALIKE = Term.lexicon_id == bindparam("lexicon"), Term.folded == bindparam("folded")
_SOURCES = select(Term.concept_id).where(*_ALIKE)
_PAIRED = select(Pair.concept_id).where(Pair.term_id.in_(select(Term.id).where(*_ALIKE)), Pair.approved)


def with_term(session: Session, project: Project, side: Side, text: str) -> list[Json]:
    """Case is ignored and accents are not. The very spelling comes first, then preferred terms."""
    if not (text := clean_term(text)):
        raise InvalidInput("Give the term to look up.")
    # A term that is kept untranslated is its own target, so the sources are asked for either side.
    ids = set(session.scalars(_SOURCES, {"lexicon": project.source_lexicon_id, "folded": fold(text)}))
    if side is Side.TARGET:
        ids.update(session.scalars(_PAIRED, {"lexicon": project.target_lexicon_id, "folded": fold(text)}))
    found = [
        (fit, concept_id, record)
        for concept_id, record in records.records_of(session, project, ids).items()
        if record.translations and (fit := _fit(record, side, text))
    ]
    return [forms.of_record(project, record) for *_, record in sorted(found, key=lambda each: each[:2])]


def _fit(record: ExportedConcept, side: Side, text: str) -> tuple[bool, bool] | None:
    terms = record.sources if side is Side.SOURCE else record.targets
    fits = (
        (term != text, place > 0) for place, term in enumerate(terms) if _caseless(term) == _caseless(text)
    )
    return min(fits, default=None)


def _caseless(text: str) -> str:
    return text.casefold().replace("’", "'")

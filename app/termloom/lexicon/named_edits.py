"""Edits from a program, which knows a concept's terms by their spellings and not by their rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions.review_rules import Voice
from termloom.details.by_hand import DetailChanges
from termloom.errors import Conflict, InvalidInput
from termloom.formats import clean_term
from termloom.lexicon import editing
from termloom.store import Concept, Project, Term, User


@dataclass(frozen=True)
class NamedEdits:
    """What is left out does not change."""

    term: str | None = None
    corrections: Mapping[str, str] = field(default_factory=dict)
    new_synonym: str = ""
    retired_synonyms: Mapping[str, bool] = field(default_factory=dict)
    definition: str | None = None
    retired: bool | None = None
    details: DetailChanges = field(default_factory=DetailChanges)


def revise(
    session: Session, project: Project, user: User, concept: Concept, wanted: NamedEdits, voice: Voice
) -> bool:
    """Says whether a part is only a proposal to a reviewer."""
    projects.lock_for_change(session, project)
    preferred = concept.terms[0]
    spellings = {_spelt(concept, old).id: new for old, new in wanted.corrections.items()}
    if wanted.term is not None and spellings.setdefault(preferred.id, wanted.term) != wanted.term:
        raise InvalidInput(f"“{preferred.text}” has two corrections. Give only one.")
    retired = {_spelt(concept, text).id: is_retired for text, is_retired in wanted.retired_synonyms.items()}
    if preferred.id in retired:
        raise InvalidInput(f"“{preferred.text}” is the preferred term. It is retired with its whole concept.")
    if wanted.retired is not None:
        retired[preferred.id] = wanted.retired
    form = editing.ConceptForm(
        spellings, retired, wanted.new_synonym, wanted.definition, details=wanted.details
    )
    return editing.revise(session, project, user, concept, form, voice)


def _spelt(concept: Concept, text: str) -> Term:
    for term in concept.terms:
        if term.text == clean_term(text):
            return term
    raise Conflict(f"“{concept.label}” has no term “{text}”. Someone may have corrected it meanwhile.")

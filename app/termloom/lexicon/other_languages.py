"""The approved translations of a project's siblings. Nothing else of a sibling's work is ever read.

A blind or proposed answer makes no approved pair until it is settled.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.lexicon.dictionary import Counterpart
from termloom.projects import termbase
from termloom.store import Concept, Pair, Project, Term, User

_OF_CONCEPT = (
    select(Project, Term, Pair.bulk)
    .select_from(Pair)
    .join(Project, Project.id == Pair.project_id)
    .join(Term, Term.id == Pair.term_id)
    .where(Pair.concept_id == bindparam("concept"), Pair.project_id != bindparam("project"), Pair.approved)
    .order_by(Pair.project_id, Pair.place)
)


@dataclass(frozen=True)
class SiblingTranslations:
    project: Project
    # The preferred one first.
    translations: list[Counterpart]


def of(session: Session, project: Project, reader: User, concept: Concept) -> list[SiblingTranslations]:
    """Those siblings that have translated the concept, and that the reader may see."""
    found: dict[int, SiblingTranslations] = {}
    for sibling, term, bulk in session.execute(_OF_CONCEPT, {"concept": concept.id, "project": project.id}):
        if permissions.may(reader, Action.VIEW, sibling):
            language = found.setdefault(sibling.id, SiblingTranslations(sibling, []))
            language.translations.append(Counterpart(term, bulk=bulk))
    return list(found.values())


def for_training(
    session: Session, project: Project, labels: Mapping[int, str]
) -> dict[str, Sequence[tuple[str, str]]]:
    """As `Task.other_languages`, for the source concepts that `labels` spells by their ids."""
    approved = select(Pair.concept_id, Term.text).join(Term).where(Pair.approved)
    found: dict[str, Sequence[tuple[str, str]]] = {}
    for sibling in termbase.siblings(session, project):
        its_own = approved.where(Pair.project_id == sibling.id).order_by(Pair.concept_id, Pair.place)
        if pairs := [(labels[id], text) for id, text in session.execute(its_own) if id in labels]:
            found[sibling.target_language] = pairs
    return found

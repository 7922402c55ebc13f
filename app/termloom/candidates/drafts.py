"""The translations that files propose. Each is offered for its own concept alone."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from termloom.store import Concept, ImportedDraft, Project, Term
from termloom.store.search import IdOrParameter


def in_use(target_lexicon_id: IdOrParameter) -> ColumnElement[bool]:
    """To retire a term is to retire the drafts of its spelling too."""
    term, concept = aliased(Term), aliased(Concept)
    spelt = (
        term.lexicon_id == target_lexicon_id,
        term.folded == ImportedDraft.folded,
        term.text == ImportedDraft.text,
    )
    return ~exists().where(*spelt, concept.id == term.concept_id, term.retired | concept.retired)


_DRAFTS = (
    select(ImportedDraft.concept_id, ImportedDraft.text)
    .where(in_use(bindparam("lexicon")))
    .order_by(ImportedDraft.id)
)
_OF_PROJECT = _DRAFTS.where(ImportedDraft.project_id == bindparam("project"))
_OF_CONCEPTS = _DRAFTS.where(
    ImportedDraft.project_id + 0 == bindparam("project"), ImportedDraft.concept_id.in_(bindparam("concepts"))
)


def of(
    session: Session, project: Project, concept_ids: Collection[int] | None = None
) -> dict[int, list[str]]:
    """By concept id; of all concepts if none are named."""
    which = {"project": project.id, "lexicon": project.target_lexicon_id, "concepts": list(concept_ids or ())}
    found = defaultdict(list)
    for concept_id, text in session.execute(_OF_PROJECT if concept_ids is None else _OF_CONCEPTS, which):
        found[concept_id].append(text)
    return found


def of_any(session: Session, project: Project, concepts: Collection[Concept]) -> list[str]:
    by_concept = of(session, project, [concept.id for concept in concepts]) if concepts else {}
    return [text for texts in by_concept.values() for text in texts]


def exist(session: Session, project: Project) -> bool:
    return bool(
        session.scalar(_OF_PROJECT.limit(1), {"project": project.id, "lexicon": project.target_lexicon_id})
    )

"""Drafts: those that files propose, each for its own concept alone, and what became of a model's."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from termloom.candidates.providers import switches
from termloom.candidates.ranking import MEMORY, MODEL, Ranked
from termloom.lexicon import corpora, lookup
from termloom.store import Concept, ImportedDraft, Project, Term
from termloom.store.batches import in_batches
from termloom_models.text import fold


def in_use(target_lexicon_id: int | ColumnElement[int]) -> ColumnElement[bool]:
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
_SPELT = (
    select(Term.text, Term.id, lookup.in_use(), Term.retired | Concept.retired)
    .join(Term.concept)
    .where(Term.lexicon_id == bindparam("lexicon"), Term.folded.in_(bindparam("folded")))
    .order_by(Term.id)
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


def become_terms(session: Session, project: Project, texts: Sequence[str]) -> dict[str, int | None]:
    """Of these drafts, those that are terms by now: with the term's id, or None if it has been retired."""
    found: dict[str, int | None] = {}
    for batch in in_batches(texts):
        which = {"lexicon": project.target_lexicon_id, "folded": [fold(text) for text in batch]}
        for text, term_id, is_in_use, is_retired in session.execute(_SPELT, which):
            if (is_in_use or is_retired) and not found.get(text):
                found[text] = term_id if is_in_use else None
    return found


def as_of_today(session: Session, project: Project, lines: Sequence[Ranked]) -> list[Ranked]:
    """A model knows neither the terms that came after its training nor those that were retired before it."""
    lines = _without_producers_that_are_gone(session, project, lines)
    terms = become_terms(session, project, [line.text for line in lines if line.producer])
    return [
        line._replace(term_id=terms[line.text], producer=None, built_from=())
        if line.producer and line.text in terms
        else line
        for line in lines
    ]


def _without_producers_that_are_gone(
    session: Session, project: Project, lines: Sequence[Ranked]
) -> Sequence[Ranked]:
    """The live model may be one from before an engine was switched off or the memory was removed."""
    gone = {line.producer for line in lines} - {None, MODEL}
    if gone - {MEMORY}:
        gone -= set(switches.names_on(session, project))
    if MEMORY in gone and corpora.has_memory(session, project):
        gone.remove(MEMORY)
    return [line for line in lines if line.producer not in gone]


def exist(session: Session, project: Project) -> bool:
    return bool(
        session.scalar(_OF_PROJECT.limit(1), {"project": project.id, "lexicon": project.target_lexicon_id})
    )

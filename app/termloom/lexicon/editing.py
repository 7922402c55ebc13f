"""Changes that people make to a lexicon by hand. Each is recorded in its concept's history."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying
from termloom.errors import Conflict, InvalidInput
from termloom.formats import clean_prose, clean_term
from termloom.lexicon import lookup
from termloom.store import Concept, Decision, Edit, Origin, Pair, Project, Side, Term, User
from termloom.store.visibility import WITH_PENDING
from termloom_models.text import fold


def add_concept(
    session: Session,
    project: Project,
    user: User,
    side: Side,
    text: str,
    own_id: str = "",
    definition: str = "",
) -> Concept:
    text, own_id = _required(text), clean_term(own_id)
    projects.lock_for_change(session, project)
    holders = select(Concept.id).filter_by(project_id=project.id, side=side, own_id=own_id)
    if own_id and session.scalar(holders, execution_options=WITH_PENDING):
        raise Conflict(f"Another concept has the id “{own_id}”.")
    twins = lookup.spelt(session, project, side, text)
    if not own_id and any(twin.origin is not Origin.TYPED for twin in twins):
        raise Conflict(f"“{text}” is already in the {side} lexicon. To add another meaning, give it an id.")
    concept = Concept(
        project_id=project.id, side=side, own_id=own_id or None, definition=clean_prose(definition) or None
    )
    session.add(lookup.new_term(concept, text, preferred=True))
    _commit(session, project, user, concept, "added", after=text)
    return concept


def add_synonym(session: Session, project: Project, user: User, concept: Concept, text: str) -> None:
    text = _required(text)
    projects.lock_for_change(session, project)
    _require_new(concept, text)
    session.add(lookup.new_term(concept, text, preferred=False))
    _commit(session, project, user, concept, "added the synonym", after=text)


def define(session: Session, project: Project, user: User, concept: Concept, definition: str) -> None:
    projects.lock_for_change(session, project)
    before, concept.definition = concept.definition, clean_prose(definition) or None
    if before != concept.definition:
        _commit(session, project, user, concept, Edit.DEFINED, before, concept.definition)
    session.commit()


def correct(session: Session, project: Project, user: User, term: Term, text: str) -> None:
    """Respell a term. Its pairs follow it; the decisions keep the text that was seen."""
    text = _required(text)
    projects.lock_for_change(session, project)
    if text != term.text:
        _require_new(term.concept, text)
        twins = lookup.spelt(session, project, term.side, text)
        if not term.concept.own_id and any(twin.origin is not Origin.TYPED for twin in twins):
            raise Conflict(f"“{text}” is already in the {term.side} lexicon. Use that one, and retire this.")
        for concept in _sources_paired_with(session, [term]):
            twin = (
                select(Pair).join(Term).where(Pair.concept_id == concept.id, Pair.approved, Term.text == text)
            )
            if session.scalar(twin):
                raise Conflict(f"“{concept.label}” already has the translation “{text}”. Remove one instead.")
        before, term.text, term.folded = term.text, text, fold(text)
        _commit(session, project, user, term.concept, "corrected", before, text, term.id)
    session.commit()


def set_retired(session: Session, project: Project, user: User, term: Term, retired: bool) -> None:
    """Take a term out of use, or bring it back. A preferred term takes its whole concept along."""
    projects.lock_for_change(session, project)
    subject = term.concept if term.preferred else term
    if subject.retired != retired:
        subject.retired = retired
        for concept in _sources_paired_with(session, term.concept.terms):
            applying.settle(session, concept)
        action = Edit.RETIRED if retired else "restored"
        _commit(session, project, user, term.concept, action, after=term.text)
    session.commit()


def _sources_paired_with(session: Session, terms: list[Term]) -> list[Concept]:
    ids = [term.id for term in terms]
    imported = select(Pair.concept_id).where(Pair.term_id.in_(ids))
    decided = select(Decision.concept_id).where(Decision.term_id.in_(ids))
    return list(session.scalars(select(Concept).where(Concept.id.in_(imported.union(decided)))))


def _required(text: str) -> str:
    if cleaned := clean_term(text):
        return cleaned
    raise InvalidInput("A term cannot be empty.")


def _require_new(concept: Concept, text: str) -> None:
    if any(term.text == text for term in concept.terms):
        raise Conflict(f"This concept already has the term “{text}”.")


def _commit(
    session: Session,
    project: Project,
    user: User,
    concept: Concept,
    action: str,
    before: str | None = None,
    after: str | None = None,
    corrected_term_id: int | None = None,
) -> None:
    session.flush()
    edit = Edit(action=action, before=before, after=after, corrected_term_id=corrected_term_id)
    edit.concept_id, edit.user = concept.id, user
    session.add(edit)
    project.revision += 1
    session.commit()

"""Changes that people make to a lexicon by hand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying, log, outdated
from termloom.decisions.review_rules import Voice
from termloom.details import by_hand
from termloom.details.by_hand import DetailChanges
from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.formats import clean_prose, clean_term
from termloom.lexicon import edits, lookup, proposed_edits, shared_source
from termloom.store import Concept, Decision, Edit, Operation, Origin, Pair, Project, Side, Term, User
from termloom.store.visibility import WITH_PENDING


@dataclass(frozen=True)
class ConceptForm:
    """What a concept's form holds when it is saved. What is left out, or is as before, does not change."""

    # By term id.
    spellings: Mapping[int, str] = field(default_factory=dict)
    # By term id: whether it is to be out of use. A preferred term takes its whole concept along.
    retired: Mapping[int, bool] = field(default_factory=dict)
    new_synonym: str = ""
    definition: str | None = None
    # The project's revision when the form was shown.
    version: int | None = None
    details: DetailChanges = field(default_factory=DetailChanges)


def add_concept(
    session: Session,
    project: Project,
    user: User,
    side: Side,
    text: str,
    own_id: str = "",
    definition: str = "",
) -> Concept:
    """A translation of this spelling that was only typed becomes the concept, and keeps its pairs."""
    text, own_id, definition = _required(text), clean_term(own_id), clean_prose(definition)
    projects.lock_for_change(session, project)
    holders = select(Concept.id).filter_by(lexicon_id=project.lexicon_id(side), own_id=own_id)
    if own_id and session.scalar(holders, execution_options=WITH_PENDING):
        raise Conflict(f"Another concept has the id “{own_id}”.")
    twins = lookup.spelt(session, project, side, text)
    typed = next((twin for twin in twins if twin.origin is Origin.TYPED and not twin.out_of_use), None)
    if not own_id and any(twin.origin is not Origin.TYPED for twin in twins):
        raise Conflict(f"“{text}” is already in the {side} lexicon. To add another meaning, give it an id.")
    if typed and typed.preferred:
        concept = typed.concept
        changes = [_edit(Operation.LISTED, concept, typed, Origin.TYPED, Origin.LEXICON)]
    else:
        concept, changes = Concept(lexicon_id=project.lexicon_id(side)), []
        session.add(lookup.new_term(concept, text, preferred=True))
        session.flush()
    changes.append(_edit(Operation.ADDED, concept, after=text))
    if own_id:
        changes.append(_edit(Operation.IDENTIFIED, concept, None, concept.own_id, own_id))
    if definition:
        changes.append(_edit(Operation.DEFINED, concept, None, concept.definition, definition))
    _commit(session, project, user, changes)
    return concept


def revise(
    session: Session, project: Project, user: User, concept: Concept, form: ConceptForm, voice: Voice
) -> bool:
    """Save all of it as one action, or none. Says whether a part is only a proposal to a reviewer.

    Pairs follow a corrected term, while decisions keep the text that was seen.
    """
    projects.lock_for_change(session, project)
    if form.version is not None:
        outdated.require_unedited(session, project, user, concept, form.version)
    changes = list(changes_to_terms(session, project, concept, form))
    proposals: list[Decision] = []
    if changes and form.version is not None:
        outdated.require_same_pairs(session, project, user, concept, form.version)
    if changes and voice is Voice.ANNOTATOR:
        changes, proposals = proposed_edits.split(session, project, user, concept, changes)
    changes += by_hand.edits(session, project, user, concept, form.details)
    if synonym := clean_term(form.new_synonym):
        _require_new(synonym, [*(term.text for term in concept.terms), *(each.after for each in changes)])
        session.add(term := lookup.new_term(concept, synonym, preferred=False))
        session.flush()
        changes.append(_edit(Operation.ADDED, concept, term, after=synonym))
    if form.definition is not None:
        definition = clean_prose(form.definition) or None
        # A form gives the definition back, cleaned, even if nobody has touched it.
        if definition != (clean_prose(concept.definition or "") or None):
            changes.append(_edit(Operation.DEFINED, concept, None, concept.definition, definition))
    _commit(session, project, user, changes, proposals)
    return bool(proposals)


def changes_to_terms(
    session: Session, project: Project, concept: Concept, form: ConceptForm
) -> Iterator[Edit]:
    terms = {term.id: term for term in concept.terms}
    if (form.spellings.keys() | form.retired.keys()) - terms.keys():
        raise NotFound("This concept has no such term.")
    taken: list[str | None] = [term.text for term in concept.terms]
    for term_id, spelling in form.spellings.items():
        term, text = terms[term_id], _required(spelling)
        if text != term.text:
            _require_new(text, taken)
            _require_no_twin(session, project, term, text)
            taken.append(text)
            yield _edit(Operation.CORRECTED, concept, term, term.text, text)
    for term_id, retired in form.retired.items():
        term = terms[term_id]
        if retired != term.is_marked_retired:
            operation = Operation.RETIRED if retired else Operation.RESTORED
            yield _edit(operation, concept, None if term.preferred else term, after=term.text)


def _require_no_twin(session: Session, project: Project, term: Term, text: str) -> None:
    side = project.side_of(term)
    twins = lookup.spelt(session, project, side, text)
    if not term.concept.own_id and any(twin.origin is not Origin.TYPED for twin in twins):
        raise Conflict(f"“{text}” is already in the {side} lexicon. Use that one, and retire this.")
    paired = select(Pair.concept_id).filter_by(term_id=term.id)
    doubled = select(Pair).where(
        Pair.concept_id.in_(paired), Pair.approved, Pair.term_id.in_([t.id for t in twins])
    )
    if pair := session.scalar(doubled):
        raise Conflict(f"“{pair.concept.label}” already has the translation “{text}”. Remove one instead.")


def _required(text: str) -> str:
    if cleaned := clean_term(text):
        return cleaned
    raise InvalidInput("A term cannot be empty.")


def _require_new(text: str, taken: Sequence[str | None]) -> None:
    if text in taken:
        raise Conflict(f"This concept already has the term “{text}”.")


def _edit(
    operation: Operation,
    concept: Concept,
    term: Term | None = None,
    before: str | None = None,
    after: str | None = None,
) -> Edit:
    term_id = term.id if term else None
    return Edit(operation=operation, concept_id=concept.id, term_id=term_id, before=before, after=after)


def _commit(
    session: Session,
    project: Project,
    user: User,
    changes: Sequence[Edit],
    proposals: Sequence[Decision] = (),
) -> None:
    for change in changes:
        change.user_id = user.id
    edits.carry_out(session, changes)
    log.append(session, project, [*changes, *proposals])
    proposed_on = {each.concept_id or 0 for each in proposals}
    applying.apply(session, project, edits.concepts_affected(session, project, changes) | proposed_on)
    shared_source.spread(session, project, changes)
    session.commit()

"""An annotator's edit must not change a pair that a reviewer has settled. It becomes a proposal instead."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy.orm import Session

from termloom.decisions import answers, applying, history, review_rules, undoing
from termloom.decisions.answers import Answer
from termloom.decisions.replay import Outcome, Result
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict
from termloom.store import Comment, Concept, Decision, Edit, Operation, Origin, Project, Side, User, Verdict


def split(
    session: Session, project: Project, user: User, concept: Concept, edits: list[Edit]
) -> tuple[list[Edit], list[Decision]]:
    """The edits of a concept's terms that need no reviewer, and the decisions that propose the others."""
    is_source = project.side_of(concept) is Side.SOURCE
    ids = {concept.id} if is_source else applying.sources_of(session, project, [concept.id])
    histories = history.of_many(session, project.id, ids)
    outcomes = {id: histories[id].outcome() for id in sorted(ids)}
    if is_source:
        is_guarded = guards_source(project, outcomes[concept.id])
        return ([], [_on_source(session, project, user, concept, edits)]) if is_guarded else (edits, [])
    guarded = [
        id
        for id, outcome in outcomes.items()
        if review_rules.only_proposes(project, outcome, Voice.ANNOTATOR)
    ]
    edited = {term.id for term in concept.terms for edit in edits if edit.term_id in (None, term.id)}
    if any(edited & set(histories[id].retired_translations()) for id in guarded):
        raise Conflict(
            "That would bring back a translation that a reviewer has settled. Ask a reviewer to do it."
        )
    settled = {term_id for id in guarded for term_id in edited & outcomes[id].result.in_force.keys()}
    if not settled:
        return edits, []
    guarded_edits = [edit for edit in edits if edit.term_id in (None, *settled)]
    proposals = []
    for id, outcome in outcomes.items():
        source = session.get_one(Concept, id)
        proposals += _earlier_wishes_undone(outcome, user, settled)
        steps = _steps_on_targets(session, project, source, concept, outcome.result, guarded_edits)
        proposals += (_proposal(user, source, *step) for step in steps)
    return [edit for edit in edits if edit not in guarded_edits], proposals


def guards_source(project: Project, outcome: Outcome) -> bool:
    """Whether it takes a reviewer to correct or retire the terms of a source concept with this outcome."""
    is_exported = outcome.result.exported != Result().exported
    return is_exported and review_rules.only_proposes(project, outcome, Voice.ANNOTATOR)


def _earlier_wishes_undone(outcome: Outcome, user: User, term_ids: Collection[int]) -> list[Decision]:
    """A second correction of a term takes the place of the first."""
    own = [each for each in outcome.waiting if each.user_id == user.id]
    actions = {each.revision for each in own if each.verdict is Verdict.REJECT and each.term_id in term_ids}
    return [undoing.reversal(each, user.id) for each in own if each.revision in actions]


def _on_source(
    session: Session, project: Project, user: User, concept: Concept, edits: Sequence[Edit]
) -> Decision:
    """No verdict respells or retires a source term, so the reviewer gets the wish as a comment."""
    wishes = [
        f"correct “{edit.before}” to “{edit.after}”"
        if edit.operation is Operation.CORRECTED
        else f"{'retire' if edit.operation is Operation.RETIRED else 'restore'} “{edit.after}”"
        for edit in edits
    ]
    if concept.retired:
        raise Conflict("A reviewer has settled this term. Ask a reviewer to restore or correct it.")
    session.add(
        Comment(
            project_id=project.id, concept_id=concept.id, user=user, text=f"Please {', and '.join(wishes)}."
        )
    )
    return _proposal(user, concept, Verdict.UNSURE)


def _steps_on_targets(
    session: Session,
    project: Project,
    source: Concept,
    target: Concept,
    result: Result,
    edits: Sequence[Edit],
) -> Iterator[tuple[Verdict, int, str, str | None]]:
    """To drop each edited translation of the source, and to take its corrected spelling in its place."""
    for term in target.terms:
        own = [edit for edit in edits if edit.term_id in (None, term.id)]
        if not own or term.id not in result.in_force:
            continue
        yield Verdict.REJECT, term.id, term.text, None
        if [edit.operation for edit in own] == [Operation.CORRECTED]:
            exact = Verdict.PREFER if term.id == result.preferred else Verdict.SYNONYM
            answer = Answer(Verdict(result.relations.get(term.id) or exact), own[0].after)
            corrected = answers.known_target(session, project, source, answer)
            corrected = corrected or answers.new_target(session, project, source, answer)
            yield (
                answer.verdict,
                corrected.id,
                corrected.text,
                term.text if corrected.origin is Origin.TYPED else None,
            )


def _proposal(
    user: User,
    source: Concept,
    verdict: Verdict,
    term_id: int | None = None,
    text: str | None = None,
    corrects: str | None = None,
) -> Decision:
    return Decision(
        concept_id=source.id,
        user_id=user.id,
        verdict=verdict,
        term_id=term_id,
        source_text=source.label,
        target_text=text,
        before=corrects,
        proposed=True,
    )

"""A ruling that approves a proposed correction respells the term itself, which so keeps its concept and id.

The proposal rejects the term, and gives a typed one whose `before` is the old spelling. A ruling on that one
is turned to the old term, and takes over `before`. The new spelling holds for as long as the ruling stands.
"""

from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.decisions import applying, log
from termloom.decisions.history import History
from termloom.decisions.replay import Outcome
from termloom.lexicon import edits
from termloom.store import Change, Decision, Edit, Operation, Project, Term, Verdict


def turn_to_old_term(session: Session, outcome: Outcome, decision: Decision) -> None:
    """If the new decision is a ruling that approves a proposed correction."""
    if not decision.ruling or decision.verdict is Verdict.REJECT:
        return
    spellings = {each.before for each in outcome.waiting if each.before and each.term_id == decision.term_id}
    for id in outcome.result.in_force if spellings else ():
        term = session.get_one(Term, id)
        if term.text in spellings and all(each.text != decision.target_text for each in term.concept.terms):
            decision.term_id, decision.before = term.id, term.text


def write(session: Session, project: Project, told: History, steps: Sequence[Decision]) -> History:
    """Log one action on one concept, with the respellings that follow from it. Returns the history then."""
    concept_id, respellings = steps[-1].concept_id or 0, list(_respellings(session, told, steps))
    log.append(session, project, [*respellings, *steps])
    if respellings:
        edits.carry_out(session, respellings)
        applying.apply(session, project, edits.concepts_affected(session, project, respellings))
    return applying.apply(session, project, [concept_id])[concept_id]


def _respellings(session: Session, told: History, steps: Sequence[Decision]) -> Iterator[Edit]:
    now, then = _approved(told.changes), _approved([*told.changes, *steps])
    wanted = [(each, each.before, each.target_text) for each in then if each not in now]
    for ruling in now:
        if ruling not in then and not _is_built_on(session, ruling, steps[-1]):
            wanted.append((ruling, ruling.target_text, ruling.before))
            # A reviewer who goes back and types the old spelling means the old term.
            if steps[-1].term_id and steps[-1].target_text == ruling.before:
                steps[-1].term_id = ruling.term_id
    for ruling, old, new in wanted:
        term = session.get_one(Term, ruling.term_id)
        # Or else someone has corrected it again meanwhile.
        if term.text == old:
            edit = Edit(operation=Operation.CORRECTED, concept_id=term.concept_id, term_id=term.id)
            edit.user_id, edit.before, edit.after = steps[-1].user_id, old, new
            yield edit


def _approved(changes: Sequence[Change]) -> list[Decision]:
    standing = log.standing(changes)
    return [each for each in standing if isinstance(each, Decision) and each.ruling and each.before]


def _is_built_on(session: Session, ruling: Decision, new: Decision) -> bool:
    """Whether a later answer, on any concept, gives the term in its new spelling."""
    later = select(Decision.id).filter_by(term_id=ruling.term_id, target_text=ruling.target_text)
    later = later.where(Decision.id > ruling.id, Decision.verdict != Verdict.REJECT, log.stands())
    return new.term_id == ruling.term_id or session.scalar(later.limit(1)) is not None

"""Put a term that had no match back in the queue, when a model has a strong candidate that nobody saw."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.candidates.ranking import Ranked
from termloom.decisions import applying, history, log
from termloom.store import Decision, Project, Returned, State, Status, Verdict
from termloom.store.batches import in_batches

STRONG = 0.5


def bring_back(session: Session, project: Project, best: Mapping[int, Ranked]) -> None:
    """`best` is the first candidate by concept id. The caller holds the project's lock, and commits."""
    unmatched = select(Status.concept_id).filter_by(
        project_id=project.id, retired=False, state=State.NO_MATCH
    )
    ids = [id for id in session.scalars(unmatched) if id in best and best[id].score >= STRONG]
    returning = []
    for batch in in_batches(ids):
        for concept_id, told in history.of_many(session, project.id, batch).items():
            refusals = (
                each for each in told.changes if isinstance(each, Decision) and each.verdict is Verdict.NONE
            )
            seen = {text for refusal in refusals for text in refusal.shown or ()}
            rejected = told.outcome().result.rejected
            seen |= {each.target_text or "" for each in rejected.values() if isinstance(each, Decision)}
            if best[concept_id].text not in seen and best[concept_id].term_id not in rejected:
                returning.append(concept_id)
    log.append(session, project, [Returned(concept_id=id) for id in sorted(returning)])
    applying.apply(session, project, returning)

"""Put a term that had no match back in the queue, when a model has a strong candidate that nobody saw."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.candidates.offers import Ranked
from termloom.decisions import applying
from termloom.store import Concept, Decision, Pair, Project, State, Verdict

STRONG = 0.5


def bring_back(session: Session, project: Project, best: Mapping[int, Ranked]) -> None:
    """`best` is the first candidate by concept id. The caller holds the project's lock, and commits."""
    strong = {concept_id: ranked.term_id for concept_id, ranked in best.items() if ranked.score >= STRONG}
    refusals = session.execute(
        select(Decision.concept_id, Decision.id, Decision.passed_over)
        .join(Decision.concept)
        .where(Concept.project_id == project.id, Concept.state == State.NO_MATCH)
        .where(Decision.verdict == Verdict.NONE)
        .order_by(Decision.id)
    ).all()
    newest = {concept_id: decision_id for concept_id, decision_id, _ in refusals}
    seen = {concept_id for concept_id, _, shown in refusals if strong.get(concept_id) in (shown or ())}
    for concept_id in sorted((strong.keys() & newest.keys()) - seen):
        judged = select(Pair.id).filter_by(concept_id=concept_id, term_id=strong[concept_id], rejected=True)
        if not session.scalar(judged):
            concept = session.get_one(Concept, concept_id)
            concept.returned_after = newest[concept_id]
            applying.settle(session, concept)
            project.revision += 1

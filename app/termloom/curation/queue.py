"""Choose the next term for an annotator, and keep it from the others meanwhile."""

from datetime import timedelta

from sqlalchemy import ScalarSelect, Select, delete, exists, func, select
from sqlalchemy.orm import Session, aliased

from termloom.curation import projects
from termloom.store import Concept, Decision, Project, Reservation, Shortlist, Side, State, User, Verdict, now

RESERVED_FOR = timedelta(minutes=10)


def next_term(session: Session, project: Project, user: User) -> Concept | None:
    """The surest open term. Those that the person skipped come last, the oldest skip first."""
    projects.lock_for_change(session, project)
    free = _free_terms(project, user)
    skipped = _last_skip(user)
    fresh = free.where(skipped.is_(None))
    choices = [
        # Reloading the page must not bring another term, even if a new model has gone live.
        fresh.join(Reservation).where(Reservation.project_id == project.id, Reservation.user_id == user.id),
        fresh.join(Shortlist)
        .where(Shortlist.model_id == project.live_model_id)
        .order_by(Shortlist.best_score.desc(), Shortlist.concept_id.desc()),
        fresh.order_by(Concept.id),
        free.order_by(skipped),
    ]
    concept = next(filter(None, (session.scalar(choice.limit(1)) for choice in choices)), None)
    _reserve(session, project, user, concept)
    session.commit()
    return concept


def hold(session: Session, project: Project, user: User, concept: Concept) -> None:
    """Reserve a term that the person opened themselves."""
    projects.lock_for_change(session, project)
    _reserve(session, project, user, concept)
    session.commit()


def was_skipped(session: Session, user: User, concept: Concept) -> bool:
    return session.scalar(select(_last_skip(user)).select_from(Concept).filter_by(id=concept.id)) is not None


def _free_terms(project: Project, user: User) -> Select[Concept]:
    other = aliased(Reservation)
    held = exists().where(other.concept_id == Concept.id, other.user_id != user.id, other.expires_at > now())
    return (
        select(Concept)
        .filter_by(project_id=project.id, side=Side.SOURCE, state=State.OPEN)
        .where(~Concept.retired, ~held)
    )


def _last_skip(user: User) -> ScalarSelect[int]:
    reversal = aliased(Decision)
    return (
        select(func.max(Decision.id))
        .filter_by(concept_id=Concept.id, user_id=user.id, verdict=Verdict.SKIP)
        .where(~exists().where(reversal.undoes_id == Decision.id))
        .correlate(Concept)
        .scalar_subquery()
    )


def _reserve(session: Session, project: Project, user: User, concept: Concept | None) -> None:
    session.execute(delete(Reservation).filter_by(project_id=project.id, user_id=user.id))
    if concept:
        session.add(
            Reservation(
                project_id=project.id, user_id=user.id, concept_id=concept.id, expires_at=now() + RESERVED_FOR
            )
        )

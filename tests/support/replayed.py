"""What is stored about a project's source concepts, and whether it follows from the log."""

from collections import Counter

from sqlalchemy import delete, select

from termloom import projects
from termloom.decisions import applying
from termloom.store import Concept, Pair, Status


def stored(shop):
    """The pairs and the statuses, without the versions, which only ever go up."""
    flags = Pair.approved, Pair.rejected, Pair.preferred, Pair.relation, Pair.bulk
    pairs = select(Pair.concept_id, Pair.term_id, Pair.place, Pair.decision_id, Pair.import_id, *flags)
    statuses = select(Status.concept_id, Status.retired, Status.state, Status.review, Status.first_opinion_by)
    statuses = statuses.filter_by(project_id=shop.project.id)
    return (
        set(shop.session.execute(pairs.filter_by(project_id=shop.project.id).join(Pair.concept))),
        set(shop.session.execute(statuses.add_columns(Status.has_opinions).join(Status.concept))),
    )


def assert_replayed(shop):
    """To throw away all that is derived, and make it again from the log, gives the same."""
    session, project = shop.session, shop.project
    session.commit()
    projects.lock(session, project)
    before, counts = stored(shop), project.counts
    in_use = [row for row in before[1] if not row.retired]
    names = [(row.state, row.review, "half-done" if row.first_opinion_by else None) for row in in_use]
    assert counts == Counter(name for of_concept in names for name in of_concept if name)
    for table in Pair, Status:
        session.execute(delete(table).filter_by(project_id=project.id))
    project.counts = {}
    applying.apply(session, project, session.scalars(select(Concept.id)).all())
    assert (stored(shop), project.counts) == (before, counts)
    session.rollback()

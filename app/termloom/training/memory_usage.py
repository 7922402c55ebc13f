"""Keep what the memories show about each source term in step with them. A term is looked up only once."""

from collections.abc import Iterable

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.lexicon import corpora
from termloom.store import FileRole, MemoryUsage, Project
from termloom.store.batches import in_batches
from termloom.store.postgres import stop_reading
from termloom_models.memories import Memory, usage_of

BATCH = 500
RIVALS = 6


def update(session: Session, project: Project, memory: Memory, edition: str, terms: Iterable[str]) -> None:
    here = MemoryUsage.project_id == project.id
    editions = dict(session.execute(select(MemoryUsage.text, MemoryUsage.edition).where(here)).all())
    wanted = {*terms}
    outdated = [term for term in wanted | editions.keys() if editions.get(term) != edition]
    for batch in in_batches(outdated, BATCH):
        stop_reading(session)
        shared = {"project_id": project.id, "edition": edition}
        rows = [shared | _row(memory, term) for term in batch if term in wanted]
        projects.lock(session, project)
        # A memory that was removed during the run must not be quoted again.
        if edition == corpora.edition(session, project, FileRole.MEMORY):
            session.execute(delete(MemoryUsage).where(here, MemoryUsage.text.in_(batch)))
            if rows:
                session.execute(insert(MemoryUsage), rows)
        session.commit()


def _row(memory: Memory, term: str) -> dict[str, object]:
    frequency, translations = usage_of(memory, term, most=RIVALS)
    rivals = [
        [each.text, each.count, each.spellings, [[pair.source, pair.target] for pair in each.examples]]
        for each in translations
    ]
    return {"text": term, "frequency": frequency, "translations": rivals}

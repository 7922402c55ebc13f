"""Keep each term's frequency and snippets in step with the corpus. A term is looked up only once."""

from collections.abc import Iterable

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from termloom.store import Project, Side, Usage
from termloom.training.snapshot import Text
from termloom_models.corpora.concordance import concordance

BATCH = 500


def update(session: Session, project: Project, side: Side, text: Text, terms: Iterable[str]) -> None:
    here = Usage.project_id == project.id, Usage.side == side
    editions = dict(session.execute(select(Usage.text, Usage.edition).where(*here)).all())
    wanted = {*terms} if text.corpus else set()
    outdated = [term for term in wanted | editions.keys() if editions.get(term) != text.edition]
    for start in range(0, len(outdated), BATCH):
        batch = outdated[start : start + BATCH]
        found = {term: concordance(text.corpus, term) for term in batch if text.corpus and term in wanted}
        shared = {"project_id": project.id, "side": side, "edition": text.edition}
        rows = [
            shared | {"text": t, "frequency": n, "snippets": snippets} for t, (n, snippets) in found.items()
        ]
        session.execute(delete(Usage).where(*here, Usage.text.in_(batch)))
        if rows:
            session.execute(insert(Usage), rows)
        session.commit()

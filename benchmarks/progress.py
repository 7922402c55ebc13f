"""Time the figures of the progress page on an invented project.

python benchmarks/progress.py [DECISIONS] [BLIND_SHARE]
"""

import random
import sys
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import insert
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying
from termloom.reports import agreement, progress
from termloom.settings import Settings
from termloom.store import Concept, Database, Decision, Project, Term, User, Verdict, now

PEOPLE = range(1, 6)


def fill(session: Session, project: Project, size: int, blind_share: float) -> None:
    """One accept a minute, each on a new term, or two on a blind one."""
    chance, start = random.Random(0), now() - timedelta(minutes=size)
    decisions: list[dict[str, Any]] = []
    terms = 0
    while len(decisions) < size:
        terms, blind = terms + 1, chance.random() < blind_share
        for user_id in chance.sample(PEOPLE, 1 + blind):
            pair = {"project_id": project.id, "concept_id": terms, "term_id": terms, "source_text": "term"}
            said = {"verdict": Verdict.ACCEPT, "rank": chance.choice([1, 1, 1, 2, 5]), "blind": blind}
            when = {"created_at": start + timedelta(minutes=len(decisions)), "revision": len(decisions) + 1}
            decisions.append(pair | said | when | {"user_id": user_id})
    ids = range(1, terms + 1)
    term = {"lexicon_id": project.target_lexicon_id, "text": "mot", "folded": "mot", "preferred": True}
    session.execute(insert(User), [{"name": str(id), "login": str(id)} for id in PEOPLE])
    session.execute(insert(Concept), [{"lexicon_id": project.source_lexicon_id}] * terms)
    session.execute(insert(Term), [term | {"concept_id": id} for id in ids])
    session.execute(insert(Decision), decisions)
    applying.apply(session, project, ids)
    session.commit()


def main(size: str = "100000", blind_share: str = "0.1") -> None:
    with TemporaryDirectory() as folder:
        database = Database(Settings(data_dir=Path(folder), database_url=None))
        database.migrate()
        with database.session() as session:
            project = projects.create(session, "invented", ("en", "fr"))
            fill(session, project, int(size), float(blind_share))
            for measure in progress.timeline, progress.work, progress.places, agreement.measure:
                started = time.process_time()
                measure(session, project)
                print(f"{measure.__name__:10}{time.process_time() - started:5.2f} s of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])

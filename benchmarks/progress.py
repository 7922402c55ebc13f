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
from termloom.reports import agreement, progress
from termloom.settings import Settings
from termloom.store import Concept, Database, Decision, Pair, Project, Side, State, Term, User, Verdict, now

PEOPLE = range(1, 6)


def fill(session: Session, project: Project, size: int, blind_share: float) -> None:
    """One accept a minute, each on a new term, or two on a blind one."""
    chance, start = random.Random(0), now() - timedelta(minutes=size)
    decisions: list[dict[str, Any]] = []
    pairs: list[dict[str, Any]] = []
    while len(decisions) < size:
        id, blind = len(pairs) + 1, chance.random() < blind_share
        pair = {"project_id": project.id, "concept_id": id, "term_id": id}
        pairs.append(pair | {"approved": True, "decision_id": len(decisions) + 1})
        for user_id in chance.sample(PEOPLE, 1 + blind):
            said = {"verdict": Verdict.ACCEPT, "rank": chance.choice([1, 1, 1, 2, 5]), "source_text": "term"}
            at = start + timedelta(minutes=len(decisions))
            decisions.append(pair | said | {"user_id": user_id, "blind": blind, "created_at": at})
    ids = range(1, len(pairs) + 1)
    concept = {"project_id": project.id, "side": Side.SOURCE, "state": State.TRANSLATED}
    term = {"project_id": project.id, "side": Side.TARGET, "text": "mot", "folded": "mot", "preferred": True}
    session.execute(insert(User), [{"name": str(id), "login": str(id)} for id in PEOPLE])
    session.execute(insert(Concept), [concept] * len(ids))
    session.execute(insert(Term), [term | {"concept_id": id} for id in ids])
    session.execute(insert(Decision), decisions)
    session.execute(insert(Pair), pairs)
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

"""How long each step of a bulk accept takes, on made-up terms.

python benchmarks/bulk_speed.py [PAIRS]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ranked_project import ranked_project

from termloom.curation import audit, bulk, decisions
from termloom.curation.sheets import Mark, Marking
from termloom_models import Task


@contextmanager
def timed(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{step}: {time.process_time() - cpu:.1f} s of CPU time, {time.perf_counter() - wall:.1f} s in all")


def main(pairs: int) -> None:
    firsts = {f"term {n}": (f"terme {n}", 0.99) for n in range(pairs + 2 * bulk.MIN_SAMPLE)}
    task = Task(("en", "fr"), list(firsts), [target for target, _ in firsts.values()])
    with ranked_project(task, firsts) as (session, project, user):

        def accept() -> int:
            with timed("draw"):
                drawn = bulk.draw(session, project, user, 0.9, bulk.MIN_SAMPLE)
            marks = [Mark(p.concept_id, p.term_id, True) for p in bulk.sample_of(session, drawn).unchecked]
            bulk.check(session, project, user, drawn, Marking(marks))
            with timed(f"accept {drawn.rest:,}"):
                return bulk.accept(session, project, user, drawn.id).id

        first = accept()
        with timed("undo"):
            bulk.undo(session, project, user, first)
        accept()
        with timed("reopen"):
            audit.reopen(
                session, project, user, audit.Criteria(user.id), decisions.newest_id(session, project)
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)

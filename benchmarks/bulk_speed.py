"""How long each step of a bulk accept takes, on made-up terms.

python benchmarks/bulk_speed.py [PAIRS]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ranked_project import ranked_project

from termloom.annotation.sheets import Marking, SheetMark
from termloom.bulk import accepting, reopening
from termloom_models import Task


@contextmanager
def timed(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{step}: {time.process_time() - cpu:.1f} s of CPU time, {time.perf_counter() - wall:.1f} s in all")


def main(pairs: int) -> None:
    firsts = {f"term {n}": (f"terme {n}", 0.99) for n in range(pairs + 2 * accepting.MIN_SAMPLE)}
    task = Task(("en", "fr"), list(firsts), [target for target, _ in firsts.values()])
    with ranked_project(task, firsts) as (session, project, user):

        def accept() -> int:
            with timed("draw"):
                drawn = accepting.draw(session, project, user, 0.9, accepting.MIN_SAMPLE)
            marks = [
                SheetMark(p.concept_id, p.term_id, True)
                for p in accepting.sample_of(session, project, drawn).unchecked
            ]
            accepting.check(session, project, user, drawn, Marking(marks))
            with timed(f"accept {drawn.rest:,}"):
                return accepting.accept(session, project, user, drawn.id).id

        first = accept()
        with timed("undo"):
            accepting.undo(session, project, user, first)
        accept()
        with timed("reopen"):
            reopening.reopen(session, project, user, reopening.Criteria(user.id), project.revision)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)

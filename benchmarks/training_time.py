"""Time `termloom train` on a project of a task: a full run, and updates after 50 decisions each.

    python benchmarks/training_time.py TASK_FOLDER [--beside OTHER_CHECKOUT]

The decisions are the first answers of test.tsv. With `--beside`, that checkout's full run is timed first.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select
from task_folder import read_rows

from termloom import projects
from termloom.accounts import users
from termloom.decisions import recording
from termloom.decisions.answers import Answer
from termloom.jobs import running
from termloom.lexicon import lookup
from termloom.settings import Settings
from termloom.store import Database, Extent, Job, Verdict
from termloom.training import schedule

COMMAND = str(Path(sys.executable).with_name("termloom"))
DECISIONS = 50
UPDATES_IN_A_WORKER = 3


class Installation:
    def __init__(self, data: Path, task: Path, checkout: Path | None = None) -> None:
        self.environment = os.environ | {"TERMLOOM_DATA_DIR": str(data)}
        if checkout:
            self.environment["PYTHONPATH"] = os.pathsep.join(
                str(checkout / part) for part in ("app", "models")
            )
        self.run("project", "create", "timed", "--languages", "en", "fr")
        for role in "source", "target", "seed":
            self.run("import", "timed", str(task / f"{role}.tsv"), "--as", role)

    def run(self, *arguments: str) -> str:
        """Returns what it cost, as cells of a table."""
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        process = subprocess.Popen([COMMAND, *arguments], env=self.environment, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"termloom {' '.join(arguments)} failed.")
        cpu = usage.ru_utime + usage.ru_stime
        return f"{time.perf_counter() - start:.1f} s | {cpu:.1f} s | {usage.ru_maxrss / 1024:,.0f} MB"


def time_updates(installation: Installation, database: Database, answers: Iterator[list[str]]) -> None:
    with database.session() as session:
        project, user = projects.named(session, "timed"), users.create(session, "timer", None, is_admin=True)
        projects.change(
            session, project, projects.Changes(retrain_after_decisions=0, retrain_after_minutes=0)
        )
        for quick in session.scalars(select(Job).filter_by(extent=Extent.QUICK)):
            first = schedule.latest_run(session, project)
            assert first and first.started_at and quick.finished_at
            print(
                f"| Its quick ranking | {(quick.finished_at - first.started_at).total_seconds():.1f} s | | |"
            )

        def decide() -> None:
            for source, target in islice(answers, DECISIONS):
                concept = lookup.sources_spelt(session, project, source)[0]
                recording.record(session, project, user, concept, Answer(Verdict.ACCEPT, target))

        decide()
        print(f"| An update, as a command | {installation.run('train', 'timed')} |", flush=True)
        # A worker has made the last model itself, so the first one here does not count.
        for number in range(1 + UPDATES_IN_A_WORKER):
            decide()
            job = schedule.request(session, project, "the benchmark")
            start, cpu = time.perf_counter(), time.process_time()
            running.run(database, job.id)
            cost = f"{time.perf_counter() - start:.1f} s | {time.process_time() - cpu:.1f} s"
            session.refresh(job)
            if job.error or not job.is_update:
                sys.exit(job.error or "It took a full run.")
            if number:
                print(f"| An update, in a worker | {cost} | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time full runs and updates.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--beside", type=Path, help="a checkout of another commit")
    options = parser.parse_args()
    task = options.task_folder
    print("| Run | Time | CPU time | Peak memory |\n|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        if options.beside:
            other = Installation(Path(scratch, "other"), task, options.beside.resolve())
            print(f"| The other commit | {other.run('train', 'timed')} |", flush=True)
        data = Path(scratch, "own")
        own = Installation(data, task)
        print(f"| A full run | {own.run('train', 'timed')} |", flush=True)
        answers = (row for row in read_rows(task / "test.tsv") if row[1])
        time_updates(own, Database(Settings(data_dir=data, database_url=None)), answers)


if __name__ == "__main__":
    main()

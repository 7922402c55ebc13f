"""Kill the web process and the worker at random moments, and check that nothing acknowledged is lost.

    python benchmarks/soak.py [--kills 200] [--seed 0]

It uses the database that the `TERMLOOM_*` settings name, so give it one of its own. While the processes die,
one client decides, which keeps the model updating, and another imports. A third party watches that no import
is ever half visible.
"""

import argparse
import random
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from threading import Event

import httpx2
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.accounts import credentials, users
from termloom.exports.records import all_records
from termloom.projects import counts, sample
from termloom.settings import Settings
from termloom.store import Concept, CredentialKind, Database, Decision, Import, Job, JobState, Project, Term
from termloom.store.tables.work import UNFINISHED

COMMAND = str(Path(sys.executable).with_name("termloom"))
# Enough for several commits.
TERMS_PER_IMPORT = 2500
LONGEST_LIFE_SECONDS = 4
LONGEST_WAIT_SECONDS = 600


class Processes:
    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._commands = {"web": [COMMAND, "web", "--port", str(port)], "worker": [COMMAND, "worker"]}
        self._running = {name: self._start(name) for name in self._commands}

    def restart(self, name: str) -> None:
        self._kill(name)
        self._running[name] = self._start(name)

    def stop(self) -> None:
        for name in self._running:
            self._kill(name)

    def are_ready(self) -> bool:
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{self.url}/readyz", timeout=60).is_success
        return False

    def _start(self, name: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self._commands[name], stdout=subprocess.DEVNULL)

    def _kill(self, name: str) -> None:
        self._running[name].kill()
        self._running[name].wait()


class Soak:
    def __init__(self, database: Database, session: Session, url: str) -> None:
        self.database, self.session, self.is_over = database, session, Event()
        self.decided = sample.create(session)
        # In a project of their own, since each would call for a full run in place of the updates.
        self.imported = projects.create(session, projects.free_slug(session, "imports"), ("en", "fr"))
        projects.change(session, self.imported, projects.Changes(retrain_after_decisions=0))
        admin = users.create(session, f"{self.imported.slug}-admin", None, is_admin=True)
        token = credentials.issue(session, CredentialKind.TOKEN, admin)
        self.client = httpx2.Client(
            base_url=f"{url}/api/v1/projects/", headers={"Authorization": f"Bearer {token}"}, timeout=120
        )
        self.slugs, self.imported_id = (self.decided.slug, self.imported.slug), self.imported.id
        self.keys: list[str] = []
        self.pairs: set[tuple[str, str]] = set()
        self.import_ids: list[int] = []
        self.looks = 0
        wait_until(self.is_idle)

    def decide(self) -> None:
        """Each decision is sent until it is acknowledged, so a repeat must not count twice."""
        terms = self._sent(lambda: self.client.get(f"{self.slugs[0]}/terms?limit=100")).json()["items"]
        for number in count():
            if self.is_over.wait(0.5):
                return
            term, key = terms[number % len(terms)], f"{self.slugs[0]}-{number}"
            body = {"id": term["id"], "verdict": "accept", "target": f"traduction {number}"}
            self._sent(
                partial(
                    self.client.post,
                    f"{self.slugs[0]}/decisions",
                    json=body,
                    headers={"Idempotency-Key": key},
                )
            )
            self.keys.append(key)
            self.pairs.add((term["term"], body["target"]))

    def upload(self) -> None:
        address = f"{self.slugs[1]}/imports"
        for number in count():
            terms = "".join(f"term {number} of {row}\n" for row in range(TERMS_PER_IMPORT))
            send = partial(
                self.client.post, address, data={"role": "source"}, files={"file": ("a.txt", terms)}
            )
            self.import_ids.append(self._sent(send).json()["id"])
            while True:
                if self.is_over.wait(1):
                    return
                answer = self._sent(partial(self.client.get, f"{address}/{self.import_ids[-1]}"))
                if answer.json()["job"]["state"] in ("done", "failed"):
                    break
            self.is_over.wait(2)

    def watch(self) -> None:
        while not self.is_over.wait(0.3):
            with self.database.session() as session:
                self.require_whole_imports(session)
            self.looks += 1

    def require_whole_imports(self, session: Session) -> int:
        project = session.get_one(Project, self.imported_id)
        visible = session.scalar(
            select(func.count(Concept.id)).filter_by(lexicon_id=project.source_lexicon_id)
        )
        for number in visible or 0, counts.of(project).total:
            require(number % TERMS_PER_IMPORT == 0, f"{number:,} imported terms are visible")
        return visible or 0

    def is_idle(self) -> bool:
        self.session.rollback()
        return not self.session.scalar(select(func.count(Job.id)).where(Job.state.in_(UNFINISHED)))

    def running(self) -> list[str]:
        self.session.rollback()
        return list(self.session.scalars(select(Job.kind).filter_by(state=JobState.RUNNING)))

    def check(self) -> None:
        session = self.session
        session.expire_all()
        stored = session.scalars(select(Decision.submission).filter_by(project_id=self.decided.id))
        require(Counter(stored) == Counter(self.keys), "the stored decisions are not the acknowledged ones")
        records = all_records(session, self.decided, with_open_terms=False)
        exported = {(record.source, target) for record in records for target in record.targets}
        require(self.pairs <= exported, "an acknowledged translation is not in the export")
        self.require_whole_imports(session)
        for number, import_id in enumerate(self.import_ids):
            job = session.get_one(Import, import_id).job
            if job and job.state is JobState.DONE:
                terms = select(func.count(Term.id)).where(Term.text.startswith(f"term {number} of "))
                found = session.scalar(terms.filter_by(lexicon_id=self.imported.source_lexicon_id))
                require(found == TERMS_PER_IMPORT, f"the import {import_id} is done, and has {found} terms")
        jobs = Counter(f"{kind} {state}" for kind, state in session.execute(select(Job.kind, Job.state)))
        print(f"Nothing is lost of {len(self.keys):,} decisions and {len(self.import_ids)} imports.")
        print(f"No import was half visible in {self.looks:,} looks. Jobs: {dict(jobs)}")

    def _sent(self, request: Callable[[], httpx2.Response]) -> httpx2.Response:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < deadline:
            with suppress(httpx2.TransportError):
                return request().raise_for_status()
            time.sleep(0.2)
        sys.exit("The server did not come back.")


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"Failed: {fault}.")


def wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while not holds():
        require(time.monotonic() < deadline, "the server or its jobs are stuck")
        time.sleep(0.2)


def run(database: Database, session: Session, processes: Processes, kills: int, seed: int) -> None:
    soak, chance, moments = Soak(database, session, processes.url), random.Random(seed), Counter[str]()
    with ThreadPoolExecutor(3) as pool:
        clients = [pool.submit(each) for each in (soak.decide, soak.upload, soak.watch)]
        try:
            while moments.total() < kills and not any(each.done() for each in clients):
                time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS))
                victim = chance.choice(["web", "worker"])
                moments[f"{victim} during {' and '.join(sorted(set(soak.running()))) or 'no job'}"] += 1
                processes.restart(victim)
                wait_until(processes.are_ready)
        finally:
            soak.is_over.set()
        for each in clients:
            each.result()
    wait_until(soak.is_idle)
    print(f"{moments.total()} kills: {dict(sorted(moments.items()))}")
    soak.check()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    database = Database(Settings())
    database.migrate()
    processes = Processes()
    try:
        with database.session() as session:
            run(database, session, processes, arguments.kills, arguments.seed)
    finally:
        processes.stop()


if __name__ == "__main__":
    main()

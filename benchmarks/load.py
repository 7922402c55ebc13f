"""Time a real server's answers over loopback, while annotators work and while a model trains.

    python benchmarks/load.py TASK_FOLDER [annotating updating training rest browsing late]

It uses the database that the `TERMLOOM_*` settings name, so give it one of its own. The first run makes the
project "load" there and trains it; later runs reuse it. Every run adds its decisions. After `late`, 90% of
the terms are decided, and each annotator has skipped the term at the head of the queue.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from html import unescape
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session
from task_folder import read_task

from termloom import projects
from termloom.accounts import credentials, members, users
from termloom.decisions import applying, log, recording
from termloom.decisions.answers import Answer
from termloom.projects import counts
from termloom.settings import Settings
from termloom.store import (
    Concept,
    CredentialKind,
    Database,
    Decision,
    Project,
    ProjectRole,
    State,
    Status,
    User,
    Verdict,
)
from termloom.store.batches import in_batches
from termloom.training import schedule
from termloom.web.pages.auth import LOGIN_COOKIE
from termloom.web.pages.rendering import CSRF_COOKIE
from termloom_models import Task

COMMAND = str(Path(sys.executable).with_name("termloom"))
PAGES, API = "/projects/load", "/api/v1/projects/load"
SECONDS_OF_ANNOTATING = 30
REQUESTS = 200
LATE = 0.9

Timed = tuple[float, str]


class Client:
    """One connection that stays open, as a browser's does. Any error ends the benchmark."""

    def __init__(self, port: int, headers: dict[str, str]) -> None:
        self.headers = headers
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def ask(self, path: str, form: dict[str, str] | None = None) -> Timed:
        return self._request(path, urlencode(form or {}), "application/x-www-form-urlencoded")

    def send(self, path: str, body: object) -> Timed:
        return self._request(path, json.dumps(body), "application/json")

    def _request(self, path: str, body: str, media_type: str) -> Timed:
        headers = self.headers | {"Content-Type": media_type}
        start = time.perf_counter()
        self.connection.request("POST" if body else "GET", path, body or None, headers)
        answer = self.connection.getresponse()
        text = answer.read().decode()
        if answer.status not in (200, 201):
            sys.exit(f"{path} was answered with {answer.status}: {text[:300]}")
        return time.perf_counter() - start, text


class LoadTrial:
    def __init__(self, session: Session, task: Task, port: int, annotators: int, max_seconds: int) -> None:
        self.session, self.task, self.port, self.max_seconds = session, task, port, max_seconds
        self.project = projects.named(session, "load")
        self.people = [self._member(f"load-{number}") for number in range(annotators)]
        self.chance = random.Random(0)

    def annotating(self) -> None:
        end = time.monotonic() + SECONDS_OF_ANNOTATING
        report("Decision and next term", self._annotate(lambda: time.monotonic() < end))

    def updating(self) -> None:
        before = schedule.updates_since_full_run(self.session, self.project)
        projects.change(self.session, self.project, projects.Changes(retrain_after_decisions=50))
        end = time.monotonic() + SECONDS_OF_ANNOTATING

        def updates() -> int:
            done = schedule.updates_since_full_run(self.session, self.project) - before
            self.session.commit()
            return done

        def goes_on() -> bool:
            now = time.monotonic()
            return now < end or (not updates() and now < end + self.max_seconds)

        report("The same while the model is updated", self._annotate(goes_on))
        projects.change(self.session, self.project, projects.Changes(retrain_after_decisions=0))
        print(f"Updates meanwhile: {updates()}")

    def late(self) -> None:
        """Times nothing itself. The terms are closed without a translation, so that no full run is due."""
        session, project, tally = self.session, self.project, counts.of(self.project)
        is_open = select(Status.concept_id).filter_by(project_id=project.id, state=State.OPEN)
        wanted = max(0, round(LATE * tally.total) - tally.done)
        ids = session.scalars(is_open.order_by(Status.score.desc()).limit(wanted)).all()
        for batch, person in zip(in_batches(ids), cycle(self.people)):
            projects.lock_for_change(session, project)
            decisions = [
                Decision(concept_id=id, user_id=person.id, verdict=Verdict.KEEP, source_text="")
                for id in batch
            ]
            log.append(session, project, decisions)
            applying.apply(session, project, batch)
            session.commit()
        head = session.get_one(Concept, session.scalar(is_open.order_by(Status.score.desc()).limit(1)))
        for person in self.people:
            recording.record(session, project, person, head, Answer(Verdict.SKIP))

    def training(self) -> None:
        job = schedule.request(self.session, self.project, "load test", full=True)
        end = time.monotonic() + self.max_seconds

        def is_training() -> bool:
            self.session.refresh(job)
            self.session.commit()
            return not job.finished and time.monotonic() < end

        report("The same while a model trains", self._annotate(is_training))
        print(f"The training got to: {job.error or job.stage}")

    def rest(self) -> None:
        token = credentials.issue(self.session, CredentialKind.TOKEN, self.people[0])
        client = Client(self.port, {"Authorization": f"Bearer {token}"})
        terms = json.loads(client.ask(f"{API}/terms?state=open&limit={REQUESTS}")[1])["items"]
        known = [term["term"] for term in terms]
        new = [f"{term} type 9x" for term in known]
        for label, asked in ("Stored candidates", known), ("A term in no lexicon", new):
            time_each(label, client, [f"{API}/candidates?{urlencode({'term': term})}" for term in asked])

    def browsing(self) -> None:
        client = self._browser(self.people[0])

        def as_typed(path: str, terms: Sequence[str], **query: int) -> list[str]:
            chosen = self.chance.sample(terms, 20)
            return [
                f"{PAGES}/{path}?{urlencode({'q': t[:n], **query})}" for t in chosen for n in range(1, 16)
            ]

        concept_id = int(data_attributes(client.ask(f"{PAGES}/annotate")[1])["concept"])
        time_each(
            "Search for a target", client, as_typed("annotate/search", self.task.targets, concept=concept_id)
        )
        time_each("Search in the dictionary", client, as_typed("dictionary", self.task.sources))
        sizes = {"side=source": len(self.task.sources), "side=target": len(self.task.targets)}
        sizes["show=translated"] = len(self.task.seeds)
        lists = self.chance.choices(list(sizes), k=REQUESTS)
        del client.headers["HX-Request"]
        pages = [
            f"{PAGES}/dictionary?{which}&offset={self.chance.randrange(sizes[which])}" for which in lists
        ]
        time_each("A page of the dictionary", client, pages)

    def _annotate(self, goes_on: Callable[[], bool]) -> list[float]:
        working = True

        def accept_first_choices(client: Client, due: float) -> list[float]:
            """A late answer does not put the next decision off, so a slow server gets no less work."""
            seconds: list[float] = []
            _, page = client.ask(f"{PAGES}/annotate")
            while working and "concept" in (shown := data_attributes(page)):
                time.sleep(max(due + len(seconds) - time.monotonic(), 0))
                form = {"verdict": "accept", "term_id": shown["term-id"], "model_id": shown["model"]}
                form |= {name: shown[name] for name in ("text", "version", "shown")}
                form |= {"submission": uuid4().hex, "csrf": "load"}
                taken, page = client.ask(f"{PAGES}/annotate/{shown['concept']}", form)
                seconds.append(taken)
            return seconds

        clients = [self._browser(person) for person in self.people]
        starts = [time.monotonic() + 3 + number / len(clients) for number in range(len(clients))]
        with ThreadPoolExecutor(len(clients)) as pool:
            timings = pool.map(accept_first_choices, clients, starts)
            try:
                while goes_on():
                    time.sleep(1)
                # The new model's first cards count too.
                time.sleep(3)
            finally:
                working = False
            return [seconds for timing in timings for seconds in timing]

    def _member(self, name: str) -> User:
        known = self.session.scalar(select(User).filter_by(name=name))
        user = known or users.create(self.session, name, None)
        members.set_role(self.session, self.project, user, ProjectRole.ANNOTATOR)
        return user

    def _browser(self, person: User) -> Client:
        login = credentials.issue(self.session, CredentialKind.LOGIN, person)
        cookies = f"{LOGIN_COOKIE}={login}; {CSRF_COOKIE}=load"
        return Client(self.port, {"Cookie": cookies, "HX-Request": "true"})


def data_attributes(page: str) -> dict[str, str]:
    """The first of each name."""
    return {name: unescape(value) for name, value in re.findall(r'data-([\w-]+)="([^"]*)"', page)[::-1]}


def time_each(label: str, client: Client, paths: list[str]) -> None:
    """One after the other. The first, which may have to load a model or a template, is not counted."""
    report(label, [client.ask(path)[0] for path in paths][1:])


def report(label: str, seconds: list[float]) -> None:
    median, high = (1000 * statistics.quantiles(seconds, n=100)[percent - 1] for percent in (50, 95))
    print(f"{label}: {len(seconds):,} requests, median {median:.0f} ms, 95th percentile {high:.0f} ms")


def prepare(session: Session, folder: Path) -> None:
    if session.scalar(select(Project).filter_by(slug="load")) is None:
        projects.create(session, "load", ("en", "fr"))
        for role in "source", "target", "seed":
            subprocess.run([COMMAND, "import", "load", folder / f"{role}.tsv", "--as", role], check=True)
        subprocess.run([COMMAND, "train", "load"], check=True)
    # So that a model trains only when it is asked for.
    never = projects.Changes(retrain_after_decisions=0, retrain_after_minutes=0)
    projects.change(session, projects.named(session, "load"), never)


@contextmanager
def server(command: str = "serve") -> Iterator[int]:
    with subprocess.Popen([COMMAND, command, "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = int(process.stdout.readline().rpartition(":")[2])
            # Until the worker has started too.
            time.sleep(10)
            yield port
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a real server's answers under load.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument(
        "parts", nargs="*", default=["rest", "browsing", "annotating", "updating", "training"]
    )
    parser.add_argument("--annotators", type=int, default=20)
    parser.add_argument("--max-seconds", type=int, default=3600, help="of annotating while a model trains")
    options = parser.parse_args()
    database = Database(Settings())
    database.migrate()
    with database.session() as session:
        prepare(session, options.task_folder)
        with server() as port:
            trial = LoadTrial(
                session, read_task(options.task_folder), port, options.annotators, options.max_seconds
            )
            for part in options.parts:
                getattr(trial, part)()


if __name__ == "__main__":
    main()

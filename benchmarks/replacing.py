"""Time a find and replace in a large dictionary, and an annotator's answers before and during it.

    python benchmarks/replacing.py TASK_FOLDER

Nine in ten source terms get some target term as their translation, and all hang in a tree with eight children
to a parent. It uses the database that the `TERMLOOM_*` settings name, so give it one of its own. Later runs
reuse the project.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from load import COMMAND, Client, report, server
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from task_folder import read_task, write_rows

from termloom import projects
from termloom.accounts import credentials, users
from termloom.annotation import queue
from termloom.settings import Settings
from termloom.store import CredentialKind, Database, Order
from termloom.store.tables.mass_changes import MassChange, MassRow
from termloom.web.pages.auth import LOGIN_COOKIE
from termloom.web.pages.rendering import CSRF_COOKIE
from termloom_models import Task

NAME = "replacing"
CHANGES, API = f"/projects/{NAME}/mass-changes", f"/api/v1/projects/{NAME}"
LANGUAGES = "en", "fr"
TRANSLATIONS = 2000
CHILDREN = 8
SECONDS_BETWEEN_ANSWERS = 0.1
SECONDS_OF_ANNOTATING = 8


def translations(task: Task) -> list[str]:
    return [target if n % 10 else "" for n, target in zip(range(len(task.sources)), cycle(task.targets))]


def prepare(session: Session, task: Task) -> None:
    if projects.find(session, NAME) is None:
        projects.create(session, NAME, LANGUAGES)
        users.create(session, NAME, None, is_admin=True)
        rows = (
            (f"C{n}", *pair, f"C{(n - 1) // CHILDREN}" if n else "")
            for n, pair in enumerate(zip(task.sources, translations(task), strict=True))
        )
        with TemporaryDirectory() as folder:
            write_rows(path := Path(folder, "pairs.tsv"), ["id", *LANGUAGES, "parent"], rows)
            subprocess.run([COMMAND, "import", NAME, path, "--as", "seed"], check=True)


def common_word(task: Task) -> str:
    """The rarest that enough translations have."""
    counts = Counter(word for text in translations(task) for word in set(text.split()) if word.isalpha())
    return min((word for word in counts if counts[word] >= TRANSLATIONS), key=counts.__getitem__)


def annotate(client: Client, goes_on: Callable[[], bool]) -> list[float]:
    seconds = []
    while goes_on():
        asking, term = client.send(f"{API}/queue/next", {})
        answer = {"id": json.loads(term)["id"], "verdict": "none"}
        seconds.append(asking + client.send(f"{API}/decisions", answer)[0])
        time.sleep(SECONDS_BETWEEN_ANSWERS)
    return seconds


def annotate_alone(label: str, client: Client) -> None:
    end = time.monotonic() + SECONDS_OF_ANNOTATING
    report(label, annotate(client, lambda: time.monotonic() < end)[1:])


def replace(session: Session, browser: Client, word: str) -> None:
    form = {"csrf": NAME, "old": word, "new": f"{word}x", "whole_words": "true", "match_case": "true"}
    seconds = {"preview": browser.ask(f"{CHANGES}/replacement", form)[0]}
    change = session.scalar(select(func.max(MassChange.id)))
    for step in "apply", "undo":
        session.commit()
        seconds[step] = browser.ask(f"{CHANGES}/{change}/{step}", {"csrf": NAME})[0]
    stages = Counter(map(str, session.scalars(select(MassRow.stage).filter_by(change_id=change))))
    session.commit()
    print(f"“{word}”, {dict(stages)}:", ", ".join(f"{step} {each:.1f} s" for step, each in seconds.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a find and replace while someone annotates.")
    parser.add_argument("task_folder", type=Path)
    task, database = read_task(parser.parse_args().task_folder), Database(Settings())
    database.migrate()
    with database.session() as session:
        prepare(session, task)
        project, user = projects.named(session, NAME), users.named(session, NAME)
        token, login = (credentials.issue(session, CredentialKind(kind), user) for kind in ("token", "login"))
        cookies = f"{LOGIN_COOKIE}={login}; {CSRF_COOKIE}={NAME}"
        with server("web") as port, ThreadPoolExecutor() as pool:
            annotator = Client(port, {"Authorization": f"Bearer {token}"})
            for branch in "C1", "C9", "":
                queue.choose(session, project, user, Order.FILE, branch=branch)
                annotate_alone(f"Next term and decision, in the branch “{branch}”", annotator)
            browser = Client(port, {"Cookie": cookies, "HX-Request": "true"})
            replacing = pool.submit(replace, session, browser, common_word(task))
            seconds = annotate(annotator, lambda: not replacing.done())
            replacing.result()
            report(f"The same meanwhile (the slowest took {max(seconds):.2f} s)", seconds)


if __name__ == "__main__":
    main()

"""Time what programs ask of a large dictionary: changes, look-ups, and the terms in a text.

    python benchmarks/programs.py TASK_FOLDER

Every source term of the task is imported with some target term as its translation. It uses the database
that the `TERMLOOM_*` settings name, so give it one of its own. Later runs reuse the project.
"""

import argparse
import json
import random
import subprocess
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from load import COMMAND, REQUESTS, Client, report, server, time_each
from sqlalchemy.orm import Session
from task_folder import read_task, write_rows

from termloom import projects
from termloom.accounts import credentials, users
from termloom.settings import Settings
from termloom.store import CredentialKind, Database
from termloom_models import Task

API = "/api/v1/projects/programs"
WORDS_IN_A_TEXT = 1000
TEXTS = 20


def prepare(session: Session, task: Task) -> str:
    """Returns a token."""
    if projects.find(session, "programs") is None:
        projects.create(session, "programs", ("en", "fr"))
        users.create(session, "programs", None, is_admin=True)
        with TemporaryDirectory() as folder:
            path = Path(folder, "pairs.tsv")
            write_rows(path, ["en", "fr"], zip(task.sources, cycle(task.targets)))
            subprocess.run([COMMAND, "import", "programs", path, "--as", "seed"], check=True)
    return credentials.issue(session, CredentialKind.TOKEN, users.named(session, "programs"))


def follow_changes(client: Client, label: str) -> None:
    cursor, seconds = "", []
    for _ in range(REQUESTS):
        taken, page = client.ask(f"{API}/changes?after={cursor}")
        cursor = json.loads(page)["cursor"]
        seconds.append(taken)
    report(f"{label} (the first took {seconds[0]:.2f} s)", seconds)


def spot(client: Client, task: Task, chance: random.Random) -> None:
    """A third of each text is whole terms, and the rest is other terms' words in no order."""

    def sentence() -> str:
        words = " ".join(chance.sample(task.sources, 2)).split()
        return f"{' '.join(chance.sample(words, len(words)))} {chance.choice(task.sources)}."

    texts = (" ".join(sentence() for _ in range(WORDS_IN_A_TEXT // 3)) for _ in range(TEXTS + 1))
    bodies = [{"text": " ".join(text.split()[:WORDS_IN_A_TEXT])} for text in texts]
    first, *others = (client.send(f"{API}/spot", body) for body in bodies)
    found = sum(len(json.loads(answer)["matches"]) for _, answer in others) // TEXTS
    report(f"Spot, {found} matches a text (the first took {first[0]:.1f} s)", [each for each, _ in others])


def main() -> None:
    parser = argparse.ArgumentParser(description="Time changes, lookup and spot on a large dictionary.")
    parser.add_argument("task_folder", type=Path)
    task, chance = read_task(parser.parse_args().task_folder), random.Random(0)
    database = Database(Settings())
    database.migrate()
    with database.session() as session:
        token = prepare(session, task)
    with server("web") as port:
        client = Client(port, {"Authorization": f"Bearer {token}"})
        for side, terms in ("source", task.sources), ("target", task.targets):
            queries = (urlencode({"term": term, "side": side}) for term in chance.sample(terms, REQUESTS))
            time_each(f"Look up a {side}", client, [f"{API}/lookup?{query}" for query in queries])
        follow_changes(client, "A page of changes")
        follow_changes(client, "The same for a second client")
        spot(client, task, chance)


if __name__ == "__main__":
    main()

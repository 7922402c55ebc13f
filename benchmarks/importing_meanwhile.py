"""How long a decision waits while another process imports into the same SQLite database and project.

python benchmarks/importing_meanwhile.py ROWS
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from importing import COMMAND, concepts

from termloom import projects
from termloom.accounts import users
from termloom.decisions import recording
from termloom.decisions.answers import Answer
from termloom.lexicon import lookup
from termloom.settings import Settings
from termloom.store import Database, Verdict


def longest_wait(database: Database, *words: str) -> None:
    """Skip one term again and again while the command runs."""
    start, waits = time.perf_counter(), []
    with subprocess.Popen([COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with database.session() as session:
                project, user = projects.named(session, "trial"), users.named(session, "annotator")
                concept = lookup.one_source(session, project, "fever", None)
                asked = time.perf_counter()
                recording.record(session, project, user, concept, Answer(Verdict.SKIP))
                waits.append(time.perf_counter() - asked)
            time.sleep(0.5)
    if command.returncode:
        sys.exit(f"This failed: {' '.join(words)}")
    took = time.perf_counter() - start
    print(f"{' '.join(words)}: {took:.1f} s; the longest of {len(waits)} decisions took {max(waits):.2f} s")


def measure(rows: int) -> None:
    terms = list(concepts(rows))
    files = {
        "first.tsv": ["term", "fever"],
        "lexicon.tsv": ["id\tterm", *(f"{id}\t{term}" for id, term in terms)],
        "seeds.tsv": ["id\ten\tfr", *(f"{id}\t{term}\t{term}e" for id, term in terms)],
        "second.tsv": ["id\ten\tfr", *(f"{id}\t{term}\t{term}o" for id, term in terms)],
        "release.tsv": ["id\ten\tfr", *(f"{id}\t{term}\t{term}a" for id, term in terms)],
    }
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"TERMLOOM_DATA_DIR": folder, "TERMLOOM_DATABASE_URL": ""}
        for name, lines in files.items():
            Path(name).write_text("\n".join(lines), "utf-8")
        for words in "project create trial --languages en fr", "import trial first.tsv --as source":
            subprocess.run([COMMAND, *words.split()], check=True, capture_output=True)
        database = Database(Settings())
        with database.session() as session:
            users.create(session, "annotator", None, is_admin=True)
        for words in (
            "import trial lexicon.tsv --as source",
            "import trial seeds.tsv --as seed",
            "import trial second.tsv --as seed",
            "import trial release.tsv --as seed --release",
            "take-back trial 5",
        ):
            longest_wait(database, *words.split())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time decisions during imports.")
    parser.add_argument("rows", type=int)
    measure(**vars(parser.parse_args()))

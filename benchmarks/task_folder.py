"""A task folder: `source.tsv`, `target.tsv`, `seed.tsv` and `test.tsv`, each with a header."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from termloom_models import Task


def read_rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows([header, *rows])


def read_task(folder: Path) -> Task:
    """The lexicons and the seeds. The default method ignores the languages, so they stay undetermined."""
    return Task(
        languages=("und", "und"),
        sources=[row[0] for row in read_rows(folder / "source.tsv")],
        targets=[row[0] for row in read_rows(folder / "target.tsv")],
        seeds=[(row[0], row[1]) for row in read_rows(folder / "seed.tsv")],
    )

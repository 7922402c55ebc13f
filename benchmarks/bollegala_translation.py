"""The translation experiment of Bollegala et al. (2015): rank the test answers for each test term.

python benchmarks/bollegala_translation.py TASK_FOLDER... [--reduction R] [--no-gram-schmidt]
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from task_folder import read_rows, read_task

from termloom_models.evaluation import Split, evaluate
from termloom_models.method import Method, Reduction

RANKS = (1, 2, 5, 10)


def read_split(folder: Path, whole_lexicon: bool) -> Split:
    """The test terms that have an answer, and a task whose targets are those answers or the lexicon."""
    answers: dict[str, frozenset[str]] = {}
    for source, target in read_rows(folder / "test.tsv"):
        if target:
            answers[source] = answers.get(source, frozenset()) | {target}
    task, pool = read_task(folder), sorted(frozenset().union(*answers.values()))
    return Split(task if whole_lexicon else replace(task, targets=pool), answers)


def main() -> None:
    parser = argparse.ArgumentParser(description="Repeat the paper's translation experiment.")
    parser.add_argument("task_folders", type=Path, nargs="+")
    parser.add_argument("--method", default="bollegala", help="another method, for comparison")
    parser.add_argument("--reduction", choices=get_args(Reduction), default="pvp")
    parser.add_argument("--gram-schmidt", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--whole-lexicon", action="store_true", help="in place of the pool of test answers")
    options = parser.parse_args()
    method = Method(options.method, reduction=options.reduction, gram_schmidt=options.gram_schmidt)
    header = ["Task", "Method", "Targets", "Top-1", "Top-10", *(f"P@{rank}" for rank in RANKS)]
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for folder in options.task_folders:
        split = read_split(folder, options.whole_lexicon)
        figures = evaluate(split, method)
        shares = figures.top[1], figures.top[10], *(figures.precision[rank] for rank in RANKS)
        cells = folder.name, str(method), f"{len(split.task.targets):,}", *(f"{100 * s:.1f}" for s in shares)
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()

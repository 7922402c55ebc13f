"""Compare a model that has been updated after every 50 decisions with a full run on the same pairs.

    python benchmarks/updates.py TASK_FOLDER [--seeds 200 4000] [--decisions 1000]

The first pairs of seed.tsv are the seeds, and the next ones the decisions. The figures are for test.tsv.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from task_folder import read_rows, read_task

from termloom_models import Model, Task, fit, update
from termloom_models.evaluation import Answers, measure
from termloom_models.news import has_outgrown

STEP = 50


def figures(model: Model, answers: Answers) -> str:
    found = measure(answers, dict(zip(answers, model.suggest(list(answers), 10), strict=True)))
    return f"{100 * found.top[1]:.1f} | {found.ece:.3f}"


def compare(task: Task, answers: Answers, seeds: int, decisions: int) -> str:
    def up_to(count: int) -> Task:
        return replace(task, seeds=task.seeds[:count], answered=[s for s, _ in task.seeds[seeds:count]])

    stops = range(seeds + STEP, seeds + decisions + 1, STEP)
    # A full run owes nothing to the models before it, so the benchmark starts at the last that is due.
    start = seeds
    for count in stops:
        if has_outgrown(start, count):
            start = count
    model, updates = fit(up_to(start)), 0
    cells = [f"{start:,}", figures(model, answers)]
    for count in (count for count in stops if count > start):
        updated = update(model, up_to(count))
        model, updates = (updated.model, updates + 1) if updated else (fit(up_to(count)), 0)
    cells += [str(updates), figures(model, answers), figures(fit(up_to(stops[-1])), answers)]
    return f"| {seeds:,} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Accuracy and calibration after updates and after a full run."
    )
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[200, 4000])
    parser.add_argument("--decisions", type=int, default=1000)
    options = parser.parse_args()
    answers: dict[str, frozenset[str]] = defaultdict(frozenset)
    for source, target in read_rows(options.task_folder / "test.tsv"):
        answers[source] |= {target} - {""}
    print("| Seeds | Last full run at | Top-1 | ECE | Updates since | Top-1 | ECE | Full run: top-1 | ECE |")
    print("|---" * 9 + "|")
    for seeds in options.seeds:
        print(compare(read_task(options.task_folder), answers, seeds, options.decisions), flush=True)


if __name__ == "__main__":
    main()

"""How many planted mistakes the checks find: 2% of the seed pairs get the wrong target closest in spelling.

python benchmarks/checks.py TASK_FOLDER --languages en fr [--model FILE]
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from rapidfuzz import fuzz, process
from task_folder import read_task

from termloom.checks import rules
from termloom.checks.findings import CheckedPair, Finding, Kind
from termloom_models import Report, Task, fit, load
from termloom_models.contradictions import ContradictionFinder
from termloom_models.task import Pair
from termloom_models.text import fold

SHARE = 0.02
DEPTHS = (50, 100, 200)


def with_mistakes(task: Task, seed: int) -> tuple[Task, set[Pair]]:
    """Give some seed pairs the wrong target that is closest in spelling. Returns those pairs too."""
    seeds, targets = list(task.seeds), {target: fold(target) for target in task.targets}
    chosen = random.Random(seed).sample(range(len(seeds)), round(SHARE * len(seeds)))
    for place in chosen:
        source, right = seeds[place]
        # Another case or other accents would not make a target wrong.
        answers = {fold(target) for other, target in task.seeds if other == source}
        wrong = {target: key for target, key in targets.items() if key not in answers}
        seeds[place] = source, process.extractOne(fold(right), wrong, scorer=fuzz.ratio)[2]
    return replace(task, seeds=seeds), {seeds[place] for place in chosen}


def report_of(task: Task, model_file: Path | None) -> Report:
    if model_file and model_file.exists():
        with model_file.open("rb") as file:
            return load(file).report
    model = fit(task)
    if model_file:
        with model_file.open("wb") as file:
            model.save(file)
    return model.report


def measure(task: Task, seed: int, model_file: Path | None) -> None:
    task, mistakes = with_mistakes(task, seed)
    concepts = {source: number for number, (source, _) in enumerate(task.seeds)}
    entries = [CheckedPair(source, target, concepts[source], 0) for source, target in task.seeds]
    finder = ContradictionFinder(task.languages, task.sources, task.targets, task.seeds)
    findings = rules.check(finder, entries, report_of(task, model_file).doubts)

    def held(some: list[Finding]) -> int:
        """A finding about a word's spelling does not say that a pair is wrong, so it does not count."""
        return len(mistakes & {entry[:2] for f in some if f.kind is not Kind.SPELLING for entry in f.entries})

    print(f"| Findings | Count | Mistakes held, of {len(mistakes)} |\n|---|---|---|")
    rows = {kind.value: [finding for finding in findings if finding.kind is kind] for kind in Kind}
    for name, some in (rows | {f"first {depth}": findings[:depth] for depth in DEPTHS}).items():
        print(f"| {name} | {len(some)} | {held(some)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Plant mistakes among the seed pairs, train, and check.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--languages", nargs=2, required=True)
    parser.add_argument("--seed", type=int, default=0, help="chooses the pairs to spoil")
    parser.add_argument("--model", type=Path, help="keeps the model for the next run with this task and seed")
    options = parser.parse_args()
    measure(
        replace(read_task(options.task_folder), languages=tuple(options.languages)),
        options.seed,
        options.model,
    )

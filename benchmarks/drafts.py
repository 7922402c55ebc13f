"""How good drafts are on held-out seeds, and what they cost. It never reads a task's `test.tsv`.

python benchmarks/drafts.py TASK_FOLDER [--seeds 500] [--answers-in-lexicon 0.25] [--cost]
"""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path

from task_folder import read_task

from termloom_models import Model, fit
from termloom_models.drafting.drafter import Drafter
from termloom_models.drafting.material import Material
from termloom_models.drafting.model import DraftingModel
from termloom_models.evaluation import Split, hold_out, measure

HELD_OUT_SHARE = 0.16


def split_of(folder: Path, seeds: int | None, answers_in_lexicon: float | None) -> Split:
    split = hold_out(read_task(folder), HELD_OUT_SHARE, drafts=True)
    task, answers = split.task, list(split.answers.values())
    targets = []
    if answers_in_lexicon is not None:
        kept = round(len(answers) * answers_in_lexicon)
        gone = {target.casefold() for found in answers[kept:] for target in found}
        every_target = {*task.targets, *(target for found in answers for target in found)}
        targets = sorted(target for target in every_target if target.casefold() not in gone)
    return replace(split, task=replace(task, targets=targets, seeds=task.seeds[:seeds]))


def print_figures(name: str, model: Model, split: Split) -> None:
    rankings = model.suggest(list(split.answers), 10)
    figures = measure(split.answers, dict(zip(split.answers, rankings, strict=True)))
    shares = f"top-1 {figures.top[1]:.1%}, top-5 {figures.top[5]:.1%}, saved {figures.saved:.1%}"
    print(f"{name}: {shares}, ECE {figures.ece:.3f}", flush=True)


def print_cost(folder: Path) -> None:
    """What drafts add to a ranker: learning from the seeds and the lexicon, and drafting every open term."""
    task = read_task(folder)
    seeded = {source for source, _ in task.seeds}
    terms = [term for term in task.sources if term not in seeded]
    started = time.process_time()
    drafter, report = Drafter.fit(Material.of(task), lambda fraction, label: None)
    model = DraftingModel(report, None, drafter, task.languages, task.sources, ())
    model.prepare()
    trained, seconds = time.process_time(), []
    for term in terms:
        before = time.process_time()
        model.suggest([term], 10)
        seconds.append(time.process_time() - before)
    slow = sorted(seconds)[len(seconds) * 99 // 100]
    print(
        f"Training: {trained - started:.1f} CPU s. Drafting {len(terms):,} terms: {sum(seconds):.1f} CPU s."
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"99% of terms within {1000 * slow:.0f} ms. Peak: {peak} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Draft held-out seeds.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--seeds", type=int, help="learn from only so many pairs")
    parser.add_argument(
        "--answers-in-lexicon",
        type=float,
        help="use the target lexicon, with this share of the held-out answers",
    )
    parser.add_argument("--cost", action="store_true", help="measure time and memory in place of accuracy")
    options = parser.parse_args()
    if options.cost:
        print_cost(options.task_folder)
    else:
        held_out = split_of(options.task_folder, options.seeds, options.answers_in_lexicon)
        trained_model = fit(held_out.task, drafts=True)
        print_figures("With drafts", trained_model, held_out)
        if isinstance(trained_model, DraftingModel) and trained_model.ranker:
            print_figures("The lexicon alone", trained_model.ranker, held_out)

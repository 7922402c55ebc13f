"""Simulate an annotator who knows the answers, and report what each order of the queue teaches the model.

python benchmarks/queue_orders.py TASK_FOLDER [--orders instructive random] [--stops 200 600 1400 2000]

The first 200 pairs of seed.tsv are the seeds, and its other terms the queue. The model retrains at each stop.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from task_folder import read_rows, read_task

from termloom_models import fit
from termloom_models.active_learning import teaching_order

SEEDS = 200
ORDERS = "instructive", "random", "surest", "file"


class Simulation:
    def __init__(self, folder: Path) -> None:
        self.task = read_task(folder)
        self.answers = _by_source(self.task.seeds)
        self.test = _by_source([row for row in read_rows(folder / "test.tsv") if row[1]])
        self.seed_terms = tuple(self.answers)[:SEEDS]
        self.train = cache(self._train)

    def run(self, order: str, stops: Sequence[int]) -> None:
        known = self.seed_terms
        for stop in stops:
            known += tuple(self._queue(order, known)[: SEEDS + stop - len(known)])
            print(f"| {order} | {stop:,} | {self.train(known)[0]:.1%} |", flush=True)

    def _queue(self, order: str, known: tuple[str, ...]) -> list[str]:
        waiting = self.answers.keys() - known
        terms = [term for term in dict.fromkeys([*self.task.sources, *self.answers]) if term in waiting]
        if order == "random":
            return random.Random(len(known)).sample(terms, len(terms))
        if order == "file":
            return terms
        chances = self.train(known)[1]
        if order == "surest":
            return sorted(terms, key=lambda term: -chances[term][0])
        return [terms[index] for index in teaching_order(terms, [chances[term] for term in terms], known)]

    def _train(self, known: tuple[str, ...]) -> tuple[float, dict[str, list[float]]]:
        """Top-1 on the test terms, which no order sees, and the scores of the terms in the queue."""
        model = fit(
            replace(self.task, seeds=[(term, answer) for term in known for answer in self.answers[term]])
        )
        best = model.suggest(list(self.test), 1)
        right = sum(first.term in answers for [first], answers in zip(best, self.test.values(), strict=True))
        suggested = zip(self.answers, model.suggest(list(self.answers), 2), strict=True)
        return right / len(self.test), {term: [each.score for each in found] for term, found in suggested}


def _by_source(pairs: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    targets = defaultdict(list)
    for source, target in pairs:
        targets[source].append(target)
    return dict(targets)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Accuracy against the number of decisions, by queue order.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=ORDERS)
    parser.add_argument("--stops", nargs="+", type=int, default=[200, 600, 1000, 1400, 2000])
    arguments = parser.parse_args()
    simulation = Simulation(arguments.task_folder)
    print("| Order | Decisions | Top-1 |\n|---|---|---|")
    for name in arguments.orders:
        simulation.run(name, sorted(arguments.stops))

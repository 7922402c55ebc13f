"""How much of a task bulk accept settles, and whether the interval that it shows holds the truth.

    python benchmarks/bulk_accept.py TASK_FOLDER ALIGNED.tsv --languages en fr

ALIGNED.tsv is what `termloom align` wrote for all open terms. They all compete for targets, as in a project,
but only the test terms have known answers, so every figure is over those. One without an answer is an error.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

from ranked_project import ranked_project
from task_folder import read_rows, read_task

from termloom.bulk import accepting, precision
from termloom.candidates import eligibility
from termloom.formats import clean_term

WANTED_PRECISION = 0.98
DRAWS = 100
THRESHOLDS = [percent / 100 for percent in range(99, 0, -1)]
SHOWN = 0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5


def intervals(rights: list[bool]) -> str:
    if len(rights) <= accepting.DEFAULT_SAMPLE:
        return "–\t–"
    chance, truth = random.Random(0), 1 - rights.count(False) / len(rights)
    samples = (chance.sample(rights, accepting.DEFAULT_SAMPLE) for _ in range(DRAWS))
    found = [precision.estimate(len(rights), len(sample), sample.count(False)) for sample in samples]
    held = sum(each.low <= truth <= each.high for each in found)
    return f"{held} of {DRAWS}\t{100 * mean(each.high - each.low for each in found):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("aligned", type=Path)
    parser.add_argument("--languages", nargs=2, required=True)
    options = parser.parse_args()

    task = replace(read_task(options.task), languages=tuple(options.languages))
    firsts = {s: (t, float(score)) for s, t, rank, score in read_rows(options.aligned) if rank == "1"}
    with ranked_project(task, firsts) as (session, project, _):
        ranked = eligibility.reaching(session, project, min(THRESHOLDS))

    answers = defaultdict(set)
    for source, target in read_rows(options.task / "test.tsv"):
        answers[clean_term(source)].add(clean_term(target))
    answerable = sum(any(targets) for targets in answers.values())
    covered = {threshold: eligibility.coverage(ranked, threshold).covered for threshold in THRESHOLDS}
    rights = {
        threshold: [each.target in answers[each.source] for each in pairs if each.source in answers]
        for threshold, pairs in covered.items()
    }
    precise = [each for each in THRESHOLDS if rights[each] and mean(rights[each]) >= WANTED_PRECISION]
    best = max(precise, key=lambda each: sum(rights[each]), default=None)

    print("threshold\tall covered\ttest covered\tprecision\tsettled rightly\tinterval holds\tmean width")
    for threshold in THRESHOLDS:
        if (right := rights[threshold]) and threshold in (*SHOWN, best):
            counts = f"{threshold:.2f}\t{len(covered[threshold])}\t{len(right)}"
            print(f"{counts}\t{mean(right):.1%}\t{sum(right) / answerable:.1%}\t{intervals(right)}")
    print(f"The best threshold with a precision of {WANTED_PRECISION:.0%}, in hindsight: {best}")


if __name__ == "__main__":
    main()

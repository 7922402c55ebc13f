"""What the inverted index costs in accuracy, on a task that is small enough for the exact search too.

    python benchmarks/inverted_index.py TASK_FOLDER --times 10

Each query may read only a tenth of the usual entries, as if the lexicon were ten times as large.
"""

import argparse
from pathlib import Path

from task_folder import read_task

from termloom_models import fit
from termloom_models.numerics import index

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train with the inverted index forced on.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    index.MAX_EXACT_TARGETS = 0
    index.MAX_POSTINGS //= options.times
    report = fit(read_task(options.task_folder)).report
    print(f"On held-out seeds, top-1 is {report.top1:.1%} and top-10 {report.top10:.1%}.")

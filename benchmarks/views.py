"""What each view contributes: the held-out accuracy on the seeds when it is left out.

python benchmarks/views.py TASK_FOLDER
"""

import argparse
from pathlib import Path

from task_folder import read_task

from termloom_models.methods.default.problem import Problem
from termloom_models.methods.default.training import train_views
from termloom_models.methods.default.view_set import ViewSet


def measure(folder: Path) -> None:
    problem = Problem(read_task(folder))
    view_set = ViewSet.of_lexicons(problem.sources, problem.targets)
    print("| Left out | Top-1 | Top-10 |\n|---|---|---|")
    for left_out in "nothing", *view_set.views:
        others = view_set.only(*(name for name in view_set.views if name != left_out))
        report = train_views(problem, others, lambda fraction, label: None).report
        print(f"| {left_out} | {report.top1 or 0:.1%} | {report.top10 or 0:.1%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train without each view in turn.")
    parser.add_argument("task_folder", type=Path)
    measure(parser.parse_args().task_folder)

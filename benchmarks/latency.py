"""Time how long a stored model takes to load, and to rank one term that is in no lexicon.

python benchmarks/latency.py TASK_FOLDER
"""

import argparse
import io
import statistics
import time
from pathlib import Path

from task_folder import read_task

from termloom_models import fit, load

TERMS = 50


def measure(folder: Path) -> None:
    task, file = read_task(folder), io.BytesIO()
    fit(task).save(file)
    file.seek(0)

    start = time.perf_counter()
    model = load(file)
    print(f"Loading {len(file.getvalue()) / 1e6:.1f} MB: {time.perf_counter() - start:.2f} s")

    milliseconds = []
    for term in task.sources[:: max(1, len(task.sources) // TERMS)]:
        start = time.perf_counter()
        model.suggest([f"atypical {term}"], top=10)
        milliseconds.append(1000 * (time.perf_counter() - start))
    print(f"One new term: median {statistics.median(milliseconds):.0f} ms, worst {max(milliseconds):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time loading a model, and ranking one new term.")
    parser.add_argument("task_folder", type=Path)
    measure(parser.parse_args().task_folder)

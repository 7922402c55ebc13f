"""How long an encoder needs just to embed the two lexicons of a task: the yardstick for training time."""

import argparse
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer
from task_folder import read_task


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, help="a folder such as hpo.en-fr")
    parser.add_argument("--encoder", default="sentence-transformers/LaBSE")
    parser.add_argument("--every", type=int, default=1, help="time every Nth term only, and multiply")
    options = parser.parse_args()
    task = read_task(options.task)
    encoder = SentenceTransformer(options.encoder)
    started = time.perf_counter()
    for lexicon in task.sources, task.targets:
        encoder.encode(list(lexicon[:: options.every]))
    print(f"{(time.perf_counter() - started) * options.every:.0f} s")


if __name__ == "__main__":
    main()

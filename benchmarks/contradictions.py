"""List the pairs of a Babelon file in which a contradiction is found, in a random but fixed order."""

import argparse
import random
import time
from pathlib import Path

from termloom.cli.files import read_task
from termloom_models.contradictions import ContradictionFinder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--languages", nargs=2, default=("en", "fr"))
    options = parser.parse_args()
    task = read_task(None, None, options.file, tuple(options.languages))
    start = time.process_time()
    finder = ContradictionFinder(task.languages, pairs=task.seeds)
    learnt = time.process_time()
    found = [each for pair in task.seeds if (each := finder.find(*pair))]
    print(f"{len(found)} of {len(task.seeds):,} pairs ({len(found) / len(task.seeds):.2%})")
    print(f"CPU seconds: {learnt - start:.1f} to learn, {time.process_time() - learnt:.1f} to check them all")
    random.Random(0).shuffle(found)
    for each in found:
        print(each.source, each.target, each, sep="\t")


if __name__ == "__main__":
    main()

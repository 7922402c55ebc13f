"""Keep a small model file of each method of this release, and its rankings, for later releases to open.

Run `python tests/releases/keep_models.py FOLDER` for each release that changes what a model file holds.
"""

import csv
import json
import sys
from pathlib import Path

from termloom_models import Method, Task, fit
from termloom_models.corpora.corpus import Corpus

SAMPLE = Path(__file__).parents[2] / "app/termloom/sample"


def pairs(name):
    with (SAMPLE / name).open(encoding="utf-8") as file:
        return [(row["source"], row["target"]) for row in csv.DictReader(file, delimiter="\t")]


def task(seed_count, with_corpora=False):
    seeds, answers = pairs("seed.tsv")[:seed_count], pairs("answers.tsv")[:20]
    bridge, corpora = (), None
    if with_corpora:
        bridge = pairs("bridge.tsv")
        seeds, answers = [*seeds, *bridge[:seed_count]], [*bridge[-20:], *answers[:5]]
        corpora = tuple(
            Corpus.of(language, (SAMPLE / f"{side}-corpus.txt").read_text("utf-8").splitlines())
            for language, side in (("en", "source"), ("fr", "target"))
        )
    sources, targets = zip(*answers, *seeds, strict=True)
    return Task(("en", "fr"), sources, targets, seeds, corpora=corpora, bridge=bridge)


def keep(folder):
    cases = {
        "default": (task(55), Method("default")),
        "default-with-corpora": (task(5, with_corpora=True), Method("default")),
        "spelling": (task(5), Method("spelling")),
        "bollegala": (task(20), Method("bollegala")),
        "word-spaces": (task(20, with_corpora=True), Method("standard+lsa+pca+ica", dimensions=8)),
    }
    folder.mkdir(parents=True)
    rankings = {}
    for name, (case, method) in cases.items():
        model = fit(case, method=method)
        model.save(folder / f"{name}.npz")
        terms = [*case.sources[:4], "acute viral hepatitis"]
        rankings[name] = dict(zip(terms, model.suggest(terms, 3), strict=True))
    (folder / "rankings.json").write_text(json.dumps(rankings, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    keep(Path(sys.argv[1]))

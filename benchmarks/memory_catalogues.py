"""Measure how well terms are translated from a memory, on the message catalogues of installed programs.

    python -m benchmarks.memory_catalogues /usr/share/locale fr de es ru pl fi ja zh_CN [--fit] [--drafts]

Messages of four words or more are the memory. Shorter ones that look like nouns are the glossary, as far as
the memory uses them. With `--fit` it prints the weights of `memories/weights.py`, and for each language what
weights from the other languages alone would give. With `--drafts` it drafts labels that the memory lacks.
"""

import argparse
import gettext
import random
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from termloom_models import Task, fit
from termloom_models.corpora.words import listed_stop_words
from termloom_models.drafting.judge import Options, fit_choice
from termloom_models.drafting.tokens import tokenise
from termloom_models.memories import Memory
from termloom_models.memories.translator import lessons
from termloom_models.memories.weights import WEIGHTS
from termloom_models.numerics.arrays import Floats, even_sample
from termloom_models.task import Pair

SEGMENTS, TERMS, INERTIA = 5000, 600, 5.0
DRAFTED, SEEDS = 250, 200
_SHORTCUT = re.compile(r"\(_\w\)|[_&](?=\w)")
_LABEL = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")


def messages(folder: Path) -> list[Pair]:
    found: dict[Pair, None] = {}
    # The ISO catalogues are lists of names.
    for path in sorted(path for path in folder.glob("LC_MESSAGES/*.mo") if not path.name.startswith("iso")):
        with path.open("rb") as file:
            try:
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
            except (UnicodeDecodeError, IndexError):
                continue
        for source, target in catalogue.items():
            if isinstance(source, str) and source:
                found[_plain(source.rpartition("\x04")[2]), _plain(target)] = None
    return list(found)


def _plain(message: str) -> str:
    return " ".join(_SHORTCUT.sub("", message).split()).strip(" :：.…")


def noun_labels(pairs: list[Pair]) -> dict[str, list[str]]:
    """Short messages whose first word follows an article somewhere, and whose last word ends a phrase."""
    text = "\n".join(source for source, _ in pairs).lower()
    openers = set(re.findall(r"\b(?:the|an?) (\w+)", text)) - listed_stop_words("en")
    closers = set(re.findall(r"\b(?:the|an?) (?:\w+ )?(\w+)(?:$|[,.]| (?:of|is|are) )", text, re.MULTILINE))
    labels = defaultdict(list)
    for source, target in pairs:
        words = source.lower().split()
        is_label = len(words) < 4 and len(source) > 3 and all(map(_LABEL.fullmatch, (source, target)))
        if is_label and words[0] in openers and words[-1] in closers:
            labels[source.lower()].append(target)
    return labels


def memory_and_glossary(folder: Path) -> tuple[Memory, list[Pair]]:
    pairs = messages(folder)
    long = [pair for pair in pairs if 4 <= len(pair[0].split()) <= 60 and pair[0] != pair[1]]
    memory = Memory.of(
        ("en", folder.name.replace("_", "-")), [long[n] for n in even_sample(len(long), SEGMENTS)]
    )
    labels = noun_labels(pairs)

    def is_used(source: str, target: str) -> bool:
        sides = (memory.source, source), (memory.target, target)
        ours, theirs = (side.segments_at(side.find(term).starts) for side, term in sides)
        return bool(np.isin(ours, theirs).any())

    return memory, [(s, t) for s, targets in labels.items() for t in targets if is_used(s, t)]


def figures(terms: list[Options], weights: Floats) -> str:
    orders = [right[:-1][np.argsort(-features[:-1] @ weights, kind="stable")] for features, right in terms]
    return "  ".join(f"top{n} {100 * np.mean([order[:n].any() for order in orders]):.1f}" for n in (1, 5))


def measure_drafts(folder: Path, memory: Memory) -> None:
    labels = noun_labels(messages(folder))
    unseen = [source for source in labels if " " in source and not len(memory.source.find(source).starts)]
    random.Random(0).shuffle(unseen)
    asked, seeds = unseen[:DRAFTED], [(source, labels[source][0]) for source in unseen[DRAFTED:][:SEEDS]]
    task = Task(memory.languages, asked, [], seeds, memory=memory)
    tasks = {"seeds": replace(task, memory=None), "memory": replace(task, seeds=[]), "both": task}
    for name, each in tasks.items():
        right = [
            bool(first) and tokenise(first[0].term) in map(tokenise, labels[source])
            for source, first in zip(asked, fit(each, drafts=True).suggest(asked, 1), strict=True)
        ]
        print(f"  drafts from {name}: top1 {100 * np.mean(right):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locales", type=Path)
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--drafts", action="store_true")
    options = parser.parse_args()
    weights = np.array(list(WEIGHTS.values()))
    terms = {}
    for language in options.languages:
        memory, glossary = memory_and_glossary(options.locales / language)
        terms[language] = lessons(memory, glossary, TERMS)
        print(language, len(terms[language]), "terms ", figures(terms[language], weights), flush=True)
        if options.drafts:
            measure_drafts(options.locales / language, memory)
    if options.fit:

        def fitted(without: str = "") -> Floats:
            taught = [term for language in terms if language != without for term in terms[language]]
            return fit_choice(taught, np.zeros(len(WEIGHTS)), INERTIA)

        for language in terms:
            print(language, "held out:", figures(terms[language], fitted(without=language)))
        print(dict(zip(WEIGHTS, fitted().round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main()

"""Write a task folder several times the size of a real one, for measuring time and memory.

    python benchmarks/generate.py TASK_FOLDER OUT --times 10

The result is the task and some copies of it. Each copy respells the rarer words by a cipher of its own,
the same in both languages, so that cognates stay alike. Common words are shared by all copies, and the
vocabulary grows more slowly than the lexicons, as real ones do. The real `test.tsv` is never read.
"""

import argparse
import random
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from task_folder import read_task, write_rows

WORD = re.compile(r"[^\W\d_]+")
VOWELS = "aeiouy"
CONSONANTS = "".join(letter for letter in string.ascii_lowercase if letter not in VOWELS)
# A word in more terms than this is shared by all copies.
MAX_RARE_COUNT = 8
TEST_TERMS = 1000


def cipher(copy: int, terms: Sequence[str]) -> dict[int, int]:
    """Swap vowels for vowels, consonants for consonants, and other scripts' letters among themselves."""
    chance = random.Random(copy)
    others = "".join(sorted({c for term in terms for c in term.lower() if c.isalpha() and ord(c) > 0x24F}))
    table: dict[int, int] = {}
    for letters in VOWELS, CONSONANTS, others:
        table |= str.maketrans(letters, "".join(chance.sample(letters, len(letters))))
    return table


def respeller(terms: Sequence[str], table: dict[int, int]) -> Callable[[str], str]:
    """Encipher a term's rare words, or its rarest if it has none, so that every copy of it differs."""
    counts = Counter(word for term in terms for word in WORD.findall(term.lower()))

    def respell(term: str) -> str:
        term = term.lower()
        limit = max(MAX_RARE_COUNT, min((counts[word] for word in WORD.findall(term)), default=0))
        return WORD.sub(lambda word: word[0].translate(table) if counts[word[0]] <= limit else word[0], term)

    return respell


def generate(folder: Path, out: Path, times: int) -> None:
    task = read_task(folder)
    sources, targets, pairs = list(task.sources), list(task.targets), list(task.seeds)
    for copy in range(1, times):
        table = cipher(copy, [*task.sources, *task.targets])
        source_of, target_of = respeller(task.sources, table), respeller(task.targets, table)
        sources += map(source_of, task.sources)
        targets += map(target_of, task.targets)
        pairs += [(source_of(source), target_of(target)) for source, target in task.seeds]

    paired = sorted({source for source, _ in pairs})
    tested = set(random.Random(0).sample(paired, min(TEST_TERMS, len(paired) // 5)))
    out.mkdir(parents=True, exist_ok=True)
    for name, terms in ("source", sources), ("target", targets):
        write_rows(out / f"{name}.tsv", ["term"], ([term] for term in sorted(set(terms))))
    write_rows(out / "seed.tsv", ["source", "target"], (pair for pair in pairs if pair[0] not in tested))
    write_rows(out / "test.tsv", ["source", "target"], (pair for pair in pairs if pair[0] in tested))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a task folder several times the size of a real one.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--times", type=int, default=10)
    arguments = parser.parse_args()
    generate(arguments.task_folder, arguments.out, arguments.times)

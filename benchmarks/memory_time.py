"""Time a made-up memory from its import to its extracted pairs, in a new SQLite database (on Linux).

python benchmarks/memory_time.py SEGMENTS
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from tempfile import TemporaryDirectory

COMMAND = str(Path(sys.executable).with_name("termloom"))
WORDS, TERMS = 40_000, 5000
LINKS = [
    ("the", "le"),
    ("of the", "du"),
    ("in a", "dans un"),
    ("and", "et"),
    ("with", "avec"),
    ("for", "pour"),
]
UNIT = '<tu><tuv xml:lang="en"><seg>{}.</seg></tuv><tuv xml:lang="fr"><seg>{}.</seg></tuv></tu>\n'

Pair = tuple[str, str]


def phrases(chance: random.Random) -> list[Pair]:
    """One to three words, translated one by one and in reverse order. Words follow Zipf's law."""
    spellings = ["".join(each) for each in product(*["bcdlmnprst", "aeiou"] * 3)]
    words = list(zip(chance.sample(spellings, WORDS), chance.sample(spellings, WORDS), strict=True))
    weights = zipf(WORDS)
    runs = (chance.choices(words, cum_weights=weights, k=chance.randint(1, 3)) for _ in range(5 * WORDS))
    return [(" ".join(s for s, _ in run), " ".join(t for _, t in reversed(run))) for run in runs]


def zipf(count: int) -> list[float]:
    return list(accumulate(1 / (rank + 20) for rank in range(count)))


def segments(pairs: list[Pair], count: int, chance: random.Random) -> Iterator[str]:
    """Of 20 words on average."""
    weights = zipf(len(pairs))
    for _ in range(count):
        chosen = chance.choices(pairs, cum_weights=weights, k=chance.randint(2, 10))
        parts = [part for pair in chosen for part in (chance.choice(LINKS), pair)]
        yield UNIT.format(*(" ".join(side).capitalize() for side in zip(*parts, strict=True)))


def measure(count: int) -> None:
    chance = random.Random(0)
    pairs = phrases(chance)
    with TemporaryDirectory() as folder:
        memory, terms = Path(folder, "memory.tmx"), Path(folder, "terms.txt")
        memory.write_text(f"<tmx><header/><body>{''.join(segments(pairs, count, chance))}</body></tmx>")
        terms.write_text("\n".join(source for source, _ in chance.sample(pairs[: 10 * TERMS], TERMS)))
        environment = os.environ | {"TERMLOOM_DATA_DIR": folder, "TERMLOOM_DATABASE_URL": ""}
        steps = {
            "project": ["project", "create", "trial", "--languages", "en", "fr"],
            "terms": ["import", "trial", str(terms), "--as", "source"],
            "memory": ["import", "trial", str(memory), "--as", "memory"],
            "training": ["train", "trial"],
            "training again": ["train", "trial"],
            "extraction": ["corpus", "extract", "trial", "memory"],
        }
        for name, arguments in steps.items():
            start = time.perf_counter()
            process = subprocess.Popen([COMMAND, *arguments], env=environment, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"The step “{name}” failed.")
            seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
            peak = usage.ru_maxrss * 1024 / 1e6
            print(f"{name}: {seconds:.0f} s, {cpu:.0f} s of CPU, {peak:.0f} MB of memory", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("segments", type=int)
    measure(parser.parse_args().segments)

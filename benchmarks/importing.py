"""Time `termloom import` on a made-up file, into a new SQLite database, and note its peak memory.

python benchmarks/importing.py {tsv,xlsx,tbx,rrf} ROWS
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

COMMAND = str(Path(sys.executable).with_name("termloom"))
WORDS = ["".join(each) for each in product("bcdlmnprst", "aeiou", "lmnrst", "aeéio", ["se", "tis", "mia"])]
# The ten rows of a UMLS concept: language, which of its three names, ISPREF and SUPPRESS.
# As in the real file, vocabularies repeat each other's names. Two English terms are left to store.
ATOMS = [
    *[("ENG", 0, "Y", "N"), ("ENG", 0, "N", "N"), ("ENG", 1, "N", "N"), ("ENG", 2, "N", "O")],
    *[("FRE", 1, "Y", "N"), ("FRE", 2, "N", "N"), ("GER", 0, "Y", "N"), ("JPN", 0, "Y", "N")],
    *[("SPA", 2, "Y", "N"), ("SPA", 1, "N", "N")],
]


def made_up_terms() -> Iterator[str]:
    chance = random.Random(0)
    while True:
        yield " ".join(chance.choices(WORDS, k=chance.randint(2, 4)))


def concepts(count: int) -> Iterator[tuple[str, str]]:
    return ((f"C{number:07}", term) for number, term in enumerate(islice(made_up_terms(), count)))


def write_tsv(path: Path, rows: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("id\tterm\n")
        file.writelines(f"{own_id}\t{term}\n" for own_id, term in concepts(rows))


def write_xlsx(path: Path, rows: int) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["id", "term"])
        for number, concept in enumerate(concepts(rows), start=1):
            sheet.write_row(number, 0, concept)


def write_tbx(path: Path, rows: int) -> None:
    entry = '<termEntry id="{}"><langSet xml:lang="en"><tig><term>{}</term></tig></langSet></termEntry>\n'
    with path.open("w", encoding="utf-8") as file:
        file.write('<martif type="TBX"><text><body>\n')
        file.writelines(entry.format(*concept) for concept in concepts(rows))
        file.write("</body></text></martif>\n")


def write_rrf(path: Path, rows: int) -> None:
    terms = made_up_terms()
    with path.open("w", encoding="utf-8") as file:
        for number in range(rows // len(ATOMS)):
            key, names = f"{number:07}", list(islice(terms, 3))
            file.writelines(
                f"C{key}|{language}|P|L{key}|PF|S{key}|{preferred}|A{key}||M{key}|D{key}|MSH|MH|D{key}|"
                f"{names[name]}|0|{suppress}|256|\n"
                for language, name, preferred, suppress in ATOMS
            )


WRITERS = {"tsv": write_tsv, "xlsx": write_xlsx, "tbx": write_tbx, "rrf": write_rrf}


def measure(format: str, rows: int) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"terms.{format}")
        WRITERS[format](path, rows)
        environment = os.environ | {"TERMLOOM_DATA_DIR": folder, "TERMLOOM_DATABASE_URL": ""}
        create = [COMMAND, "project", "create", "trial", "--languages", "en", "fr"]
        subprocess.run(create, env=environment, check=True, stdout=subprocess.DEVNULL)

        start = time.perf_counter()
        command = [COMMAND, "import", "trial", str(path), "--as", "source"]
        _, status, usage = os.wait4(os.posix_spawn(COMMAND, command, environment), 0)
        if status:
            sys.exit("The import failed.")
        print(
            f"{rows:,} rows, {path.stat().st_size / 1e6:.0f} MB: {time.perf_counter() - start:.1f} s, "
            f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss * 1024 / 1e6:.0f} MB of memory"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time an import, and note its peak memory (on Linux).")
    parser.add_argument("format", choices=WRITERS)
    parser.add_argument("rows", type=int)
    measure(**vars(parser.parse_args()))

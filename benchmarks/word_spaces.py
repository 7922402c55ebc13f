"""Table 1 of Hazem and Morin (2016), four word spaces by four association measures, and their combinations.

python benchmarks/word_spaces.py TASK_FOLDER [--languages en fr] [--window N] [--dimensions N]

The folder holds `source.tsv`, `target.tsv`, `bridge.tsv`, `test.tsv`, `source-corpus.txt`,
`target-corpus.txt` and perhaps `seed.tsv`. A name such as `wind-energy.en-fr` gives the languages.
"""

import argparse
from itertools import combinations
from pathlib import Path
from typing import get_args

from task_folder import read_rows

from termloom_models import Task
from termloom_models.corpora.corpus import Corpus
from termloom_models.method import WORD_SPACES, Association, Method
from termloom_models.methods.word_spaces.contexts import BilingualContexts
from termloom_models.methods.word_spaces.model import WordSpaceModel
from termloom_models.methods.word_spaces.spaces import build_space

DEPTH = 100


def read_corpus(path: Path, language: str) -> Corpus:
    with path.open(encoding="utf-8") as file:
        return Corpus.of(language, file)


def read_pairs(path: Path) -> list[tuple[str, str]]:
    return [(row[0], row[1]) for row in read_rows(path)] if path.exists() else []


def read_corpus_task(folder: Path, source: str, target: str) -> Task:
    return Task(
        languages=(source, target),
        sources=[row[0] for row in read_rows(folder / "source.tsv")],
        targets=[row[0] for row in read_rows(folder / "target.tsv")],
        seeds=read_pairs(folder / "seed.tsv"),
        bridge=read_pairs(folder / "bridge.tsv"),
        corpora=(
            read_corpus(folder / "source-corpus.txt", source),
            read_corpus(folder / "target-corpus.txt", target),
        ),
    ).tidied()


def read_answers(folder: Path) -> dict[str, set[str]]:
    answers: dict[str, set[str]] = {}
    for source, target in read_pairs(folder / "test.tsv"):
        if target:
            answers.setdefault(source, set()).add(target)
    return answers


def mean_average_precision(model: WordSpaceModel, answers: dict[str, set[str]]) -> str:
    total = 0.0
    for right, ranking in zip(answers.values(), model.suggest(list(answers), DEPTH), strict=True):
        hits = [rank for rank, candidate in enumerate(ranking, 1) if candidate.term in right]
        total += sum(found / rank for found, rank in enumerate(hits, 1)) / len(right)
    return f"{100 * total / len(answers):.1f}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_spaces(
    task: Task, comparison: BilingualContexts, answers: dict[str, set[str]], dimensions: int
) -> None:
    print_header("MAP", *WORD_SPACES)
    for measure in get_args(Association):
        spaces = ({name: build_space(name, comparison, measure, dimensions)} for name in WORD_SPACES)
        models = (WordSpaceModel.of(task, comparison, space) for space in spaces)
        print_row(measure, *(mean_average_precision(model, answers) for model in models))


def print_combinations(
    task: Task, comparison: BilingualContexts, answers: dict[str, set[str]], dimensions: int
) -> None:
    spaces = {
        name: build_space(name, comparison, None, dimensions, both_ways=True).without_hubs()
        for name in WORD_SPACES
    }

    def print_model(label: str, model: WordSpaceModel) -> None:
        weights = ", ".join(f"{name} {weight:.2g}" for name, weight in model.weights.items())
        print_row(label, mean_average_precision(model, answers), weights)

    print_header("Combination", "MAP", "Weights")
    for size in range(1, len(spaces) + 1):
        for names in combinations(spaces, size):
            label = "+".join(names) if size > 1 else f"{names[0]}, as it enters a combination"
            print_model(label, WordSpaceModel.of(task, comparison, {name: spaces[name] for name in names}))
    print_model("word-spaces", WordSpaceModel.of(task, comparison, spaces, use_all=False))


def main() -> None:
    parser = argparse.ArgumentParser(description="Repeat the paper's comparison of word spaces.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--languages", nargs=2, help="if the folder's name does not end like .en-fr")
    parser.add_argument("--window", type=int, default=Method.window)
    parser.add_argument("--dimensions", type=int, default=Method.dimensions)
    options = parser.parse_args()
    languages = options.languages or options.task_folder.suffix[1:].split("-")
    if len(languages) != 2:
        parser.error("the folder's name does not give the languages; add --languages")
    task, answers = read_corpus_task(options.task_folder, *languages), read_answers(options.task_folder)
    comparison = BilingualContexts.of(task, options.window)
    print_spaces(task, comparison, answers, options.dimensions)
    print()
    print_combinations(task, comparison, answers, options.dimensions)


if __name__ == "__main__":
    main()

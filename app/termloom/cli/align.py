"""`termloom align`: rank translations from files, with no database."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from termloom.formats import Entry
    from termloom.formats.options import Side
    from termloom_models import Model, Task

TERMS_AT_ONCE = 1000


def align(
    source: Annotated[Path, typer.Argument(help="The source lexicon: CSV, TSV or one term per line.")],
    target: Annotated[Path, typer.Argument(help="The target lexicon, from which all candidates come.")],
    languages: Annotated[tuple[str, str], typer.Option(help="Source and target language, such as: en fr.")],
    output: Annotated[Path, typer.Option(help="The TSV file to write: source, target, rank and score.")],
    seed: Annotated[Path | None, typer.Option(help="Known pairs to learn from.")] = None,
    only: Annotated[
        Path | None, typer.Option(help="Rank these terms, in place of all that have no seed pair.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Candidates per term.")] = 10,
    method: Annotated[str, typer.Option(help="The ranking method.")] = "default",
) -> None:
    """Rank the likely translations of source terms, from files alone."""
    from rich.console import Console
    from rich.progress import Progress

    from termloom.formats import language_tag, write_tsv
    from termloom_models import fit

    if output.is_dir() or not output.parent.is_dir():
        raise InvalidInput(f"{output} cannot be written. Name a file in a folder that exists.")
    if output.resolve() in {path.resolve() for path in (source, target, seed, only) if path}:
        raise InvalidInput(f"{output} is one of the input files. Name another file for the output.")
    task = _read_task(source, target, seed, (language_tag(languages[0]), language_tag(languages[1])))
    if only:
        terms = _terms(_read_lexicon(only, task.languages[0], "source"))
    else:
        seeded = {term for term, _ in task.seeds}
        terms = [term for term in task.sources if term not in seeded]

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        job = bar.add_task("Training", total=1)
        model = fit(
            task, lambda done, label: bar.update(job, completed=done, description=label), method=method
        )
    try:
        with output.open("w", encoding="utf-8", newline="") as file:
            file.writelines(write_tsv(["source", "target", "rank", "score"], _rows(model, terms, top)))
    except OSError as error:
        raise InvalidInput(f"{output} cannot be written: {error.strerror}.") from error
    typer.echo(f"Ranked {len(terms):,} terms into {output}. {_verdict(model)}", err=True)


def _read_task(source: Path, target: Path, seed: Path | None, languages: tuple[str, str]) -> "Task":
    from termloom.formats import ReadOptions, read
    from termloom_models import Task

    concepts = _read_lexicon(source, languages[0], "source")
    synonyms: dict[str, list[str]] = {}
    for concept in concepts:
        for term in concept:
            synonyms.setdefault(term, []).extend(other for other in concept if other != term)
    seeds = [
        (source_term, target_term)
        for entry in (read(seed, ReadOptions(languages=languages)).entries() if seed else ())
        for source_term in _in_use(entry, languages[0])
        for target_term in _in_use(entry, languages[1])
    ]
    targets = _terms(_read_lexicon(target, languages[1], "target"))
    return Task(languages, _terms(concepts), targets, seeds, synonyms=synonyms)


def _read_lexicon(path: Path, language: str, side: "Side") -> list[list[str]]:
    """The terms of each concept in a file."""
    from termloom.formats import ReadOptions, read

    reading = read(path, ReadOptions(languages=(language,), side=side))
    return [_in_use(entry, language) for entry in reading.entries()]


def _in_use(entry: "Entry", language: str) -> list[str]:
    return [term.text for term in entry.terms_in(language) if term.status != "deprecated"]


def _terms(concepts: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(term for concept in concepts for term in concept))


def _rows(model: "Model", terms: list[str], top: int) -> Iterator[tuple[str, str, int, str]]:
    for start in range(0, len(terms), TERMS_AT_ONCE):
        block = terms[start : start + TERMS_AT_ONCE]
        for term, candidates in zip(block, model.suggest(block, top), strict=True):
            for rank, candidate in enumerate(candidates, 1):
                yield term, candidate.term, rank, f"{candidate.score:.6f}"


def _verdict(model: "Model") -> str:
    report = model.report
    if not report.calibrated:
        return f"With so few seed pairs ({report.seed_pairs:,}), the scores are only a rough guide."
    return (
        f"Of the seed terms, when held out, {report.top1:.1%} had their translation ranked first "
        f"and {report.top10:.1%} in the first ten."
    )

"""`termloom evaluate`: what to expect from each method on one's own pairs."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from termloom.cli import files
from termloom.cli.setting_flags import METHOD_HELP, with_flags
from termloom.cli.terminal import console, progress_bar
from termloom.project_settings import METHOD_OPTIONS, method_of
from termloom_models import Method, TrainingError
from termloom_models.evaluation import Figures, Split, evaluate, hold_out

# Each step of the learning curve has this many times the seeds of the one before.
CURVE_STEP = 4
CURVE_POINTS = 3
SMALLEST_START = 10
FEW_TERMS = 80


@with_flags(METHOD_OPTIONS)
def evaluate_pairs(
    pairs: Annotated[Path, typer.Argument(help="Known pairs, in the form of a seed list.")],
    languages: files.Languages,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", help=f"{METHOD_HELP} Repeat it to compare. Default: default and spelling."),
    ] = None,
    source: Annotated[Path | None, typer.Option(help="More source terms, which compete for targets.")] = None,
    target: Annotated[Path | None, typer.Option(help="More target terms to choose from.")] = None,
    test_share: Annotated[float, typer.Option(min=0.01, max=0.9, help="The share to hold out.")] = 0.2,
    curve: Annotated[bool, typer.Option(help="Also train on a quarter and a sixteenth of the seeds.")] = True,
    drafts: Annotated[
        bool, typer.Option("--drafts", help="Measure drafts: alone, or beside the terms of --target.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")] = False,
    source_corpus: files.CorpusOption = None,
    target_corpus: files.CorpusOption = None,
    bridge: files.Bridge = None,
    memories: files.Memories = None,
    **options: Any,
) -> None:
    """Hold out part of a list of pairs, and measure how each method ranks them."""
    names = methods or (["default"] if drafts or memories else ["default", "spelling"])
    chosen = [method_of(options | {"method": name}) for name in names]
    task = files.read_task(source, target, pairs, languages)
    task = files.with_corpora(task, source_corpus, target_corpus, bridge)
    split = hold_out(files.with_memories(task, memories), test_share, drafts=drafts)
    results = {str(method): _learning_curve(split, method, CURVE_POINTS if curve else 1) for method in chosen}
    sizes = {
        "held_out": len(split.answers),
        "without_answer": sum(not targets for targets in split.answers.values()),
        "targets": len(split.task.targets),
    }
    if as_json:
        by_method = {n: asdict(c[-1]) | {"curve": [asdict(point) for point in c]} for n, c in results.items()}
        print(json.dumps(sizes | {"methods": by_method}, indent=2))
        return
    intro = "{held_out:,} terms held out ({without_answer:,} without an answer), {targets:,} targets."
    console.print(intro.format(**sizes), _table(results, drafts))
    if len(split.answers) < FEW_TERMS:
        console.print("With so few terms held out, these figures can be off by ten points or more.")
    if target is None and not (drafts or memories):
        console.print("A real lexicon has more near misses than these targets. Add it with --target.")


def _learning_curve(split: Split, method: Method, points: int) -> list[Figures]:
    """Fewest seeds first. A method that learns nothing has one point."""
    if not (method.learns or split.drafts):
        with progress_bar(f"{method.name}: ") as progress:
            return [replace(evaluate(split, method, progress), seed_pairs=0)]
    counts = [len(split.task.seeds) // CURVE_STEP**step for step in range(points)]
    curve: list[Figures] = []
    for count in counts:
        if curve and count < SMALLEST_START:
            break
        with progress_bar(f"{method.name}, {count:,} seeds: ") as progress:
            try:
                curve.insert(0, evaluate(split.with_seeds(count), method, progress))
            except TrainingError:
                # With some methods the curve starts late; but all the seeds must do.
                if not curve:
                    raise
    return curve


def _table(results: dict[str, list[Figures]], drafts: bool) -> Table:
    table = Table("method", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in (
        "seeds",
        "top-1",
        "top-5",
        "top-10",
        "P@5",
        "P@10",
        "MAP",
        "saved" if drafts else "cover98",
        "ECE",
    ):
        table.add_column(heading, justify="right")
    for name, curve in results.items():
        for point in curve:
            shares = *(point.top[k] for k in (1, 5, 10)), point.precision[5], point.precision[10]
            percents = (
                f"{100 * share:.1f}"
                for share in (*shares, point.map, point.saved if drafts else point.cover98)
            )
            table.add_row(name, f"{point.seed_pairs:,}", *percents, f"{point.ece:.3f}")
    return table

"""`termloom align`: rank translations from files, with no database."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from termloom.cli import files
from termloom.cli.output import replacing
from termloom.cli.setting_flags import with_flags
from termloom.cli.terminal import progress_bar, verdict_on
from termloom.errors import InvalidInput
from termloom.project_settings import METHOD, METHOD_OPTIONS, method_of
from termloom_models import Model, fit

COLUMNS = ["source", "target", "rank", "score"]


@with_flags([METHOD, *METHOD_OPTIONS])
def align(
    source: Annotated[Path, typer.Argument(help="The source lexicon.")],
    languages: files.Languages,
    output: Annotated[Path, typer.Option(help="The TSV file to write: source, target, rank and score.")],
    target: Annotated[
        Path | None, typer.Argument(help="The target lexicon. With --drafts or --memory it is optional.")
    ] = None,
    seed: Annotated[Path | None, typer.Option(help="Known pairs to learn from.")] = None,
    only: Annotated[
        Path | None, typer.Option(help="Rank these terms, in place of all that have no seed pair.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Candidates per term.")] = 10,
    drafts: Annotated[
        bool,
        typer.Option("--drafts", help="Also compose translations from the seeds, and say each row's origin."),
    ] = False,
    source_corpus: files.CorpusOption = None,
    target_corpus: files.CorpusOption = None,
    bridge: files.Bridge = None,
    memories: files.Memories = None,
    other: files.OtherLanguages = None,
    **method_values: Any,
) -> None:
    """Rank the likely translations of source terms, from files alone."""
    from termloom.formats import write_tsv

    if target is None and not (drafts or memories):
        raise InvalidInput(
            "Name a target lexicon or a --memory, or add --drafts to compose translations from the seeds."
        )
    if output.is_dir() or not output.parent.is_dir():
        raise InvalidInput(f"{output} cannot be written. Name a file in a folder that exists.")
    others = files.by_language(other or [])
    evidence = source_corpus, target_corpus, bridge, *(memories or ()), *(path for _, path in others)
    inputs = source, target, seed, only, *evidence
    if output.resolve() in {path.resolve() for path in inputs if path}:
        raise InvalidInput(f"{output} is one of the input files. Name another file for the output.")
    chosen = method_of(method_values)
    task = files.read_task(source, target, seed, languages)
    task = files.with_corpora(task, source_corpus, target_corpus, bridge)
    task = files.with_other_languages(task, others)
    if only:
        terms = files.terms_of(files.read_lexicon(only, task.languages[0], "source"))
    else:
        seeded = {term for term, _ in task.tidied().seeds}
        terms = [term for term in task.sources if term not in seeded]
        if not terms:
            raise InvalidInput("Every source term has a seed pair. Name the terms to rank with --only.")

    task = files.with_memories(task, memories)
    with progress_bar() as progress:
        model = fit(task, progress, method=chosen, drafts=drafts)
    columns = [*COLUMNS, "origin"] if drafts or memories else COLUMNS
    with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(write_tsv(columns, (row[: len(columns)] for row in _rows(model, terms, top))))
    typer.echo(f"Ranked {len(terms):,} terms into {output}. {verdict_on(model.report)}", err=True)


def _rows(model: Model, terms: list[str], top: int) -> Iterator[tuple[str, str, int, str, str]]:
    for term, candidates in zip(terms, model.suggest_each(terms, top), strict=True):
        for rank, candidate in enumerate(candidates, 1):
            yield term, candidate.term, rank, f"{candidate.score:.6f}", candidate.origin

"""For the commands that work without a project: read files into a task."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from termloom.cli.reading_options import answered_by_flags, notes_on
from termloom.cli.terminal import progress_bar
from termloom.errors import InvalidInput

if TYPE_CHECKING:
    from termloom.formats import Entry, ReadOptions
    from termloom.formats.options import Side
    from termloom_models import Task

Languages = Annotated[tuple[str, str], typer.Option(metavar="SOURCE TARGET", help="Such as: en fr")]
CorpusOption = Annotated[
    Path | None, typer.Option(help="Plain text, DOCX, PDF or HTML, or an archive of them.")
]
Bridge = Annotated[Path | None, typer.Option(help="General-language word pairs, for comparing contexts.")]
Memories = Annotated[
    list[Path] | None,
    typer.Option("--memory", help="A translation memory: TMX, XLIFF, PO or a table. Repeat it for more."),
]
OtherLanguages = Annotated[
    list[str] | None,
    typer.Option(
        metavar="LANGUAGE=PAIRS",
        help="The source terms' translations into another language, as evidence. It may be repeated.",
    ),
]


def read_task(
    source: Path | None, target: Path | None, seed: Path | None, languages: tuple[str, str]
) -> "Task":
    from termloom.formats import ReadOptions, language_tag
    from termloom_models import Task

    languages = language_tag(languages[0]), language_tag(languages[1])
    if languages[0] == languages[1]:
        raise InvalidInput("Both languages are the same. Give the source's and then the target's.")
    concepts = read_lexicon(source, languages[0], "source")
    seeds, seed_concepts = [], []
    for entry in _entries(seed, ReadOptions(languages=languages)):
        seed_concepts.append(_confirmed(entry, languages[0]))
        seeds += [(s, t) for s in seed_concepts[-1] for t in _confirmed(entry, languages[1])]
    synonyms: dict[str, list[str]] = {}
    for concept in concepts + seed_concepts:
        if len(concept) > 1:
            synonyms.setdefault(concept[0], []).extend(concept[1:])
    targets = terms_of(read_lexicon(target, languages[1], "target"))
    return Task(languages, terms_of(concepts), targets, seeds, synonyms=synonyms)


def with_corpora(task: "Task", source: Path | None, target: Path | None, bridge: Path | None) -> "Task":
    if not (source or target or bridge):
        return task
    if not (source and target):
        raise InvalidInput(
            "Contexts are compared between two corpora. Give --source-corpus and --target-corpus."
        )
    from termloom.formats.running_text import passages
    from termloom_models.corpora.corpus import Corpus

    def corpus(path: Path, language: str) -> Corpus:
        with progress_bar() as progress:
            return Corpus.of(
                language, passages(path, path.name, language, None, lambda n: progress(n, path.name))
            )

    corpora = corpus(source, task.languages[0]), corpus(target, task.languages[1])
    return replace(task, corpora=corpora, bridge=read_task(None, None, bridge, task.languages).seeds)


def with_memories(task: "Task", paths: list[Path] | None) -> "Task":
    if not paths:
        return task
    from termloom_models.memories import Memory

    segments = read_segments(paths, task.languages)
    with progress_bar() as progress:
        return replace(task, memory=Memory.of(task.languages, segments, progress))


def read_segments(paths: list[Path], languages: tuple[str, str]) -> list[tuple[str, str]]:
    """The translated segments of some translation memories."""
    from termloom.formats import ReadOptions
    from termloom.formats.memories import read_memory, segment_pairs

    segments: list[tuple[str, str]] = []
    for path in paths:
        try:
            segments += segment_pairs(read_memory(path, ReadOptions(languages=languages)))
        except InvalidInput as error:
            raise InvalidInput(_naming(path, error)) from error
    return segments


def by_language(values: list[str]) -> list[tuple[str, Path]]:
    """What `--other` was given, as language tags and files."""
    from termloom.formats import language_tag

    found = []
    for value in values:
        language, _, name = value.partition("=")
        if not (language and name):
            raise InvalidInput(f'--other takes a language and a file, as in es=spanish.tsv, not "{value}".')
        # A shell leaves a tilde alone after the equals sign.
        found.append((language_tag(language), Path(name).expanduser()))
    return found


def with_other_languages(task: "Task", others: list[tuple[str, Path]]) -> "Task":
    known = {term.casefold() for term in (*task.sources, *(source for source, _ in task.seeds))}
    by_tag: dict[str, list[tuple[str, str]]] = {}
    for language, path in others:
        if language in task.languages:
            raise InvalidInput(f"--other takes a third language, and {language} is one of --languages.")
        pairs = read_task(None, None, path, (task.languages[0], language)).seeds
        if not any(source.casefold() in known for source, _ in pairs):
            raise InvalidInput(
                f"{path.name} translates none of the source terms. "
                f"It must pair terms in {task.languages[0]} with terms in {language}, in that order."
            )
        by_tag.setdefault(language, []).extend(pairs)
    return replace(task, other_languages=by_tag)


def read_lexicon(path: Path | None, language: str, side: "Side") -> list[list[str]]:
    """The terms of each concept in a file."""
    from termloom.formats import ReadOptions

    return [
        _in_use(entry, language) for entry in _entries(path, ReadOptions(languages=(language,), side=side))
    ]


def terms_of(concepts: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(term for concept in concepts for term in concept))


def _entries(path: Path | None, options: "ReadOptions") -> Iterator["Entry"]:
    from termloom.formats import ChoiceNeeded, read

    if path is None:
        return
    try:
        with answered_by_flags():
            # These commands store no pair, and so need not ask.
            reading = read(path, options.model_copy(update={"semicolons": "text"}))
            yield from reading.entries()
    except InvalidInput as error:
        message = _naming(path, error)
        advice = "\nPass that to `termloom read`, and give this command what it prints."
        raise InvalidInput(message + (advice if isinstance(error.__cause__, ChoiceNeeded) else "")) from error
    for note in notes_on(reading.layout):
        typer.echo(f"{path.name}: {note}", err=True)


def _naming(path: Path, error: InvalidInput) -> str:
    """A command takes several files, so each message names its own."""
    return str(error) if path.name in str(error) else f"{path.name}: {error}"


def _confirmed(entry: "Entry", language: str) -> list[str]:
    return [term.text for term in entry.terms_in(language) if term.status != "deprecated" and not term.draft]


def _in_use(entry: "Entry", language: str) -> list[str]:
    return [term.text for term in entry.terms_in(language) if term.status != "deprecated"]

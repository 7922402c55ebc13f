"""Measure a method on one's own pairs: hold some out, train on the rest, and see where they rank."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from termloom_models.errors import TrainingError
from termloom_models.method import Method
from termloom_models.model import Candidate, Progress, fit
from termloom_models.task import NO_ANSWER_SHARE, Task
from termloom_models.text.terms import fold

DEPTH = 100
RANKS = range(1, 11)
MIN_SOURCES = 10
SURE_PRECISION = 0.98

Answers = Mapping[str, frozenset[str]]
Rankings = Mapping[str, Sequence[Candidate]]


@dataclass(frozen=True)
class Figures:
    """Shares from 0 to 1. The first three count only the terms that have an answer among the targets.

    Attributes:
        top: For each k, how often a right term is among the first k.
        precision: For each R, the mean share of right terms among the first R: Precision@R.
        map: Mean average precision over the first 100 candidates.
        ece: Expected calibration error of the first candidate's score, in ten bins.
        cover98: The share of answerable terms that the best score threshold settles at 98% precision.
        saved: The share of an answer's characters that need no typing if one starts from the first candidate.
    """

    seed_pairs: int
    top: dict[int, float]
    precision: dict[int, float]
    map: float
    ece: float
    cover98: float
    saved: float


@dataclass(frozen=True)
class Split:
    """A task without some of its seeds, and their answers. An empty set means that no target is right."""

    task: Task
    answers: Answers
    drafts: bool = False

    def with_seeds(self, count: int) -> "Split":
        """For a learning curve. The other pairs' terms stay in the lexicons."""
        return replace(self, task=replace(self.task, seeds=self.task.seeds[:count]))


def hold_out(task: Task, share: float = 0.2, *, drafts: bool = False) -> Split:
    """Split the seeds by source term, the same way every time.

    Spellings that differ only in case or accents, and synonyms, stay on one side. As in real lexicons, some
    held-out terms lose their answer, or a method would gain by always being sure of its first candidate.

    With `drafts` or a memory every answer counts, and the target lexicon stays as it is, even if empty.
    """
    if not 0 < share < 1:
        raise ValueError("The share to hold out lies between 0 and 1.")
    task = task.tidied()
    beyond_lexicon = drafts or task.memory is not None
    group = _groups(task)
    pairs = sorted(set(task.seeds), key=lambda pair: (group[pair[0]], pair))
    groups = list(dict.fromkeys(group[source] for source, _ in pairs))
    if len(groups) < MIN_SOURCES:
        raise TrainingError(
            f"Evaluating needs {MIN_SOURCES} source terms or more, and there are {len(groups)}."
        )
    count = min(max(round(len(groups) * share), 1), len(groups) - 1)
    held, hidden = set(groups[:count]), set(groups[: int(count * NO_ANSWER_SHARE)])
    needed = {target.casefold() for source, target in pairs if group[source] not in hidden}
    gone = {target.casefold() for _, target in pairs} - needed
    answers: dict[str, set[str]] = {source: set() for source, _ in pairs if group[source] in held}
    for source, target in pairs:
        if source in answers and (beyond_lexicon or target.casefold() in needed):
            answers[source].add(target)
    held_spellings = set(map(fold, answers))
    every_target = {*task.targets, *(target for _, target in pairs)}
    rest = replace(
        task,
        sources=sorted({*task.sources, *(source for source, _ in pairs)}),
        targets=task.targets
        if beyond_lexicon
        else sorted(t for t in every_target if t.casefold() not in gone),
        seeds=[pair for pair in pairs if pair[0] not in answers],
        bridge=[pair for pair in task.bridge if fold(pair[0]) not in held_spellings],
        taken=[pair for pair in task.taken if pair[0] not in answers],
    )
    return Split(rest, {source: frozenset(targets) for source, targets in answers.items()}, drafts)


def _groups(task: Task) -> dict[str, str]:
    """For each seed source, a hash that it shares with all that are linked to it as variants or synonyms."""
    linked: dict[str, set[str]] = defaultdict(set)
    for term, others in task.synonyms.items():
        linked[fold(term)].update(map(fold, others))
    names: dict[str, str] = {}
    for first in sorted({fold(source) for source, _ in task.seeds}):
        unvisited = [first]
        while unvisited:
            if (member := unvisited.pop()) not in names:
                names[member] = hashlib.sha256(first.encode()).hexdigest()
                unvisited.extend(linked[member])
    return {source: names[fold(source)] for source, _ in task.seeds}


def evaluate(split: Split, method: Method | str = "default", progress: Progress | None = None) -> Figures:
    model = fit(split.task, progress, method=method, drafts=split.drafts)
    rankings = dict(zip(split.answers, model.suggest(list(split.answers), DEPTH), strict=True))
    return measure(split.answers, rankings, len(split.task.seeds))


def measure(answers: Answers, rankings: Rankings, seed_pairs: int = 0) -> Figures:
    """A candidate is right if it is an answer in any letter case."""
    right = {source: {target.casefold() for target in targets} for source, targets in answers.items()}
    hits = {
        source: [rank for rank, term in enumerate(_distinct(rankings[source]), 1) if term in targets]
        for source, targets in right.items()
    }
    answerable = [source for source in right if right[source]]
    firsts = [(rankings[source][0].score, 1 in hits[source]) for source in right if rankings[source]]
    return Figures(
        seed_pairs=seed_pairs,
        top={k: fmean(any(rank <= k for rank in hits[s]) for s in answerable) for k in RANKS},
        precision={r: fmean(sum(rank <= r for rank in hits[s]) / r for s in answerable) for r in RANKS},
        map=fmean(sum(n / rank for n, rank in enumerate(hits[s], 1)) / len(right[s]) for s in answerable),
        ece=_calibration_error(firsts),
        cover98=_settled(firsts) / len(answerable),
        saved=fmean(_saved(rankings[s][0].term, right[s]) if rankings[s] else 0 for s in answerable),
    )


def _saved(first: str, answers: set[str]) -> float:
    return max(0, *(1 - Levenshtein.distance(first.casefold(), answer) / len(answer) for answer in answers))


def _distinct(ranking: Sequence[Candidate]) -> list[str]:
    return list(dict.fromkeys(candidate.term.casefold() for candidate in ranking))


def _calibration_error(firsts: Sequence[tuple[float, bool]]) -> float:
    gaps = [0.0] * 10
    for score, correct in firsts:
        gaps[min(int(score * 10), 9)] += score - correct
    return sum(map(abs, gaps)) / max(len(firsts), 1)


def _settled(firsts: Sequence[tuple[float, bool]]) -> int:
    """How many right answers lie above the lowest threshold that keeps the precision."""
    by_score: dict[float, list[bool]] = defaultdict(list)
    for score, correct in firsts:
        by_score[score].append(correct)
    settled = right = seen = 0
    for score in sorted(by_score, reverse=True):
        right, seen = right + sum(by_score[score]), seen + len(by_score[score])
        if right >= SURE_PRECISION * seen:
            settled = right
    return settled

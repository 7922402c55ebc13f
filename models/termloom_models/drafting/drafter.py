"""Drafts with their probabilities, from a project's pairs alone or with the help of its other material."""

import gc
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import fmean
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.drafting.completion import continuations
from termloom_models.drafting.composer import Composer
from termloom_models.drafting.examples import Source, Study
from termloom_models.drafting.habits import Habits
from termloom_models.drafting.judge import Judge, Trial
from termloom_models.drafting.material import Material
from termloom_models.drafting.pieces import Piece
from termloom_models.drafting.tokens import MAX_TOKENS, Tokens, tokenise
from termloom_models.model import Continuation, Draft, DraftPart, Progress, Report

DRAFTS_PER_TERM = 10
FOLDS = 5
MOST_HELD_OUT = 500
# With fewer held-out terms, the probabilities rest mostly on the general weights.
FEWEST_TO_CALIBRATE = 50


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Counting makes a million small objects that all stay. Scanning them took a fifth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Drafter:
    """It never changes, so threads may share it.

    Only its material and its judge are saved. What is counted from the material is made when it is first
    needed, which takes about a second for each thousand pairs.
    """

    def __init__(self, material: Material, judge: Judge, study: Study | None = None) -> None:
        self.material, self.judge = material, judge
        self._study = study
        self._tools: tuple[Composer, Habits] | None = None
        self._lock = threading.Lock()
        self._known: dict[Tokens, list[tuple[str, str]]] = defaultdict(list)

    @classmethod
    def fit(cls, material: Material, progress: Progress) -> tuple[Self, Report]:
        """The drafter, and how its drafts fare on held-out pairs."""
        progress(0, "Linking the words of the pairs")
        with _without_garbage_collection():
            study = Study.of(material.pairs)
            trials = dict(_held_out_trials(material, study, progress))
        judge = Judge.of({}).taught(list(trials.values()))
        return cls(material, judge, study), _report(len(material.pairs), trials, judge)

    def state(self) -> Manifest:
        return vars(self.material) | {"weights": self.judge.named()}

    @classmethod
    def restore(cls, state: Manifest) -> Self:
        pairs = [(source, target) for source, target in state["pairs"]]
        return cls(
            Material(pairs, state["terms"], state["words"], state["glossary"]), Judge.of(state["weights"])
        )

    def prepare(self) -> tuple[Composer, Habits]:
        with self._lock:
            if self._tools is None:
                material = self.material
                for pair in material.pairs:
                    self._known[tokenise(pair[0])].append(pair)
                with _without_garbage_collection():
                    composer = Composer(self._study or Study.of(material.pairs), material)
                    self._tools = composer, Habits(material.pairs, material.terms)
            return self._tools

    def draft(self, term: str) -> list[Draft]:
        """Best first. A term that has a pair gets its translation, with certainty."""
        if not self._can_draft(term):
            return []
        composer, habits = self.prepare()
        source = composer.read(term)
        if known := self._known.get(source.tokens):
            pairs = [pair for pair in known if pair[0] == term] or known
            return [Draft(pair[1], 1.0, (DraftPart(term, pair[1], pair),)) for pair in pairs]
        composed = composer.compose(source)
        chances = self.judge.probabilities(composed.features)
        drafts: dict[str, Draft] = {}
        parts: dict[int, DraftPart] = {}
        for row in np.argsort(-chances, kind="stable")[:DRAFTS_PER_TERM].tolist():
            for piece in composed.pieces[row]:
                if id(piece) not in parts:
                    parts[id(piece)] = self._part(piece, source, habits)
            text = "".join(habits.write(composed.tokens[row], source))
            used = tuple(parts[id(piece)] for piece in composed.pieces[row])
            drafts.setdefault(text, Draft(text, float(chances[row]), used))
        return list(drafts.values())

    def next_words(self, term: str, typed: str, top: int) -> list[Continuation]:
        if not self._can_draft(term) or len(tokenise(typed)) > MAX_TOKENS:
            return []
        composer, habits = self.prepare()
        drafts = [tokenise(draft.term) for draft in self.draft(term)]
        return continuations(composer, habits, composer.read(term), drafts, typed, top)

    def _can_draft(self, term: str) -> bool:
        return bool(self.material.pairs) and 0 < len(tokenise(term)) <= MAX_TOKENS

    def _part(self, piece: Piece, source: Source, habits: Habits) -> DraftPart:
        pair = None if piece.choice.pair is None else self.material.pairs[piece.choice.pair]
        target = "".join(habits.write(piece.choice.tokens, source, opening=False))
        return DraftPart(source.quote(piece.words), target, pair)


def _held_out_trials(material: Material, study: Study, progress: Progress) -> Iterator[tuple[str, Trial]]:
    """Draft some of the seeds' sources, each without its own pairs and without its answers in the lexicon."""
    answers: dict[Tokens, set[Tokens]] = defaultdict(set)
    written = {}
    for example in study.examples:
        answers[example.source.tokens].add(example.target)
        written[example.source.tokens] = material.pairs[example.number][0]
    # A hash keeps most terms in their fold as the project grows.
    sources = sorted(answers, key=lambda tokens: (zlib.crc32(" ".join(tokens).encode()), tokens))
    size = min(len(sources) // FOLDS + 1, MOST_HELD_OUT)
    count = min(len(sources), MOST_HELD_OUT) if len(sources) > 1 else 0
    for start in range(0, count, size):
        progress(0.2 + 0.8 * start / count, "Drafting held-out pairs")
        held = sources[start : start + size]
        hidden, hidden_answers = set(held), {target for tokens in held for target in answers[tokens]}
        rest = [example for example in study.examples if example.source.tokens not in hidden]
        terms = [term for term in material.terms if tokenise(term) not in hidden_answers]
        composer = Composer(study._replace(examples=rest), replace(material, terms=terms))
        for tokens in held:
            composed = composer.compose(composer.read(written[tokens]))
            right = np.array([draft in answers[tokens] for draft in composed.tokens])
            yield written[tokens], (composed.features, right)


def _report(pairs: int, trials: dict[str, Trial], judge: Judge) -> Report:
    ranks: dict[str, int | None] = {}
    for source, (features, right) in trials.items():
        hits = np.flatnonzero(right[np.argsort(-features @ judge.ranking, kind="stable")][:DRAFTS_PER_TERM])
        ranks[source] = int(hits[0]) + 1 if len(hits) else None
    if len(ranks) < FEWEST_TO_CALIBRATE:
        return Report(pairs, calibrated=False, held_out_ranks=ranks)
    top1, top10 = (
        fmean(rank == 1 for rank in ranks.values()),
        fmean(rank is not None for rank in ranks.values()),
    )
    return Report(pairs, calibrated=True, top1=top1, top10=top10, held_out_ranks=ranks)

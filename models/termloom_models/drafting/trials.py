"""Drafting the seeds' own sources without their pairs, to learn how far drafts can be trusted."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from termloom_models.drafting.composer import Composer
from termloom_models.drafting.examples import Study
from termloom_models.drafting.judge import Judge
from termloom_models.drafting.material import Material
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.model import Progress, Report
from termloom_models.numerics.arrays import Floats, Mask

FOLDS = 5
MOST_HELD_OUT = 500
# With fewer held-out terms, the probabilities rest mostly on the general weights.
FEWEST_TO_CALIBRATE = 50

# Some drafts of one term, each with its probability, best first.
Chances = dict[Tokens, float]


class Trial(NamedTuple):
    source: str
    answers: set[Tokens]
    drafts: list[Tokens]
    features: Floats

    @property
    def right(self) -> Mask:
        return np.array([draft in self.answers for draft in self.drafts])

    def chances(self, judge: Judge) -> Chances:
        return {self.drafts[row]: p for row, p in zip(*judge.best_first(self.features), strict=True)}


def held_out_trials(
    material: Material, study: Study, progress: Progress, only: Collection[Tokens] | None = None
) -> Iterator[Trial]:
    """A held-out term's answers are taken out of the lexicon too, since that is when drafts are needed."""
    answers: dict[Tokens, set[Tokens]] = defaultdict(set)
    written = {}
    for example in study.examples:
        if example.source.term in material.unconfirmed:
            continue
        answers[example.source.tokens].add(example.target)
        written[example.source.tokens] = example.source.term
    asked = {tokenise(source) for texts in material.outside.values() for source in texts}
    # Those that engines were asked about come first. A hash keeps the sample steady as pairs are added.
    sources = sorted(answers, key=lambda s: (s not in asked, zlib.crc32(" ".join(s).encode()), s))
    size = min(len(sources) // FOLDS + 1, MOST_HELD_OUT)
    sources = [tokens for tokens in sources if only is None or tokens in only]
    count = min(len(sources), MOST_HELD_OUT) if len(answers) > 1 else 0
    for start in range(0, count, size):
        progress(start / count, "Drafting held-out pairs")
        held = sources[start : start + size]
        hidden, hidden_answers = set(held), {target for tokens in held for target in answers[tokens]}
        rest = [example for example in study.examples if example.source.tokens not in hidden]
        terms = [term for term in material.terms if tokenise(term) not in hidden_answers]
        composer = Composer(study._replace(examples=rest), replace(material, terms=terms))
        for tokens in held:
            composed = composer.compose(composer.read(written[tokens]))
            yield Trial(written[tokens], answers[tokens], composed.tokens, composed.features)


def report_on(trials: Sequence[Trial], chances: Sequence[Chances], pairs: int) -> Report:
    ranks: dict[str, int | None] = {}
    for trial, drafts in zip(trials, chances, strict=True):
        hits = np.flatnonzero([draft in trial.answers for draft in drafts])
        ranks[trial.source] = int(hits[0]) + 1 if len(hits) else None
    if len(ranks) < FEWEST_TO_CALIBRATE:
        return Report(pairs, calibrated=False, held_out_ranks=ranks)
    top1 = fmean(rank == 1 for rank in ranks.values())
    top10 = fmean(rank is not None for rank in ranks.values())
    return Report(pairs, calibrated=True, top1=top1, top10=top10, held_out_ranks=ranks)

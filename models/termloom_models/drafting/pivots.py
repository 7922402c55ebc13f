"""Drafts by way of other languages.

A *pivot* drafts from a term's translation into another language, having learnt from the seeds in that
language. Its drafts join the term's own, and held-out seeds show how far to believe each pivot.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Indel

from termloom_models.archive import Manifest
from termloom_models.drafting.classifier import log_softmax
from termloom_models.drafting.composer import Composer
from termloom_models.drafting.examples import Study
from termloom_models.drafting.judge import DRAFTS_PER_TERM, Judge, fit_choice
from termloom_models.drafting.material import Material
from termloom_models.drafting.outside import LEAST_CHANCE
from termloom_models.drafting.tokens import END, START, Tokens, is_draftable, tokenise
from termloom_models.drafting.trials import FEWEST_TO_CALIBRATE, Chances, Trial, held_out_trials
from termloom_models.model import DraftPart
from termloom_models.numerics.arrays import Floats
from termloom_models.text.terms import fold

# What one drafter makes of a draft, and the weights before the seeds have spoken: those of the source's own
# drafter, and those of a pivot. They start from believing the pivots a little.
FEATURES = {
    "asked": (-5.8, -0.5),
    "listed": (0.0, 0.0),
    "odds": (0.9, 0.2),
    "chance": (0.0, 0.0),
    "doubt": (0.0, 0.0),
    "strange words": (0.0, 0.0),
    "missing words": (0.0, 0.0),
    "strange neighbours": (0.0, 0.0),
    "likeness": (0.0, 0.0),
}
# A draft that a drafter does not list counts as one with these odds.
UNLISTED_ODDS = 0.003
INERTIA = 1.0
USUAL_LIKENESS = 0.75
# If the seeds keep this share of a language's words, one that is left as it is may well be right.
SHARED_WORDS = 0.15


class DraftsFrom(NamedTuple):
    """The drafts that one drafter made from a text."""

    text: str
    chances: Chances


class Pivot:
    def __init__(self, material: Material, language: str, judge: Judge) -> None:
        self.judge = judge
        self._texts = {
            s: text for s, text in material.other_languages[language].items() if is_draftable(text)
        }
        pairs = sorted({(self._texts[s], target) for s, target in material.seeds if s in self._texts})
        self._material = Material(pairs, material.terms, material.words)
        self._study: Study | None = None
        self._composer: Composer | None = None
        kept = [token in target for text, target in (map(tokenise, p) for p in pairs) for token in text]
        self._may_copy = sum(kept) >= SHARED_WORDS * len(kept)

    def learn(self, terms: Sequence[str]) -> dict[str, DraftsFrom]:
        """Teach the judge on some seeds' sources, and give what it makes of each while that is held out."""
        texts = {term: self._texts[term] for term in terms if term in self._texts}
        if len(texts) < FEWEST_TO_CALIBRATE:
            return {}
        self._study = Study.of(self._material.pairs)
        asked = set(map(tokenise, texts.values()))
        trials = list(held_out_trials(self._material, self._study, lambda done, label: None, asked))
        self.judge = self.judge.taught([(trial.features, trial.right) for trial in trials])
        chances = {tokenise(trial.source): trial.chances(self.judge) for trial in trials}
        return {term: DraftsFrom(text, chances.get(tokenise(text), {})) for term, text in texts.items()}

    def prepare(self) -> Composer:
        if self._composer is None:
            self._composer = Composer(self._study or Study.of(self._material.pairs), self._material)
        return self._composer

    def opinion(self, term: str) -> DraftsFrom | None:
        if (text := self._texts.get(term)) is None:
            return None
        composer = self.prepare()
        composed = composer.compose(composer.read(text))
        # A reader may have no right to the other language, so a draft must not pass its words on.
        foreign = set() if self._may_copy else set(tokenise(text)).difference(tokenise(term))
        foreign = {token for token in foreign if token not in composer.fluency.vocabulary}
        best = zip(*self.judge.best_first(composed.features), strict=True)
        return DraftsFrom(
            text, {composed.tokens[r]: p for r, p in best if foreign.isdisjoint(composed.tokens[r])}
        )


class Pivots:
    """The pivots of a drafter, by language, and the weights of `FEATURES` for itself and then for each."""

    def __init__(self, pivots: Mapping[str, Pivot], weights: Floats) -> None:
        self._pivots, self._weights = pivots, weights

    @classmethod
    def taught(
        cls, material: Material, trials: Sequence[Trial], own: Sequence[Chances]
    ) -> tuple[Self, list[Chances]]:
        """From held-out terms with their own drafts. Also gives those terms' joined drafts."""
        pivots, held_out = {}, []
        for language in material.other_languages:
            pivot = Pivot(material, language, Judge.of({}))
            if opinions := pivot.learn([trial.source for trial in trials]):
                pivots[language] = pivot
                held_out.append(opinions)
        panels = [
            [DraftsFrom(trial.source, chances), *(opinions.get(trial.source) for opinions in held_out)]
            for trial, chances in zip(trials, own, strict=True)
        ]
        choices = []
        for trial, panel in zip(trials, panels, strict=True):
            if any(panel[1:]):
                drafts, features = _described(panel)
                right = [draft in trial.answers for draft in drafts]
                choices.append((features, np.array([*right, not any(right)])))
        of_source, of_pivot = zip(*FEATURES.values(), strict=True)
        taught = cls(pivots, fit_choice(choices, np.array(of_source + of_pivot * len(pivots)), INERTIA))
        joined = [
            taught._weighed(p) if any(p[1:]) else chances for p, chances in zip(panels, own, strict=True)
        ]
        return taught, joined

    def state(self) -> Manifest:
        judges = {language: pivot.judge.named() for language, pivot in self._pivots.items()}
        return {"judges": judges, "weights": self._weights.tolist()}

    @classmethod
    def restore(cls, state: Manifest, material: Material) -> Self:
        judges = state["judges"]
        pivots = {language: Pivot(material, language, Judge.of(named)) for language, named in judges.items()}
        return cls(pivots, np.array(state["weights"]))

    def prepare(self) -> None:
        for pivot in self._pivots.values():
            pivot.prepare()

    def joined(self, term: str, own: Chances) -> Chances:
        """A term's own drafts with those of the pivots, best first."""
        opinions = [pivot.opinion(term) for pivot in self._pivots.values()]
        return self._weighed([DraftsFrom(term, own), *opinions]) if any(opinions) else own

    def _weighed(self, panel: Sequence[DraftsFrom | None]) -> Chances:
        drafts, features = _described(panel)
        chances = np.exp(log_softmax(features @ self._weights))[:-1]
        best = np.argsort(-chances, kind="stable")[:DRAFTS_PER_TERM]
        return {drafts[row]: float(chances[row]) for row in best}


def parts_within(draft: Tokens, parts: Iterable[DraftPart]) -> tuple[DraftPart, ...]:
    """Those parts of a term's own drafts that another draft has too, in its order and without overlap."""
    by_target = {tokenise(part.target): part for part in reversed(list(parts))}
    found: dict[str, DraftPart] = {}
    start = 0
    while start < len(draft):
        end = next((end for end in range(len(draft), start, -1) if draft[start:end] in by_target), start + 1)
        if part := by_target.get(draft[start:end]):
            found.setdefault(part.source, part)
        start = end
    return tuple(found.values())


def _described(panel: Sequence[DraftsFrom | None]) -> tuple[list[Tokens], Floats]:
    """All the drafts, with a row of features for each, and a last row of zeros for "none of these"."""
    drafts = list(dict.fromkeys(draft for opinion in panel if opinion for draft in opinion.chances))
    features = np.zeros((len(drafts) + 1, len(panel), len(FEATURES)))
    for place, opinion in enumerate(panel):
        if opinion and opinion.chances:
            features[:-1, place] = _features(opinion, drafts)
    return drafts, features.reshape(len(features), -1)


def _features(opinion: DraftsFrom, drafts: list[Tokens]) -> list[list[float]]:
    """A drafter that does not list a draft may still agree with its words, and with their order."""
    total = sum(opinion.chances.values())
    none = max(1 - total, LEAST_CHANCE)
    words: dict[str, float] = defaultdict(float)
    neighbours: dict[tuple[str, str], float] = defaultdict(float)
    for draft, chance in opinion.chances.items():
        share = chance / max(total, 1e-30)
        for word in dict.fromkeys(draft):
            words[word] += share
        for pair in _neighbours(draft):
            neighbours[pair] += share
    spelling = fold("".join(tokenise(opinion.text)))
    return [
        [
            1,
            draft in opinion.chances,
            log1p(opinion.chances.get(draft, 0) / none / UNLISTED_ODDS),
            opinion.chances.get(draft, 0),
            log(none),
            sum(1 - words.get(word, 0) for word in draft),
            sum(share for word, share in words.items() if word not in draft),
            sum(1 - neighbours.get(pair, 0) for pair in _neighbours(draft)),
            4 * (Indel.normalized_similarity(spelling, fold("".join(draft))) - USUAL_LIKENESS),
        ]
        for draft in drafts
    ]


def _neighbours(draft: Tokens) -> list[tuple[str, str]]:
    return list(dict.fromkeys(pairwise((START, *draft, END))))

"""A model that offers drafts beside the candidates of any ranker, or alone where there is no lexicon."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Self

from termloom_models.archive import Manifest
from termloom_models.contradictions import Contradiction
from termloom_models.drafting.drafter import Drafter
from termloom_models.drafting.material import Material
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.method import METHODS, Method
from termloom_models.model import (
    DRAFTING,
    Candidate,
    Continuation,
    Draft,
    Model,
    Progress,
    Report,
    fit,
    restored,
)
from termloom_models.numerics.arrays import Arrays
from termloom_models.task import Pair, Task

# So many of the ranker's candidates are always asked for, so that `top` changes no score.
RANKED = 20
RANKER_SHARE_OF_PROGRESS = 0.85
DECIMALS = 6


class DraftingModel(Model):
    """Attributes:
    ranker: The method's own model; None if the task has no target lexicon.
    report: The ranker's, or else that of the drafts.
    """

    method = DRAFTING

    def __init__(
        self, report: Report, ranker: Model | None, drafter: Drafter, rejected: Sequence[Pair]
    ) -> None:
        self.report, self.ranker, self.drafter = report, ranker, drafter
        self._rejected_pairs = list(rejected)
        self._rejected: dict[str, set[Tokens]] = defaultdict(set)
        for source, target in rejected:
            self._rejected[source].add(tokenise(target))

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        ranker, share = None, 0.0
        if len(task.targets):
            share = RANKER_SHARE_OF_PROGRESS
            ranker = fit(task, lambda done, label: progress(done * share, label), method=method)
        material = Material.of(task)
        drafter, report = Drafter.fit(
            material, lambda done, label: progress(share + done * (1 - share), label)
        )
        return cls(ranker.report if ranker else report, ranker, drafter, task.rejected)

    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        rankings = self.ranker.suggest(terms, max(top, RANKED)) if self.ranker else [[] for _ in terms]
        return [self._join(term, ranked)[:top] for term, ranked in zip(terms, rankings, strict=True)]

    def _join(self, term: str, ranked: list[Candidate]) -> list[Candidate]:
        """The drafts share the probability that the ranker leaves for "none of these".

        A draft that the lexicon holds is that term, and adds to its score.
        """
        scores = [candidate.score for candidate in ranked[:RANKED]]
        probabilities = self.ranker is not None and METHODS[self.ranker.method].gives_probabilities
        room = max(0.0, 1 - (sum(scores) if probabilities else max(scores, default=0)))
        joined = {candidate.term: candidate for candidate in ranked}
        firm = {candidate.term: candidate.score for candidate in ranked[:RANKED]}
        for draft in self.drafter.draft(term):
            tokens = tokenise(draft.term)
            if tokens in self._rejected.get(term, ()):
                continue
            if spellings := self._lexicon.get(tokens):
                listed = max(spellings, key=lambda spelling: firm.get(spelling, -1))
                joined[listed] = Candidate(listed, round(firm.get(listed, 0) + room * draft.score, DECIMALS))
            else:
                joined[draft.term] = Draft(draft.term, round(room * draft.score, DECIMALS), draft.parts)
        return sorted(joined.values(), key=lambda candidate: -candidate.score)

    @cached_property
    def _lexicon(self) -> dict[Tokens, list[str]]:
        spellings = defaultdict(list)
        for term in self.drafter.material.terms:
            spellings[tokenise(term)].append(term)
        return dict(spellings)

    def explain(self, source: str, target: str) -> list[Pair]:
        if self.ranker:
            return self.ranker.explain(source, target)
        parts = next((draft.parts for draft in self.drafter.draft(source) if draft.term == target), ())
        return sorted(
            ((part.source, part.target) for part in parts), key=lambda pair: source.find(pair[0].split()[0])
        )

    def next_words(self, source: str, typed: str, top: int = 5) -> list[Continuation]:
        return self.drafter.next_words(source, typed, top) if top > 0 else []

    def contradiction(self, source: str, target: str) -> Contradiction | None:
        return (
            self.ranker.contradiction(source, target)
            if self.ranker
            else super().contradiction(source, target)
        )

    def prepare(self) -> None:
        if self.ranker:
            self.ranker.prepare()
        self.drafter.prepare()

    def state(self) -> tuple[Manifest, Arrays]:
        ranker, arrays = self.ranker.labelled_state() if self.ranker else (None, {})
        return {"ranker": ranker, "drafter": self.drafter.state(), "rejected": self._rejected_pairs}, arrays

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        ranker = restored(manifest["ranker"], arrays) if manifest["ranker"] else None
        return cls(report, ranker, Drafter.restore(manifest["drafter"]), manifest["rejected"])

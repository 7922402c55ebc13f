"""A model that offers drafts beside the candidates of any ranker, or alone where there is no lexicon."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import Self

from termloom_models.archive import Manifest
from termloom_models.contradictions import Contradiction, ContradictionFinder
from termloom_models.drafting.drafter import Drafter
from termloom_models.drafting.material import Material
from termloom_models.drafting.processes import DraftingProcesses, FittingProcess
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.method import METHODS, Method
from termloom_models.methods.default.contradicted import MIN_PROBABILITY, ODDS_FACTOR, ceiling
from termloom_models.model import (
    DRAFTING,
    Candidate,
    Continuation,
    Draft,
    Model,
    Progress,
    Report,
    Update,
    fit,
    restored,
)
from termloom_models.numerics.arrays import Arrays, nest, unnest
from termloom_models.task import Pair, Task

# So many of the ranker's candidates are always asked for, so that `top` changes no score.
RANKED = 20
RANKER_SHARE_OF_PROGRESS = 0.85
# Beside such a candidate, drafts would have too little to share to be worth their time.
SURE = 0.9
DECIMALS = 6
# These raise a score of 0.1 to 0.28 and one of 0.5 to 0.55, and leave the sure ones as they are.
FAVOUR, FAVOUR_FADES = 3, 5


class DraftingModel(Model):
    """Attributes:
    ranker: The method's own model; None if the task has no target lexicon.
    report: The ranker's with the drafts' `draft_top1`, or else that of the drafts.
    """

    method = DRAFTING

    def __init__(
        self,
        report: Report,
        ranker: Model | None,
        drafter: Drafter,
        languages: tuple[str, str],
        sources: Sequence[str],
        rejected: Sequence[Pair],
    ) -> None:
        self.report, self.ranker, self.drafter = report, ranker, drafter
        self._languages, self._sources = languages, list(sources)
        # For drafting the terms that an update has changed.
        self._head_start: DraftingProcesses | None = None
        self._rejected_pairs = list(rejected)
        self._rejected: dict[str, set[Tokens]] = defaultdict(set)
        for source, target in rejected:
            self._rejected[source].add(tokenise(target))

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        material = Material.of(task)
        ranker, share, elsewhere = None, 0.0, None
        if len(task.targets):
            elsewhere = FittingProcess.if_quicker(material)
            share = 1.0 if elsewhere else RANKER_SHARE_OF_PROGRESS
            ranker = fit(task, lambda done, label: progress(done * share, label), method=method)
        if elsewhere:
            drafter, report = elsewhere.result()
        else:
            drafter, report = Drafter.fit(
                material, lambda done, label: progress(share + done * (1 - share), label)
            )
        report = replace(ranker.report if ranker else report, draft_top1=report.top1)
        return cls(report, ranker, drafter, task.languages, task.sources, task.rejected)

    @classmethod
    def quick(cls, task: Task) -> Self:
        """Drafts alone, whose scores only put them in order."""
        task = task.tidied()
        drafter = Drafter.with_general_weights(Material.of(task))
        report = Report(len(task.seeds), calibrated=False)
        return cls(report, None, drafter, task.languages, task.sources, task.rejected)

    def updated(self, task: Task, method: Method) -> Update | None:
        """Drafts alone are judged by their held-out figures, which only a full run measures."""
        if not (self.ranker and len(task.targets)):
            return None
        if not (drafting := self.drafter.updated(Material.of(task), task.sources)):
            return None
        drafter, redrafted = drafting
        head_start = DraftingProcesses.as_head_start(drafter)
        if not (ranking := self.ranker.updated(task, method)):
            return None
        report = replace(ranking.model.report, draft_top1=self.report.draft_top1)
        model = DraftingModel(report, ranking.model, drafter, task.languages, task.sources, task.rejected)
        model._head_start = head_start
        rejections = set(map(tuple, self._rejected_pairs)).symmetric_difference(task.rejected)
        return Update(model, ranking.changed.union(redrafted, (source for source, _ in rejections)))

    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        return [
            self._join(term, ranked, self.drafter.draft(term, sparingly=self._is_sure(ranked)))[:top]
            for term, ranked in zip(terms, self._rankings(terms, max(top, RANKED)), strict=True)
        ]

    def suggest_each(self, terms: Sequence[str], top: int) -> Iterator[list[Candidate]]:
        """Other processes draft many terms, while this one joins the lists and hands them on."""
        processes = self._head_start or DraftingProcesses.if_quicker(self.drafter, len(terms))
        self._head_start = None
        if processes is None:
            yield from super().suggest_each(terms, top)
            return
        drafted = processes.draft(terms, list(map(self._is_sure, self._rankings(terms, 1))))
        for term, ranked, drafts in zip(terms, self._rankings(terms, max(top, RANKED)), drafted, strict=True):
            yield self._join(term, ranked, drafts)[:top]

    def _rankings(self, terms: Sequence[str], top: int) -> Iterable[list[Candidate]]:
        return self.ranker.suggest_each(terms, top) if self.ranker else ([] for _ in terms)

    @property
    def _ranks_by_probability(self) -> bool:
        return self.ranker is not None and METHODS[self.ranker.method].gives_probabilities

    def _is_sure(self, ranked: list[Candidate]) -> bool:
        return self._ranks_by_probability and self.report.calibrated and any(c.score >= SURE for c in ranked)

    def _join(self, term: str, ranked: list[Candidate], drafts: list[Draft]) -> list[Candidate]:
        """The drafts share the probability that the ranker leaves for "none of these".

        A draft that the lexicon holds is that term, and adds to its score.
        """
        probabilities = self._ranks_by_probability
        if drafts and probabilities and ranked:
            ranked = [self._favoured(term, ranked[0]), *ranked[1:]]
        scores = [candidate.score for candidate in ranked[:RANKED]]
        room = prod(1 - score for score in scores) if probabilities else max(0, 1 - max(scores, default=0))
        joined = {candidate.term: candidate for candidate in ranked}
        firm = {candidate.term: candidate.score for candidate in ranked[:RANKED]}
        for draft in drafts:
            tokens = tokenise(draft.term)
            if tokens in self._rejected.get(term, ()):
                continue
            share = room * self._checked(term, draft, room)
            if spellings := self._lexicon.get(tokens):
                listed = max(spellings, key=lambda spelling: firm.get(spelling, -1))
                score = firm.get(listed, 0) + share
                if probabilities and draft.score < 1 and (found := self.contradiction(term, listed)):
                    score = min(score, ceiling(found))
                joined[listed] = Candidate(listed, round(score, DECIMALS))
            else:
                joined[draft.term] = draft.scored(round(share, DECIMALS))
        return sorted(joined.values(), key=lambda candidate: -candidate.score)

    def _favoured(self, term: str, best: Candidate) -> Candidate:
        """On held-out seeds, the ranker's unsure first choice beat drafts with much higher scores."""
        if best.score > MIN_PROBABILITY and self.contradiction(term, best.term):
            return best
        return Candidate(
            best.term, round(best.score * (1 + FAVOUR * (1 - best.score) ** FAVOUR_FADES), DECIMALS)
        )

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
        return self._find_contradiction(source, target)

    @cached_property
    def _find_contradiction(self) -> Callable[[str, str], Contradiction | None]:
        if self.ranker and self.ranker.method == "default":
            return self.ranker.contradiction
        material = self.drafter.material
        return ContradictionFinder(self._languages, self._sources, material.terms, material.seeds).find

    def _checked(self, term: str, draft: Draft, room: float) -> float:
        """A draft that contradicts its term is demoted as a lexicon's term is. A known pair stays certain."""
        chance = draft.score
        if (
            room * chance <= MIN_PROBABILITY
            or chance == 1
            or not (found := self.contradiction(term, draft.term))
        ):
            return chance
        return ceiling(found) * chance * ODDS_FACTOR / (1 - chance + chance * ODDS_FACTOR)

    def prepare(self) -> None:
        if self.ranker:
            self.ranker.prepare()
        self.drafter.prepare()
        self._find_contradiction  # noqa: B018 - it is learnt on first use

    def state(self) -> tuple[Manifest, Arrays]:
        ranker, arrays = self.ranker.labelled_state() if self.ranker else (None, {})
        drafter, grammar = self.drafter.state()
        return {
            "ranker": ranker,
            "drafter": drafter,
            "languages": self._languages,
            "sources": self._sources,
            "rejected": self._rejected_pairs,
        }, nest("ranker", arrays) | nest("grammar", grammar)

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        ranker = restored(manifest["ranker"], unnest("ranker", arrays)) if manifest["ranker"] else None
        drafter = Drafter.restore(manifest["drafter"], unnest("grammar", arrays))
        return cls(
            report, ranker, drafter, tuple(manifest["languages"]), manifest["sources"], manifest["rejected"]
        )

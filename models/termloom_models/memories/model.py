"""A model that offers a memory's translations beside the candidates of any other, or alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from termloom_models.archive import Manifest
from termloom_models.contradictions import Contradiction, ContradictionFinder
from termloom_models.drafting.tokens import Tokens, tokenise
from termloom_models.errors import TrainingError
from termloom_models.memories.memory import Memory
from termloom_models.memories.options import Option, Run
from termloom_models.memories.phrases import phrases_for
from termloom_models.memories.translator import Translator
from termloom_models.method import Method
from termloom_models.methods.default.contradicted import MIN_PROBABILITY, ODDS_FACTOR, ceiling
from termloom_models.model import (
    MEMORY,
    Candidate,
    Continuation,
    Draft,
    MemoryDraft,
    Model,
    Progress,
    RememberedTerm,
    Report,
    Update,
    fit,
    restored,
)
from termloom_models.numerics.arrays import Arrays, nest, unnest
from termloom_models.task import Pair, Task

# So many of the other model's candidates are always asked for, so that `top` changes no score.
RANKED = 20
DECIMALS = 6
# That both name the same text makes it so many times likelier than their probabilities alone would.
AGREEMENT = 4.0
LEAST_DOUBT = 0.005


class MemoryModel(Model):
    """Attributes:
    inner: The model of the lexicon and the drafts; None if there is only the memory.
    """

    method = MEMORY

    def __init__(
        self, report: Report, inner: Model | None, translator: Translator, task: Task, probabilities: bool
    ) -> None:
        self.report, self.inner, self.translator = report, inner, translator
        self._task, self._probabilities = task, probabilities

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress, drafts: bool = False) -> Self:
        assert task.memory is not None
        if not (len(task.memory) or len(task.targets) or (drafts and task.seeds)):
            raise TrainingError("The memory has no translated segments. Add a memory or some target terms.")
        translator = Translator(task.memory).taught(task.seeds)
        if drafts:
            progress(0, "Looking for phrases in the memory")
            task = replace(
                task, phrases={**phrases_for(translator, task.sources, task.seeds), **task.phrases}
            )
        drafts = drafts and bool(task.seeds or task.targets or task.outside_drafts or task.phrases)
        inner = None
        if drafts or len(task.targets):
            inner = fit(replace(task, memory=None), progress, method=method, drafts=drafts)
        return cls._around(inner, translator, task, method)

    def updated(self, task: Task, method: Method) -> Update | None:
        """With the same weights and phrases. A new term would need phrases of its own."""
        before = self._task
        if not (self.inner and self.translator.memory.is_same(task.memory)):
            return None
        if before.phrases and not set(before.sources).issuperset(task.sources):
            return None
        task = replace(task, phrases=before.phrases)
        if not (update := self.inner.updated(replace(task, memory=None), method)):
            return None
        rejections = set(before.rejected).symmetric_difference(task.rejected)
        changed = update.changed.union(source for source, _ in rejections)
        return Update(self._around(update.model, self.translator, task, method), changed)

    @classmethod
    def _around(cls, inner: Model | None, translator: Translator, task: Task, method: Method) -> Self:
        report = inner.report if inner else Report(len(set(task.seeds)), calibrated=True)
        # Without a lexicon, all scores are probabilities by the general weights.
        report = replace(report, calibrated=report.calibrated or not len(task.targets))
        kept = Task(
            task.languages, task.sources, task.targets, task.seeds, task.rejected, phrases=task.phrases
        )
        return cls(report, inner, translator, kept, method.gives_probabilities or not len(task.targets))

    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        rankings = self.inner.suggest(terms, max(top, RANKED)) if self.inner else [[] for _ in terms]
        return [self._join(term, ranked)[:top] for term, ranked in zip(terms, rankings, strict=True)]

    def suggest_each(self, terms: Sequence[str], top: int) -> Iterator[list[Candidate]]:
        rankings = self.inner.suggest_each(terms, max(top, RANKED)) if self.inner else ([] for _ in terms)
        return (self._join(term, ranked)[:top] for term, ranked in zip(terms, rankings, strict=True))

    def _join(self, term: str, ranked: list[Candidate]) -> list[Candidate]:
        """Two witnesses: a text is right if both say so, or one does and the other is wrong altogether."""
        remembered = self._remembered(term, ranked[:RANKED])
        if not remembered:
            return ranked
        theirs = {candidate.term: candidate.score for candidate in ranked[:RANKED]}
        if not self._probabilities:
            theirs = {text: max(score, 0) / RANKED for text, score in theirs.items()}
        their_doubt = max(1 - sum(theirs.values()), LEAST_DOUBT)
        doubt = max(1 - sum(candidate.score for candidate in remembered.values()), LEAST_DOUBT)
        odds = {text: score / their_doubt for text, score in theirs.items()}
        for text, candidate in remembered.items():
            own, other = candidate.score / doubt, odds.get(text, 0)
            odds[text] = max(own, other) if self._is_echoed(term) else own + other + AGREEMENT * own * other
        total = 1 + sum(odds.values())
        least = min((odds[text] / total for text in theirs), default=0)
        joined = []
        for text, candidate in ({candidate.term: candidate for candidate in ranked} | remembered).items():
            score = odds[text] / total if text in odds else min(candidate.score / their_doubt / total, least)
            if score > MIN_PROBABILITY and text in remembered and (found := self.contradiction(term, text)):
                score = ceiling(found) * score * ODDS_FACTOR / (1 - score + score * ODDS_FACTOR)
            score = round(score, DECIMALS)
            joined.append(
                candidate.scored(score) if isinstance(candidate, Draft) else candidate._replace(score=score)
            )
        return sorted(joined, key=lambda candidate: -candidate.score)

    def _is_echoed(self, term: str) -> bool:
        """Drafts that have learnt this very term from the memory are no second witness."""
        return term.lower() in self._task.phrases

    def _remembered(self, term: str, ranked: list[Candidate]) -> dict[str, Candidate]:
        """The memory's translations, each spelt as the other model or the lexicon has it, if they do."""
        offered = {tokenise(candidate.term): candidate for candidate in reversed(ranked)}
        found: dict[str, Candidate] = {}
        options = self.translator.translate(term)
        listed = self._listed_forms(ranked, [option for option, _ in options])
        for option, chance in options:
            tokens = listed.get(option.wording) or tokenise(option.text)
            if (term, tokens) in self._rejected:
                continue
            same = offered.get(tokens)
            text = same.term if same else self._lexicon.get(tokens, option.text)
            chance += found[text].score if text in found else 0
            if tokens in self._lexicon:
                found[text] = RememberedTerm(text, chance)
            elif isinstance(same, Draft):
                parts = () if self._is_echoed(term) else same.parts
                found[text] = MemoryDraft(text, chance, parts, same.engines)
            else:
                found[text] = MemoryDraft(text, chance)
        return found

    def _listed_forms(self, ranked: list[Candidate], options: list[Option]) -> dict[Run, Tokens]:
        """The lexicon's form of each wording that the memory has only in other inflections."""
        covered = {option.wording for option in options if tokenise(option.text) in self._lexicon}
        terms = [each.term for each in reversed(ranked) if not isinstance(each, Draft)] if options else []
        target = self.translator.memory.target
        return {run: tokenise(term) for term in terms for run in target.runs_of(term) if run not in covered}

    @cached_property
    def _lexicon(self) -> dict[Tokens, str]:
        return {tokenise(term): term for term in reversed(self._task.targets)}

    @cached_property
    def _rejected(self) -> set[tuple[str, Tokens]]:
        return {(source, tokenise(target)) for source, target in self._task.rejected}

    def explain(self, source: str, target: str) -> list[Pair]:
        return self.inner.explain(source, target) if self.inner else []

    def next_words(self, source: str, typed: str, top: int = 5) -> list[Continuation]:
        return self.inner.next_words(source, typed, top) if self.inner else []

    def contradiction(self, source: str, target: str) -> Contradiction | None:
        return self._find_contradiction(source, target)

    @cached_property
    def _find_contradiction(self) -> Callable[[str, str], Contradiction | None]:
        if self.inner and self._probabilities:
            return self.inner.contradiction
        task = self._task
        return ContradictionFinder(task.languages, task.sources, task.targets, task.seeds).find

    def prepare(self) -> None:
        if self.inner:
            self.inner.prepare()

    def state(self) -> tuple[Manifest, Arrays]:
        inner, arrays = self.inner.labelled_state() if self.inner else (None, {})
        task = self._task
        return {
            "inner": inner,
            "weights": dict(self.translator.weights),
            "task": [list(part) for part in (task.sources, task.targets, task.seeds, task.rejected)],
            "phrases": dict(task.phrases),
            "probabilities": self._probabilities,
        }, arrays | nest(MEMORY, self.translator.memory.arrays())

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        inner = restored(manifest["inner"], arrays) if manifest["inner"] else None
        memory = Memory.from_arrays(unnest(MEMORY, arrays))
        sources, targets, *pairs = manifest["task"]
        seeds, rejected = ([(source, target) for source, target in part] for part in pairs)
        task = Task(memory.languages, sources, targets, seeds, rejected, phrases=manifest["phrases"])
        return cls(report, inner, Translator(memory, manifest["weights"]), task, manifest["probabilities"])

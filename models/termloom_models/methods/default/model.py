"""The default method: several views shortlist targets, terms compete for them, and a forest re-ranks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self, cast

import numpy as np

from termloom_models.archive import Manifest, reading
from termloom_models.contradictions import Contradiction, ContradictionFinder
from termloom_models.method import Method
from termloom_models.methods.default import optional_views
from termloom_models.methods.default.bridge_examples import bridge_examples
from termloom_models.methods.default.carryover import Carryover
from termloom_models.methods.default.competition import Rivalry
from termloom_models.methods.default.contradicted import demote_contradicted
from termloom_models.methods.default.doubts import find_doubts
from termloom_models.methods.default.explanation import Explainer
from termloom_models.methods.default.problem import Problem
from termloom_models.methods.default.reranking import Reranker
from termloom_models.methods.default.shortlist import NO_TARGET, Availability
from termloom_models.methods.default.training import Trained, check_size, spelt_out, train
from termloom_models.methods.default.updating import Updater
from termloom_models.methods.default.view_set import ViewSet
from termloom_models.model import UNKNOWN_LANGUAGES, Candidate, Model, Progress, Report, Update
from termloom_models.numerics.arrays import (
    Arrays,
    Floats,
    Ints,
    Mask,
    Sparse,
    batches,
    best_columns,
    nest,
    unnest,
)
from termloom_models.numerics.index import SEARCH_BLOCK
from termloom_models.task import Pair, Task
from termloom_models.views.context import ContextView
from termloom_models.views.pieces import PieceView

Scores = dict[int, float]
NEW_TERMS_AT_ONCE = 512
DECIMALS = 6


@dataclass(eq=False, repr=False)
class DefaultModel(Model):
    """Training ranks all the task's sources, so that asking for one is a look-up. Others are ranked anew.

    Attributes:
        languages, sources, targets, lexicon_size, is_taken: As in `Problem`.
        seeds, rejected: Pairs of a source's and a target's number, (pairs, 2).
        synonyms: As in `Task`.
        view_names, view_state: What `view_set` is made from. An update often needs no more than these.
        contrasts: The state of the contradiction finder. None in a file of release 0.1.0.
        carryover: None in such a file too, which therefore takes a full run.
        The rest: As in `Trained`.
    """

    method = "default"

    report: Report
    languages: Sequence[str]
    sources: list[str]
    targets: list[str]
    lexicon_size: int
    synonyms: dict[str, list[str]]
    is_taken: Mask
    seeds: Ints
    rejected: Ints
    known_pairs: Ints
    standings: Floats
    candidates: Ints
    log_probabilities: Floats
    view_names: list[str]
    view_state: Arrays
    contrasts: Ints | None
    reranker: Reranker
    carryover: Carryover | None

    _VALUES = ("languages", "sources", "targets", "lexicon_size", "synonyms")
    _ARRAYS = ("is_taken", "seeds", "rejected", "known_pairs", "standings", "candidates", "log_probabilities")

    def __post_init__(self) -> None:
        if (len(self.candidates), len(self.is_taken)) != (len(self.sources), len(self.targets)):
            raise ValueError("The arrays are not those of these terms.")
        self._rows = {term: row for row, term in enumerate(self.sources)}
        self._seeds_of, self._rejected_of = _by_source(self.seeds), _by_source(self.rejected)

    @classmethod
    def fit(cls, task: Task, method: Method, progress: Progress) -> Self:
        problem = Problem(task)
        check_size(problem)
        views = optional_views.build(task, problem, method, progress)
        if isinstance(context := views.get("context"), ContextView):
            problem = problem.with_examples(bridge_examples(problem, task.bridge, context.frequencies))
        trained = train(problem, views, progress)
        # Without a forest the probabilities are too rough to accuse a pair.
        doubts = find_doubts(task, problem, trained.held_out) if trained.report.calibrated else []
        return cls._of(task, problem, replace(trained, report=replace(trained.report, doubts=tuple(doubts))))

    def updated(self, task: Task, method: Method) -> Update | None:
        if self.carryover is None:
            return None
        problem = Problem(task)
        check_size(problem)
        updater = Updater(self, self.carryover, task, problem)
        if not updater.is_enough:
            return None
        optional = optional_views.build(task, problem, method, lambda done, label: None)
        if optional.keys() != optional_views.among(self.view_names):
            return None
        finder = self._finder
        if updater.has_withdrawals:
            pairs = spelt_out(updater.known_pairs, problem.sources, problem.targets)
            finder = ContradictionFinder(problem.languages, problem.sources, problem.targets, pairs)
        trained, changed = updater.run(
            self._views_of(problem).joined_by(optional).only(*self.view_names), finder
        )
        return Update(self._of(task, problem, trained), frozenset(compress(problem.sources, changed)))

    def _views_of(self, problem: Problem) -> ViewSet:
        """Reading the lexicons is much of an update's time, and accepting a term does not change them."""
        if "view_set" in vars(self) and (problem.sources, problem.targets) == (self.sources, self.targets):
            return self.view_set
        return ViewSet.of_lexicons(problem.sources, problem.targets)

    @classmethod
    def _of(cls, task: Task, problem: Problem, trained: Trained) -> Self:
        model = cls(
            report=trained.report,
            languages=problem.languages,
            sources=problem.sources,
            targets=problem.targets,
            lexicon_size=problem.lexicon_size,
            synonyms={term: list(others) for term, others in task.synonyms.items() if others},
            is_taken=problem.is_taken,
            seeds=_cells(problem.seeds[:, : problem.lexicon_size]),
            rejected=_cells(problem.rejected),
            known_pairs=trained.known_pairs,
            standings=trained.standings,
            candidates=trained.candidates,
            # Logarithms keep their precision in float16 both near 0 and near 1.
            log_probabilities=np.log(trained.probabilities + 1e-30).astype(np.float16),
            view_names=list(trained.view_set.views),
            view_state=trained.view_set.state(),
            contrasts=trained.finder.state,
            reranker=trained.reranker,
            carryover=trained.carryover,
        )
        model.view_set, model._finder = trained.view_set, trained.finder
        return model

    def _suggest(self, terms: Sequence[str], top: int) -> list[list[Candidate]]:
        distinct = list(dict.fromkeys(terms))
        scores = {term: self._look_up(term) for term in distinct if term in self._rows}
        scores.update(self._rank_new([term for term in distinct if term not in self._rows]))
        ranked = {
            term: dict(sorted(found.items(), key=lambda item: -item[1])[:top])
            for term, found in scores.items()
        }
        self._lengthen(ranked, top)
        return [
            [
                Candidate(self.targets[target], round(score, DECIMALS))
                for target, score in ranked[term].items()
            ]
            for term in terms
        ]

    def explain(self, source: str, target: str) -> list[Pair]:
        return self._explainer.explain(source, target)

    def contradiction(self, source: str, target: str) -> Contradiction | None:
        return self._finder.find(source, target)

    def prepare(self) -> None:
        _ = self.view_set, self._finder

    def state(self) -> tuple[Manifest, Arrays]:
        arrays = {name: getattr(self, name) for name in self._ARRAYS} | {"contrasts": self._finder.state}
        arrays |= nest("views", self.view_state) | nest("reranker", self.reranker.state())
        arrays |= nest("carryover", self.carryover.state()) if self.carryover else {}
        manifest = {name: getattr(self, name) for name in self._VALUES}
        return manifest | {"views": self.view_names}, arrays

    @classmethod
    def restore(cls, report: Report, manifest: Manifest, arrays: Arrays) -> Self:
        # Files of format 2 lack these two.
        manifest, arrays = (
            {"languages": UNKNOWN_LANGUAGES} | manifest,
            {"known_pairs": arrays["seeds"]} | arrays,
        )
        stored = {name: manifest[name] for name in cls._VALUES}
        stored.update({name: arrays[name] for name in cls._ARRAYS})
        return cls(
            report=report,
            view_names=manifest["views"],
            view_state=unnest("views", arrays),
            contrasts=arrays.get("contrasts"),
            reranker=Reranker.restore(unnest("reranker", arrays)),
            carryover=Carryover.restore(kept) if (kept := unnest("carryover", arrays)) else None,
            **stored,
        )

    @cached_property
    def view_set(self) -> ViewSet:
        with reading():
            optional = optional_views.restore(self.sources, self.targets, self.view_state)
            views = ViewSet.of_lexicons(self.sources, self.targets).joined_by(optional)
            return views.only(*self.view_names).restored(self.view_state)

    @cached_property
    def _explainer(self) -> Explainer:
        view = cast(PieceView, self.view_set.views["pieces"])
        return Explainer(view.vocabulary, view.links, self.sources, self.targets)

    @cached_property
    def _finder(self) -> ContradictionFinder:
        languages = self.languages[0], self.languages[1]
        if self.contrasts is not None:
            return ContradictionFinder.restore(languages, self.contrasts)
        pairs = spelt_out(self.known_pairs, self.sources, self.targets)
        return ContradictionFinder(languages, self.sources, self.targets, pairs)

    def _look_up(self, term: str) -> Scores:
        """A target is as likely as it is for the synonym that it suits best. A seed pair is certain."""
        scores: Scores = {}
        for name in term, *self.synonyms.get(term, ()):
            row = self._rows[name]
            probabilities = np.exp(self.log_probabilities[row], dtype=np.float64)
            for target, score in zip(self.candidates[row].tolist(), probabilities.tolist(), strict=True):
                scores[target] = max(score, scores.get(target, 0))
            scores.update(dict.fromkeys(self._seeds_of.get(row, ()), 1.0))
        for target in NO_TARGET, *self._rejected_for(term):
            scores.pop(target, None)
        return scores

    def _rank_new(self, terms: list[str]) -> Iterator[tuple[str, Scores]]:
        for block in batches(terms, NEW_TERMS_AT_ONCE):
            offered = Availability.to_new_terms(self.is_taken, self.lexicon_size, len(block))
            shortlist = self.view_set.shortlist(block, offered)
            scores = self.reranker.probabilities(shortlist, Rivalry.facing(self.standings, shortlist.targets))
            scores = demote_contradicted(self._finder, block, self.targets, shortlist.targets, scores)
            for term, targets, row, valid in zip(
                block, shortlist.targets, scores, shortlist.valid, strict=True
            ):
                yield term, dict(zip(targets[valid].tolist(), row[valid].tolist(), strict=True))

    def _lengthen(self, ranked: dict[str, Scores], top: int) -> None:
        """Fill lists that are shorter than `top` with the views' next best targets, at score 0."""
        short = [term for term, found in ranked.items() if len(found) < min(top, self.lexicon_size)]
        for block in batches(short, SEARCH_BLOCK):
            for term, scores in zip(block, self.view_set.search(block), strict=True):
                found, rejected = ranked[term], self._rejected_for(term)
                best = best_columns(scores[None, : self.lexicon_size], top + len(rejected))[0].tolist()
                extra = [target for target in best if target not in found and target not in rejected]
                found.update(dict.fromkeys(extra[: top - len(found)], 0.0))

    def _rejected_for(self, term: str) -> Sequence[int]:
        return self._rejected_of.get(self._rows.get(term, -1), ())


def _cells(table: Sparse) -> Ints:
    return np.column_stack(table.nonzero()).astype(np.int32)


def _by_source(pairs: Ints) -> dict[int, list[int]]:
    targets = defaultdict(list)
    for source, target in pairs.tolist():
        targets[source].append(target)
    return dict(targets)

"""Drafts with their probabilities, from a project's pairs alone or with the help of its other material."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from termloom_models.archive import Manifest
from termloom_models.drafting.changes import touched_terms
from termloom_models.drafting.completion import continuations
from termloom_models.drafting.composer import Composer
from termloom_models.drafting.examples import Source, Study
from termloom_models.drafting.grammar import Grammar
from termloom_models.drafting.habits import Habits
from termloom_models.drafting.judge import Judge
from termloom_models.drafting.material import Material
from termloom_models.drafting.outside import Contest, Referee
from termloom_models.drafting.pieces import Piece
from termloom_models.drafting.pivots import Pivots, parts_within
from termloom_models.drafting.tokens import MAX_TOKENS, Tokens, is_draftable, tokenise
from termloom_models.drafting.trials import Chances, Trial, held_out_trials, report_on
from termloom_models.garbage_collection import without_garbage_collection
from termloom_models.model import Continuation, Draft, DraftPart, Progress, Report
from termloom_models.news import has_outgrown
from termloom_models.numerics.arrays import Arrays
from termloom_models.task import Pair

# So few pairs are soon aligned again, and each new one still tells much about the others.
MOST_TO_STUDY_AGAIN = 1000


class Drafter:
    """It never changes, so threads may share it.

    Its material, study, grammar and weights are saved. What is counted from them is made on first use.
    """

    def __init__(
        self,
        material: Material,
        judge: Judge,
        referee: Referee,
        pivots: Pivots,
        study: Study,
        grammar: Grammar,
    ) -> None:
        self.material, self._judge, self._referee, self._study = material, judge, referee, study
        self._pivots, self._grammar = pivots, grammar
        self._tools: tuple[Composer, Habits] | None = None
        self._lock = threading.Lock()
        self._known: dict[Tokens, list[Pair]] = defaultdict(list)

    @classmethod
    def fit(cls, material: Material, progress: Progress) -> tuple[Self, Report]:
        """The drafter, and how its own drafts fare on held-out pairs."""
        progress(0, "Linking the words of the pairs")
        with without_garbage_collection():
            study = Study.of(material.pairs)
            trials = list(held_out_trials(material, study, progress))
            judge = Judge.of({}).taught([(trial.features, trial.right) for trial in trials])
            pivots, chances = Pivots.taught(material, trials, [trial.chances(judge) for trial in trials])
            grammar = Grammar.of(study)
        referee = Referee.taught(sorted(material.outside), list(_contests(material, trials, chances)))
        return cls(material, judge, referee, pivots, study, grammar), report_on(
            trials, chances, len(material.seeds)
        )

    @classmethod
    def with_general_weights(cls, material: Material) -> Self:
        """Much sooner than `fit`, since it drafts no held-out pairs."""
        with without_garbage_collection():
            study = Study.of(material.pairs)
            grammar = Grammar.of(study)
        return cls(material, Judge.of({}), Referee.taught([], []), Pivots({}, np.zeros(0)), study, grammar)

    def updated(self, material: Material, terms: Sequence[str]) -> tuple["Drafter", set[str]] | None:
        """With the same weights, and those of the terms whose drafts change. None if it takes new weights."""
        before = self.material
        if material.outside.keys() != before.outside.keys() or has_outgrown(
            *map(_tested, (before, material))
        ):
            return None
        if material.other_languages.keys() != before.other_languages.keys():
            return None
        with without_garbage_collection():
            if len(material.pairs) <= MOST_TO_STUDY_AGAIN:
                study = Study.of(material.pairs)
                grammar = Grammar.of(study)
            else:
                study = self._study.extended(before.pairs, material.pairs)
                none_withdrawn = len(study.examples) - len(study.later) == len(before.pairs) - len(
                    self._study.later
                )
                grammar = self._grammar if none_withdrawn else Grammar.of(study)
            touched = touched_terms(terms, before, material, study)
        pivots = Pivots.restore(self._pivots.state(), material)
        return Drafter(material, self._judge, self._referee, pivots, study, grammar), touched

    def state(self) -> tuple[Manifest, Arrays]:
        weights = {
            "judge": self._judge.named(),
            "referee": vars(self._referee),
            "pivots": self._pivots.state(),
        }
        return {
            "material": vars(self.material),
            "study": self._study.state(),
            **weights,
        }, self._grammar.state()

    @classmethod
    def restore(cls, state: Manifest, arrays: Arrays) -> Self:
        pairs = [(source, target) for source, target in state["material"]["pairs"]]
        material = Material(**state["material"] | {"pairs": pairs})
        with without_garbage_collection():
            study = Study.restore(state["study"], pairs)
        pivots = Pivots.restore(state["pivots"], material)
        judge, referee = Judge.of(state["judge"]), Referee(**state["referee"])
        return cls(material, judge, referee, pivots, study, Grammar.restore(arrays))

    def prepare(self) -> tuple[Composer, Habits]:
        with self._lock:
            if self._tools is None:
                material = self.material
                with without_garbage_collection():
                    composer = Composer(self._study, material, self._grammar)
                    self._pivots.prepare()
                    self._tools = composer, Habits(material.seeds or material.pairs, material.terms)
                for pair in material.seeds:
                    self._known[tokenise(pair[0])].append(pair)
            return self._tools

    def draft(self, term: str, *, sparingly: bool = False) -> list[Draft]:
        """Best first. A term that has a pair gets its translation, with certainty.

        `sparingly`, it composes only where an engine's text has to be weighed against its own.
        """
        if not is_draftable(term):
            return []
        composer, habits = self.prepare()
        source = composer.read(term)
        if known := self._known.get(source.tokens):
            pairs = [pair for pair in known if pair[0] == term] or known
            return [Draft(pair[1], 1.0, (DraftPart(term, pair[1], pair),)) for pair in pairs]
        texts = {
            engine: by_source[term]
            for engine, by_source in self.material.outside.items()
            if by_source.get(term)
        }
        own = self._own_drafts(source) if self.material.pairs and (texts or not sparingly) else {}
        if not texts:
            return list(own.values())
        contest = _contest({tokens: draft.score for tokens, draft in own.items()}, texts)
        written = {tokenise(text): text for found in texts.values() for text in found}
        drafts = []
        for tokens, chance in self._referee.probabilities(contest).items():
            engines = tuple(engine for engine, found in contest.outside.items() if tokens in found)
            draft = own.get(tokens) or Draft(habits.adopt(written[tokens], source), 0)
            drafts.append(Draft(draft.term, chance, draft.parts, engines))
        return sorted(drafts, key=lambda draft: -draft.score)

    def next_words(self, term: str, typed: str, top: int) -> list[Continuation]:
        if not self.material.pairs or not is_draftable(term) or len(tokenise(typed)) > MAX_TOKENS:
            return []
        composer, habits = self.prepare()
        drafts = [tokenise(draft.term) for draft in self.draft(term)]
        return continuations(composer, habits, composer.read(term), drafts, typed, top)

    def _own_drafts(self, source: Source) -> dict[Tokens, Draft]:
        composer, habits = self.prepare()
        composed = composer.compose(source)
        drafts: dict[Tokens, Draft] = {}
        parts: dict[int, DraftPart] = {}
        for row, chance in zip(*self._judge.best_first(composed.features), strict=True):
            for piece in composed.pieces[row]:
                if id(piece) not in parts:
                    parts[id(piece)] = self._part(piece, source, habits)
            text = "".join(habits.write(composed.tokens[row], source))
            used = tuple([parts[id(piece)] for piece in composed.pieces[row]])
            drafts[composed.tokens[row]] = Draft(text, chance, used)
        joined = self._pivots.joined(source.term, {tokens: draft.score for tokens, draft in drafts.items()})
        for tokens in joined.keys() - drafts.keys():
            # Only the source's own parts may explain a draft that came by way of another language.
            text = "".join(habits.write(tokens, source))
            drafts[tokens] = Draft(text, 0, parts_within(tokens, parts.values()))
        return {tokens: drafts[tokens].scored(chance) for tokens, chance in joined.items()}

    def _part(self, piece: Piece, source: Source, habits: Habits) -> DraftPart:
        pair = None if piece.choice.pair is None else self.material.pairs[piece.choice.pair]
        if pair and pair[0] in self.material.unconfirmed:
            pair = None
        target = "".join(habits.write(piece.choice.tokens, source, opening=False))
        return DraftPart(source.quote(piece.words), target, pair)


def _tested(material: Material) -> int:
    """How many of the engines' texts are for terms with a pair, and so show what the engines are worth."""
    return sum(source in texts for source, _ in material.pairs for texts in material.outside.values())


def _contests(
    material: Material, trials: Sequence[Trial], chances: Sequence[Chances]
) -> Iterator[tuple[Contest, set[Tokens]]]:
    """For the held-out terms that an engine had a text for."""
    texts: dict[Tokens, dict[str, list[str]]] = defaultdict(dict)
    for engine, by_source in material.outside.items():
        for source, found in by_source.items():
            if found:
                texts[tokenise(source)][engine] = found
    for trial, own in zip(trials, chances, strict=True):
        if outside := texts.get(tokenise(trial.source)):
            yield _contest(own, outside), trial.answers


def _contest(own: dict[Tokens, float], texts: dict[str, list[str]]) -> Contest:
    return Contest(
        own, {engine: list(dict.fromkeys(map(tokenise, found))) for engine, found in texts.items()}
    )

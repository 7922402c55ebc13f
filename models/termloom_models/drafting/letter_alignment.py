"""Which letters of a word become which letters of its translation, learnt by expectation-maximisation."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii

from termloom_models.numerics.arrays import Floats, Ints
from termloom_models.task import Pair

# A letter becomes nothing, one letter or two.
WIDTHS = range(3)
# It counts as a last letter, so that a translation can add an ending.
WORD_END = "$"
ROUNDS = 5
LEAST_ODDS_PER_LETTER = 0.05
WORDS_AT_ONCE = 500


def align_letters(pairs: Sequence[Pair]) -> list[tuple[str, list[str]]]:
    """Each word with what its letters and its end become. Pairs that follow no rule are left out."""
    pairs = [(word + WORD_END, made) for word, made in pairs]
    pairs = sorted((p for p in pairs if len(p[1]) <= WIDTHS[-1] * len(p[0])), key=lambda p: (len(p[0]), p))
    if not pairs:
        return []
    letters = {letter: n for n, letter in enumerate(sorted({c for word, _ in pairs for c in word}))}
    chunks: dict[str, int] = {}
    groups = [
        _Words(pairs[n : n + WORDS_AT_ONCE], letters, chunks) for n in range(0, len(pairs), WORDS_AT_ONCE)
    ]
    sounds = np.array([anyascii(chunk).lower()[:1] for chunk in chunks])
    alike = np.array([anyascii(letter).lower()[:1] for letter in letters])[:, None] == sounds
    widths = np.array([len(chunk) for chunk in chunks])
    table = np.array([0.05, 0.01, 0.0005])[widths] * np.where(alike, 30, 1)
    for _ in range(ROUNDS):
        counts = sum((group.expect(table) for group in groups), np.full_like(table, 1e-6))
        # Wide chunks explain more letters at once, so plain counts would favour them.
        table = counts / counts.sum(1, keepdims=True) * np.array([1, 1, 0.3])[widths]
    return [aligned for group in groups for aligned in group.best(table)]


class _Words:
    """Pairs of like length, padded. `chunks` is (width, pairs, end): the letters that end at a place."""

    def __init__(self, pairs: Sequence[Pair], letters: dict[str, int], chunks: dict[str, int]) -> None:
        self.pairs = pairs
        self.lengths = np.array([[len(word), len(made)] for word, made in pairs]).T
        longest, longest_made = self.lengths.max(1)
        self.letters = np.array([[letters[c] for c in w] + [0] * (longest - len(w)) for w, _ in pairs]).T
        self.chunks = np.array(
            [
                [
                    [
                        chunks.setdefault(made[max(end - width, 0) : end], len(chunks))
                        for end in range(longest_made + 1)
                    ]
                    for _, made in pairs
                ]
                for width in WIDTHS
            ]
        )

    def expect(self, table: Floats) -> Floats:
        """How often each letter is expected to become each chunk."""
        cells, odds = self._odds(table)
        reached = self._reach(odds, np.add)
        everyone, size = np.arange(len(self.pairs)), reached.shape[2]
        rest = np.zeros_like(reached)
        rest[self.lengths[0], everyone, self.lengths[1]] = 1 / (
            reached[self.lengths[0], everyone, self.lengths[1]] + 1e-300
        )
        used = np.zeros_like(odds)
        for i in reversed(range(len(odds))):
            for width in WIDTHS:
                onward = (odds[i, width] * rest[i + 1])[:, width:]
                rest[i, :, : size - width] += onward
                used[i, width, :, width:] = onward * reached[i, :, : size - width]
        return np.bincount(cells.ravel(), used.ravel(), table.size).astype(float).reshape(table.shape)

    def best(self, table: Floats) -> list[tuple[str, list[str]]]:
        odds = self._odds(table)[1]
        reached = self._reach(odds, np.maximum)
        aligned = []
        for row, (word, made) in enumerate(self.pairs):
            end, parts = len(made), []
            if reached[len(word), row, end] < LEAST_ODDS_PER_LETTER ** len(word):
                continue
            for i in reversed(range(len(word))):
                width = max(WIDTHS[: end + 1], key=lambda w: reached[i, row, end - w] * odds[i, w, row, end])
                parts.append(made[end - width : end])
                end -= width
            aligned.append((word[:-1], parts[::-1]))
        return aligned

    def _odds(self, table: Floats) -> tuple[Ints, Floats]:
        """The table's cells and their values: both (letter, width, pairs, end)."""
        cells = self.letters[:, None, :, None] * table.shape[1] + self.chunks
        return cells, table.ravel()[cells]

    def _reach(self, odds: Floats, combine: np.ufunc) -> Floats:
        """The probability that so many letters became so many letters: (letters + 1, pairs, end)."""
        size = odds.shape[3]
        reached = np.zeros((len(odds) + 1, len(self.pairs), size))
        reached[0, :, 0] = 1
        for i in range(len(odds)):
            for width in WIDTHS:
                here = reached[i + 1, :, width:]
                combine(here, reached[i, :, : size - width] * odds[i, width, :, width:], out=here)
        return reached

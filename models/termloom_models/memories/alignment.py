"""Link the words of segments that translate each other, with no dictionary.

Two models are trained, one for each direction, and both learn only from the links on which they agree (Liang,
Taskar and Klein, 2006). The first passes ignore word order, and the later ones follow it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from termloom_models.memories import batches, markov
from termloom_models.memories.text import SegmentedText
from termloom_models.numerics.arrays import Floats, Ints, Mask, Sparse
from termloom_models.text.terms import consonants, word_keys

PASSES_WITHOUT_ORDER = 4
PASSES = 8
UNLINKED = 0.2
# A rarer lemma is counted with those that start as it does.
FREQUENT, STEM = 12, 5
# Two words that start or sound alike count as if they had been linked so often.
ALIKE_START, ALIKE_SOUND, ALIKE_LINKS = 4, 3, 0.5
# Every two words count as linked a little, and each word has some uses that were not seen.
STRAY_LINKS, UNSEEN_USES = 1e-4, 0.5
WEAKEST_LINK = 0.04
# A link's strength is stored in a byte.
FULL_STRENGTH = 255


def align(source: SegmentedText, target: SegmentedText, progress: Callable[[float], None]) -> Sparse:
    """The strength of each link, up to `FULL_STRENGTH`: (source tokens, target tokens)."""
    likenesses: dict[str, int] = {}
    sides = _SegmentWords.of(source, likenesses), _SegmentWords.of(target, likenesses)
    links = sparse.csr_array((len(source.tokens), len(target.tokens)), dtype=np.uint8)
    rounds = batches.rounds(batches.stretches(source, target))
    for number, runs in enumerate(rounds):
        aligner = _Aligner(sides, runs)
        for done in range(PASSES):
            progress((number + done / PASSES) / len(rounds))
            aligner.learn(in_order=done >= PASSES_WITHOUT_ORDER)
        strengths, rows, columns = map(np.concatenate, zip(*aligner.links(), strict=True))
        links += sparse.csr_array((strengths, (rows, columns)), links.shape)
    return links


class _SegmentWords(NamedTuple):
    """Attributes:
    text: The tokens as numbers of the words that are counted, from 1. The number 0 fills up short segments.
    starts, sounds: For each word, numbers that it shares with the words that look or sound like it.
    """

    text: Ints
    starts: Ints
    sounds: Ints

    @classmethod
    def of(cls, side: SegmentedText, likenesses: dict[str, int]) -> "_SegmentWords":
        numbers = {"": 0}
        words = [
            numbers.setdefault(
                lemma if count >= FREQUENT or not lemma.isalpha() else lemma[:STEM], len(numbers)
            )
            for lemma, count in zip(side.lemmas, side.frequencies.tolist(), strict=True)
        ]
        spellings = ["".join(word_keys(word)) for word in numbers]
        starts = [spelling[:ALIKE_START] if spelling.isalpha() else spelling for spelling in spellings]
        sounds = [
            sound if len(sound := consonants(spelling)[:ALIKE_SOUND]) == ALIKE_SOUND else f" {side.language}"
            for spelling in spellings
        ]
        return cls(
            np.array(words, np.int32)[side.text],
            *(
                np.array([likenesses.setdefault(key, len(likenesses)) for key in keys])
                for keys in (starts, sounds)
            ),
        )


class _SegmentBatch(NamedTuple):
    """Attributes:
    starts: The first source and target token of each segment, (segments, 2).
    words: Of the source and the target, each (segments, places).
    pairs: The numbers of the pairs of words that meet in it.
    cells: For each two places, their pair's place in `pairs`: (segments, source places, target places).
    """

    starts: Ints
    words: list[Ints]
    pairs: Ints
    cells: Ints


class _Aligner:
    """Lists of two hold what explains the source's words, and then what explains the target's."""

    def __init__(self, sides: tuple[_SegmentWords, _SegmentWords], runs: Ints) -> None:
        self._sizes = [len(side.starts) for side in sides]
        found = [self._batch(sides, alike) for alike in batches.of_like_size(runs)]
        keys = np.sort(np.concatenate([batch.pairs for batch in found]))
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
        self._batches = [b._replace(pairs=np.searchsorted(keys, b.pairs).astype(np.int32)) for b in found]
        self._pairs = ours, theirs = [part.astype(np.int32) for part in np.divmod(keys, self._sizes[1])]
        self._is_real: Mask = (ours > 0) & (theirs > 0)
        self._head_start = np.float32(ALIKE_LINKS) * (sides[0].starts[ours] == sides[1].starts[theirs])
        self._head_start += np.float32(ALIKE_LINKS / 4) * (sides[0].sounds[ours] == sides[1].sounds[theirs])
        self._jumps: list[Floats] = [
            1 / (1 + abs(np.arange(markov.JUMP_KINDS) - markov.LONGEST_JUMP - 1))
        ] * 2
        uses = [np.bincount(side.text, minlength=size) for side, size in zip(sides, self._sizes, strict=True)]
        self._estimate(np.full(len(keys), ALIKE_LINKS / 4, np.float32), [use.astype(float) for use in uses])

    def _batch(self, sides: tuple[_SegmentWords, _SegmentWords], runs: Ints) -> _SegmentBatch:
        words = []
        for side, (starts, lengths) in zip(sides, runs.transpose(1, 2, 0), strict=True):
            places = np.arange(lengths.max())
            words.append(side.text.take(starts[:, None] + places, mode="clip") * (places < lengths[:, None]))
        keys = words[0][:, :, None].astype(np.int64) * self._sizes[1] + words[1][:, None, :]
        pairs, cells = np.unique(keys, return_inverse=True)
        return _SegmentBatch(runs[:, :, 0], words, pairs, cells.reshape(keys.shape).astype(np.int32))

    def learn(self, *, in_order: bool) -> None:
        linked = np.zeros(len(self._is_real), np.float32)
        unlinked: list[Floats] = [np.zeros(size) for size in self._sizes]
        jumps = np.ones((2, markov.JUMP_KINDS))
        for batch in self._batches:
            (backward, jumps_back), (forward, jumps_forth) = (
                self._explain(batch, s, in_order) for s in (0, 1)
            )
            agreed = backward * forward if in_order else np.sqrt(backward * forward)
            linked[batch.pairs] += np.bincount(batch.cells.ravel(), agreed.ravel(), len(batch.pairs))
            jumps += jumps_back, jumps_forth
            for side, words in enumerate(batch.words):
                left = np.maximum(1 - agreed.sum(axis=2 - side), 0)
                unlinked[side] += np.bincount(words.ravel(), left.ravel(), self._sizes[side])
        self._estimate(linked, unlinked)
        if in_order:
            self._jumps = list(jumps / jumps.sum(axis=1, keepdims=True))

    def links(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Strengths, with their source and target tokens."""
        for batch in self._batches:
            mean = (self._explain(batch, 0, True)[0] + self._explain(batch, 1, True)[0]) / 2
            segments, rows, columns = strong = np.nonzero(mean >= WEAKEST_LINK)
            starts = batch.starts[segments].T
            strengths = np.rint(np.minimum(mean[strong], 1) * FULL_STRENGTH).astype(np.uint8)
            yield strengths, (starts[0] + rows).astype(np.int32), (starts[1] + columns).astype(np.int32)

    def _estimate(self, linked: Floats, unlinked: list[Floats]) -> None:
        linked = (linked + self._head_start + STRAY_LINKS) * self._is_real
        self._chances, self._unlinked = [], []
        for given, left in zip(self._pairs[::-1], unlinked, strict=True):
            totals = (np.bincount(given, linked) + UNSEEN_USES) / (1 - UNLINKED)
            self._chances.append(linked / totals.astype(np.float32)[given])
            shares = UNLINKED * (left[1:] + STRAY_LINKS) / (left[1:].sum() + UNSEEN_USES)
            self._unlinked.append(np.append(1, shares).astype(np.float32))

    def _explain(self, batch: _SegmentBatch, side: int, in_order: bool) -> tuple[Floats, Floats]:
        """The probability of each cell's link, as the model of one side's words sees it, and its jumps."""
        chances = self._chances[side][batch.pairs][batch.cells]
        unlinked, places = self._unlinked[side][batch.words[side]], batch.words[1 - side] > 0
        if not in_order:
            totals = chances.sum(axis=2 - side) + unlinked * places.sum(
                axis=1, keepdims=True, dtype=np.float32
            )
            return chances / np.expand_dims(totals, 2 - side), np.zeros(markov.JUMP_KINDS)
        by_word = np.ascontiguousarray(np.moveaxis(chances, 1 + side, 0))
        links, jumps = markov.follow(by_word, unlinked.T, places, self._jumps[side])
        return np.moveaxis(links, 0, 1 + side), jumps

"""One language's half of a memory."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from termloom_models.corpora import words
from termloom_models.corpora.concordance import Snippet
from termloom_models.corpora.corpus import Corpus
from termloom_models.numerics.arrays import Ints, Mask

TOKENS_AROUND = 25


class SegmentedText(Corpus):
    """A corpus with a segment on each line."""

    @cached_property
    def ends(self) -> Ints:
        """The line break after each segment."""
        return np.flatnonzero(self.text == self.lemma_numbers[words.LINE_BREAK])

    @cached_property
    def starts(self) -> Ints:
        return np.append(0, self.ends + 1)[:-1]

    @cached_property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def segments_at(self, places: Ints) -> Ints:
        return np.searchsorted(self.ends, places)

    def segment_keys(self) -> Iterator[bytes]:
        """Equal for segments that are written alike."""
        for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True):
            yield self.tokens[start:end].tobytes()

    def tokens_of(self, segments: Mask) -> Ints:
        """The places of their tokens and line breaks."""
        return np.flatnonzero(np.repeat(segments, self.lengths + 1))

    def only(self, places: Ints) -> "SegmentedText":
        return SegmentedText(self.language, self.forms, self.form_lemmas, self.tokens[places])

    def snippet(self, start: int, end: int) -> Snippet:
        """Some tokens within their segment, which is shortened if it is long."""
        segment = np.searchsorted(self.ends, start)
        first, last = int(self.starts[segment]), int(self.ends[segment])
        marked = self.written(start, end)
        term = words.bare(marked)
        before = self.written(max(first, start - TOKENS_AROUND), start) + marked.removesuffix(term)
        after = self.written(end, min(last, end + TOKENS_AROUND))
        return Snippet(
            "…" * (first < start - TOKENS_AROUND) + before.lstrip(),
            term,
            after + "…" * (last > end + TOKENS_AROUND),
        )

"""The intrinsic features of Bollegala et al. (2015): which frequent character n-grams a term holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

from termloom_models.numerics.arrays import Sparse
from termloom_models.numerics.matrices import incidence
from termloom_models.text.terms import MAX_CHARACTERS, fold

SIZES = (2, 3, 4, 5)
FEATURES = 10_000


class FrequentNgrams:
    """The feature space of one language. N-grams run across spaces, and nothing is transliterated."""

    def __init__(self, ngrams: list[str]) -> None:
        self.ngrams = ngrams
        self._columns = {ngram: column for column, ngram in enumerate(ngrams)}

    @classmethod
    def of(cls, terms: Iterable[str], count: int = FEATURES) -> Self:
        """The n-grams that occur most often in some terms. Ties go by the alphabet."""
        counts = Counter(chain.from_iterable(map(_ngrams, terms)))
        return cls(sorted(counts, key=lambda ngram: (-counts[ngram], ngram))[:count])

    def vectors(self, terms: Sequence[str]) -> Sparse:
        """Binary vectors, (terms, n-grams)."""
        known = self._columns
        rows = ([known[ngram] for ngram in _ngrams(term) if ngram in known] for term in terms)
        return incidence(rows, len(known))


def _ngrams(term: str) -> list[str]:
    """A term of one character stands for itself, or it would have no features."""
    text = fold(term[:MAX_CHARACTERS])
    return [text[start : start + size] for size in SIZES for start in range(len(text) - size + 1)] or [text]

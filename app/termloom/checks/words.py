"""An index of the words on one side of the dictionary."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import regex

WORD = regex.compile(
    r"[\p{Katakana}ーｰﾞﾟ]+|\p{Hiragana}+|\p{Han}|[[\p{L}\p{M}]--[\p{Han}\p{Katakana}\p{Hiragana}]]+",
    regex.VERSION1,
)


class Words:
    """Words are in lower case, and pairs are known by their place in the dictionary."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.of_pair = [_distinct_words(term) for term in terms]
        self.pairs_with: dict[str, list[int]] = defaultdict(list)
        for place, words in enumerate(self.of_pair):
            for word in words:
                self.pairs_with[word].append(place)


# From one check to the next few terms change, and terms share most of their words.
@lru_cache(maxsize=1 << 16)
def _distinct_words(term: str) -> tuple[str, ...]:
    return tuple(set(chain.from_iterable(map(_words_in, term.lower().split()))))


@lru_cache(maxsize=1 << 16)
def _words_in(part: str) -> list[str]:
    return WORD.findall(part)

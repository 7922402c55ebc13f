"""The bridge dictionary, which carries a context from one language's words into the other's."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy import sparse

from termloom_models.corpora.corpus import Corpus
from termloom_models.errors import TrainingError
from termloom_models.numerics.arrays import Ints, Sparse
from termloom_models.task import Pair

# Swapped columns still match the words that two languages share, so the test is a comparison.
SWAPPED_RATIO = 2
MIN_SHARE_FOUND = 0.01
ENOUGH_FOUND = 100


def links_of(pairs: Iterable[Pair], corpora: tuple[Corpus, Corpus]) -> Ints:
    """The distinct pairs of lemmas (links, 2), from the pairs that are one content word in each corpus."""

    @cache
    def content_word(term: str, side: int) -> int:
        lemmas = corpora[side].lemmatise(term)
        content = [lemma for lemma in lemmas if lemma < 0 or corpora[side].is_content[lemma]]
        return content[0] if len(content) == 1 else -1

    links = {
        (s, t)
        for source, target in pairs
        if (s := content_word(source, 0)) >= 0 and (t := content_word(target, 1)) >= 0
    }
    return np.array(sorted(links), np.int32).reshape(-1, 2)


def spelt_alike(source: Corpus, target: Corpus) -> Ints:
    """(links, 2): names, acronyms and loanwords, which say much about a context and are in no dictionary."""
    links = [
        (s, t)
        for s, lemma in enumerate(source.lemmas)
        if (t := target.lemma_numbers.get(lemma)) is not None
        and source.is_content[s]
        and target.is_content[t]
    ]
    return np.array(links, np.int32).reshape(-1, 2)


def translation_table(links: Ints, corpora: tuple[Corpus, Corpus]) -> Sparse:
    """(source lemmas, target lemmas). A word's weight is shared among its translations by their frequency."""
    source, target = corpora
    weights = target.frequencies[links[:, 1]].astype(np.float64)
    weights /= np.bincount(links[:, 0], weights, len(source.lemmas))[links[:, 0]]
    shape = len(source.lemmas), len(target.lemmas)
    return sparse.csr_array((weights.astype(np.float32), (links[:, 0], links[:, 1])), shape)


def check_bridge(pairs: list[Pair], corpora: tuple[Corpus, Corpus]) -> None:
    """Refuse a dictionary that is of no use with these corpora, and say what is probably wrong with it."""
    source, target = (corpus.lemma_numbers for corpus in corpora)
    found = sum(s.lower() in source and t.lower() in target for s, t in pairs)
    swapped = sum(t.lower() in source and s.lower() in target for s, t in pairs)
    shortfall = f"Only {found:,} of the bridge dictionary's {len(pairs):,} pairs occur in the corpora"
    if swapped > SWAPPED_RATIO * found:
        raise TrainingError(
            f"{shortfall}, but {swapped:,} would the other way round: its columns are swapped."
        )
    # Small corpora cannot hold much of a large dictionary, however right it is.
    if found < min(MIN_SHARE_FOUND * min(len(pairs), len(source), len(target)), ENOUGH_FOUND):
        raise TrainingError(f"{shortfall}. Check the languages of its columns, and of each corpus.")

"""Alignment: the words of two terms, paired one to one. It sees their order, and a word used twice."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from termloom_models.numerics.arrays import Floats, Ints, ranges, slices, starts_of
from termloom_models.text.vocabulary import CutTerms
from termloom_models.views.base import View
from termloom_models.views.pieces import PieceView

TERMS_AT_ONCE = 256

_SIDE = ("paired", "linked", "unpaired", "unlinked", "unknown", "weakest", "first", "last", "crowded")
_BOTH = ("unlinked_gap", "unknown_gap", "displacement", "reversed_displacement")


class AlignmentView(View):
    """Learns nothing itself: two words are linked as strongly as any of some piece views links them."""

    features: ClassVar = dict.fromkeys(
        [*(f"{side}_{name}" for side in ("source", "target") for name in _SIDE), *_BOTH], 0.0
    )
    is_quick = False

    def __init__(self, names: Sequence[str], piece_views: Sequence[PieceView] = ()) -> None:
        """`names` are those of the piece views. The first of them tells how rare and familiar a word is."""
        self._names = names
        self._piece_views = piece_views

    def beside(self, views: Mapping[str, View]) -> View:
        named = (views.get(name) for name in self._names)
        return AlignmentView(self._names, [view for view in named if isinstance(view, PieceView)])

    def compare(self, terms: Sequence[str], candidates: Ints) -> Floats:
        blocks = slices(len(terms), TERMS_AT_ONCE)
        return np.vstack([self._compare_block(terms[block], candidates[block]) for block in blocks])

    def _compare_block(self, terms: Sequence[str], candidates: Ints) -> Floats:
        rows, columns = np.repeat(np.arange(len(terms)), candidates.shape[1]), candidates.ravel()
        splits = [
            (view.vocabulary.split(terms).take(rows), view.vocabulary.targets.take(columns))
            for view in self._piece_views
        ]
        main, (sources, targets) = self._piece_views[0], splits[0]

        # A cell is a source word and a target word of one pair.
        pair_of_word = np.repeat(np.arange(len(rows)), sources.word_counts)
        partners = targets.word_counts[pair_of_word]
        left = np.repeat(np.arange(len(pair_of_word)), partners)
        right = ranges(starts_of(targets.word_counts)[pair_of_word], partners)
        links = np.max(
            [
                _links(view, *split, left, right)
                for view, split in zip(self._piece_views, splits, strict=True)
            ],
            axis=0,
        )
        source_links, target_links = _strongest(left, links), _strongest(right, links)

        # A link fades beside a stronger one of either word, and equal links share their word.
        mutual = links**3 / (np.maximum(source_links[left], target_links[right]) + 1e-6) ** 2
        claims = mutual**3
        rivals = np.maximum(_sums(left, claims)[left], _sums(right, claims)[right])
        pairing = mutual * claims / (rivals + 1e-9)

        source_idf, target_idf = main.vocabulary.source_idf, main.vocabulary.target_idf
        source = _side(sources, source_links, _sums(left, pairing), source_idf, main.source_familiarity)
        target = _side(targets, target_links, _sums(right, pairing), target_idf, main.target_familiarity)
        pairs = pair_of_word[left]
        total = _sums(pairs, pairing) + 0.1
        source_places, target_places = _places(sources)[left], _places(targets)[right]
        features = [
            *source.values(),
            *target.values(),
            np.abs(source["unlinked"] - target["unlinked"]),
            np.abs(source["unknown"] - target["unknown"]),
            _sums(pairs, pairing * np.abs(source_places - target_places)) / total,
            _sums(pairs, pairing * np.abs(1 - source_places - target_places)) / total,
        ]
        return np.stack(features, axis=1, dtype=np.float32).reshape(*candidates.shape, -1)


def _links(view: PieceView, sources: CutTerms, targets: CutTerms, left: Ints, right: Ints) -> Floats:
    """How strongly source word `left[i]` goes with target word `right[i]`, from 0 to 1: (cells,)."""
    (source_words, source_rows), (target_words, target_rows) = sources.lexicon, targets.lexicon
    table = (source_words.binary @ view.links @ target_words.binary.T).toarray()
    lengths = np.sqrt(sources.word_lengths[left] * targets.word_lengths[right], dtype=np.float32)
    links: Floats = np.sqrt(np.minimum(table[source_rows[left], target_rows[right]] / lengths, 1))
    return links


def _sums(groups: Ints, values: Floats) -> Floats:
    return np.bincount(groups, values).astype(np.float64, copy=False)


def _strongest(words: Ints, links: Floats) -> Floats:
    strongest = np.zeros(words.max() + 1, links.dtype)
    np.maximum.at(strongest, words, links)
    return strongest


def _places(side: CutTerms) -> Floats:
    """Where each word stands in its term, from 0 to 1."""
    counts = side.word_counts
    places: Floats = (ranges(np.zeros_like(counts), counts) + 0.5) / np.repeat(counts, counts)
    return places


def _side(
    side: CutTerms, linked: Floats, paired: Floats, idf: Floats, familiarity: Floats
) -> dict[str, Floats]:
    """The features in `_SIDE`, each (pairs,), from each word's strongest link and its one-to-one share."""
    starts, per_term = starts_of(side.word_counts), side.term_sums
    rarity, familiar = side.word_means(idf[side.pieces]), side.word_means(familiarity[side.pieces])
    paired = np.minimum(paired, 1)
    return {
        "paired": per_term(rarity * paired) / per_term(rarity),
        "linked": per_term(rarity * linked) / per_term(rarity),
        "unpaired": np.log1p(per_term(rarity * familiar * (1 - paired) ** 2)),
        "unlinked": np.log1p(per_term(rarity * familiar * (1 - linked) ** 2)),
        "unknown": np.log1p(per_term(rarity * np.maximum(1 - familiar, 0) * (1 - linked) ** 2)),
        "weakest": np.minimum.reduceat(linked, starts),
        "first": paired[starts],
        "last": paired[starts + side.word_counts - 1],
        "crowded": per_term(rarity * (linked - paired)) / 8,
    }

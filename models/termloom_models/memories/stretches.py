"""For each use of a source term, the stretches of the target segment that may translate it."""

from typing import NamedTuple

import numpy as np

from termloom_models.corpora.corpus import Occurrences
from termloom_models.memories.alignment import FULL_STRENGTH
from termloom_models.memories.memory import Memory
from termloom_models.numerics.arrays import Floats, Ints, ranges, starts_of

# What a token adds to a stretch: for links to the term and to other words, and for occurring with the term.
OWN, FOREIGN, TOGETHER, ANY_WORD = 5.0, 3.0, 2.5, -1.5
# A stop word costs little inside a stretch, and much at its edge. A sign costs much anywhere.
STOP_WORD_SHARE, STOP_WORD_AT_EDGE, SIGN = 0.35, -2.0, -3.0
# The score of "nothing here translates it".
NOTHING = 0.0
LEAST_CHANCE = 0.004
# Around its strongest link, so many tokens of a long segment are looked at on each side.
REACH = 60
MAX_TOKENS = 24


class Stretches(NamedTuple):
    """Each array has a value for each stretch.

    Attributes:
        uses: The number of the use that it may translate, in rising order.
        starts, ends: Its target tokens.
        chances: Those of one use add up to 1 at most.
        coverage: The share of the term's links that lead into it.
        purity: The share of its links that come from the term.
    """

    uses: Ints
    starts: Ints
    ends: Ints
    chances: Floats
    coverage: Floats
    purity: Floats


def stretches_for(memory: Memory, found: Occurrences, frequency: int) -> Stretches:
    """`found` holds one or more of the uses of a term, which has `frequency` in all."""
    target = memory.target
    places, owners, own = _surroundings(memory, found)
    lemmas = target.text[places]
    foreign = np.maximum(memory.claims[places] - own, 0)
    together = _dice(lemmas, owners, target.frequencies, frequency)
    is_content, is_sign = target.is_content[lemmas], target.is_sign[lemmas]
    gains = OWN * np.minimum(own, 1) - FOREIGN * np.minimum(foreign, 1) + TOGETHER * together + ANY_WORD
    gains = np.where(is_content, gains, STOP_WORD_SHARE * gains) + SIGN * is_sign * (1 - np.minimum(own, 1))
    # A listed stop word that keeps the term company, as "état" does "state", is a word like any other.
    edges = STOP_WORD_AT_EDGE * ~is_content * (1 - np.sqrt(together))

    longest = min(2 * int((found.ends - found.starts).max()) + 4, MAX_TOKENS)
    firsts = np.repeat(np.arange(len(places)), longest)
    lasts = firsts + np.tile(np.arange(longest), len(places))
    is_edge = np.append(
        (own > 0) | (together > 0.1) | (is_content & (foreign < 0.6)), np.zeros(longest, bool)
    )
    kept = is_edge[firsts] & is_edge[lasts] & (owners[firsts] == owners.take(lasts, mode="clip"))
    firsts, lasts = firsts[kept], lasts[kept]

    def within(values: Floats) -> Floats:
        sums = np.append(0, np.cumsum(values))
        inside: Floats = sums[lasts + 1] - sums[firsts]
        return inside

    uses, count = owners[firsts], len(found.starts)
    odds = np.exp(within(gains) + edges[firsts] + edges[lasts] - NOTHING)
    chances = odds / (1 + np.bincount(uses, odds, count))[uses]
    linked = within(own)
    coverage = linked / (np.bincount(owners, own, count)[uses] + 0.1)
    purity = linked / (linked + within(foreign * is_content) + 0.1)
    columns = uses, places[firsts], places[lasts] + 1, chances, coverage, purity
    return Stretches(*(column[chances >= LEAST_CHANCE] for column in columns))


def _surroundings(memory: Memory, found: Occurrences) -> tuple[Ints, Ints, Floats]:
    """The target tokens of each use in turn, the number of that use, and their links to it."""
    links, target, count = memory.links, memory.target, len(found.starts)
    sizes = links.indptr[found.ends] - links.indptr[found.starts]
    cells, users = ranges(links.indptr[found.starts], sizes), np.repeat(np.arange(count), sizes)
    linked, strengths = links.indices[cells], links.data[cells] / FULL_STRENGTH
    segments = memory.source.segments_at(found.starts)
    centres = target.starts[segments]
    weakest_first = np.argsort(strengths, kind="stable")
    centres[users[weakest_first]] = linked[weakest_first]
    starts = np.maximum(target.starts[segments], centres - REACH)
    lengths = np.minimum(target.ends[segments], centres + REACH) - starts
    offsets = linked - starts[users]
    near = (offsets >= 0) & (offsets < lengths[users])
    own = np.bincount((starts_of(lengths)[users] + offsets)[near], strengths[near], lengths.sum())
    return ranges(starts, lengths), np.repeat(np.arange(count), lengths), own.astype(float)


def _dice(lemmas: Ints, owners: Ints, frequencies: Ints, frequency: int) -> Floats:
    """For each token, how far its lemma and the term occur only together. One meeting proves little."""
    if not len(lemmas):
        return np.zeros(0)
    distinct, which = np.unique(lemmas, return_inverse=True)
    meetings = np.bincount(np.unique(owners * len(distinct) + which) % len(distinct))
    in_all = (meetings - 0.7) * frequency / (owners[-1] + 1)
    dice: Floats = np.minimum(2 * in_all / (frequency + frequencies[distinct]), 1)[which]
    return dice

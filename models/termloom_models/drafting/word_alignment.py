"""Which tokens of each pair translate each other.

Two hidden Markov models, one for each direction (Vogel, Ney and Tillmann, 1996), are trained to agree
(Liang, Taskar and Klein, 2006), on words and on their stems, with a bonus for like spelling.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from termloom_models.drafting.tokens import Tokens, romanised
from termloom_models.numerics.arrays import Floats, Ints, Mask, ranges, starts_of
from termloom_models.text.terms import consonants, fold, is_han

Links = list[tuple[int, int]]

ROUNDS_WITHOUT_ORDER = 4
ROUNDS_WITH_ORDER = 5
# Besides whole words, these parts of them have translation tables.
PARTS = slice(6), slice(4), slice(-4, None)
UNLINKED = 0.15
# An ideograph has a meaning, so it is less often without a counterpart.
IDEOGRAPH_UNLINKED = 0.1
LONGEST_JUMP = 5
FIRMEST_BOND = 0.95
# Keeps a rare word from claiming all the words that it stands beside.
SMOOTHING = 1.0
LIKENESS_BONUS = 30


def align_words(pairs: Sequence[tuple[Tokens, Tokens]]) -> list[Links]:
    """For each pair, the places of its linked source and target tokens. No term may be empty."""
    if not pairs:
        return []
    sources, targets = _Side([s for s, _ in pairs]), _Side([t for _, t in pairs])
    # A cell is one source token with one target token of the same pair.
    sizes = sources.lengths * targets.lengths
    owner = np.repeat(np.arange(len(pairs)), sizes)
    rows, columns = np.divmod(ranges(np.zeros_like(sizes), sizes), targets.lengths[owner])
    in_source, in_target = sources.starts[owner] + rows, targets.starts[owner] + columns
    tables = [_Table(s[in_source], t[in_target]) for s, t in zip(sources.views, targets.views, strict=True)]
    words = tables[0]
    bonus = 1 + LIKENESS_BONUS * _likeness(sources.names, targets.names, words)[words.entries]

    forward = _Direction(sources, targets, owner, rows, columns)
    backward = _Direction(targets, sources, owner, columns, rows)
    ahead, back = np.full((2, len(owner)), 0.1)
    for done in range(ROUNDS_WITHOUT_ORDER + ROUNDS_WITH_ORDER):
        ordered = done >= ROUNDS_WITHOUT_ORDER
        for_target, for_source = ahead * np.sqrt(back + 0.01), back * np.sqrt(ahead + 0.01)
        ahead = forward.expect(bonus * np.mean([t.given(0, for_target) for t in tables], 0), ordered)
        back = backward.expect(bonus * np.mean([t.given(1, for_source) for t in tables], 0), ordered)

    proposed: list[list[tuple[float, int, int]]] = [[] for _ in pairs]
    cells = np.flatnonzero(np.maximum(ahead, back) > 0.5)
    for pair, *link in zip(*(a[cells].tolist() for a in (owner, ahead + back, rows, columns)), strict=True):
        proposed[pair].append(tuple(link))
    return [_grow(sorted(links, reverse=True)) for links in proposed]


def _grow(proposed: list[tuple[float, int, int]]) -> Links:
    """Strong links pair free tokens. Weaker ones may then add a free token beside a linked one."""
    links: set[tuple[int, int]] = set()
    rows: set[int] = set()
    columns: set[int] = set()
    for growing in False, True, True, True:
        for _, i, j in proposed:
            if growing:
                fits = (i not in rows and not links.isdisjoint([(i - 1, j), (i + 1, j)])) or (
                    j not in columns and not links.isdisjoint([(i, j - 1), (i, j + 1)])
                )
            else:
                fits = i not in rows and j not in columns
            if fits:
                links.add((i, j))
                rows.add(i)
                columns.add(j)
    return sorted(links)


class _Side:
    """The terms of one language, as one run of numbered tokens."""

    def __init__(self, terms: list[Tokens]) -> None:
        numbers: dict[str, int] = {}
        self.words = np.array([numbers.setdefault(token, len(numbers)) for term in terms for token in term])
        self.names = list(numbers)
        self.views = [self.words]
        for part in PARTS:
            stems = [fold(name)[part] if name.isalpha() else name for name in self.names]
            self.views.append(np.unique(stems, return_inverse=True)[1][self.words])
        self.lengths = np.array([len(term) for term in terms])
        self.starts = starts_of(self.lengths)


class _Table:
    """The distinct pairs of a source and a target word, and the entry of each cell among them."""

    def __init__(self, source_words: Ints, target_words: Ints) -> None:
        width = target_words.max() + 1
        codes, self.entries = np.unique(source_words * width + target_words, return_inverse=True)
        self.words = np.divmod(codes, width)

    def given(self, side: int, weights: Floats) -> Floats:
        """For each cell, the probability of its other word given its word of this side."""
        counts = np.bincount(self.entries, weights)
        totals = np.bincount(self.words[side], counts)[self.words[side]]
        probabilities: Floats = ((counts + 1e-5) / (totals + SMOOTHING))[self.entries]
        return probabilities


def _likeness(sources: list[str], targets: list[str], table: _Table) -> Floats:
    """From 0 to 1 for each entry, by letters in any script, or by consonants for a loanword."""
    spelt = [list(map(romanised, names)) for names in (sources, targets)]
    likeness = np.zeros(len(table.words[0]))
    for keys, shortest in (spelt, 4), ([list(map(consonants, side)) for side in spelt], 3):
        left, right = (np.array(side, object)[words] for side, words in zip(keys, table.words, strict=True))
        shares = cpdist(left, right, scorer=Indel.normalized_similarity)
        long_enough = np.array([len(key) >= shortest for key in keys[0]])[table.words[0]]
        counted = long_enough | ((shares == 1) & (keys is spelt))
        likeness = np.maximum(likeness, counted * np.clip((shares - 0.5) * 2, 0, 1) ** 2)
    return likeness


class _Direction:
    """Each token of the `made` side comes from a token of the `given` side, or from none."""

    def __init__(self, given: _Side, made: _Side, owner: Ints, states: Ints, steps: Ints) -> None:
        self._made_words = made.words
        self._tokens = made.starts[owner] + steps
        self._meaningful = np.array([IDEOGRAPH_UNLINKED if is_han(name) else 1 for name in made.names])
        self._unlinked = np.bincount(made.words) / len(made.words)
        self._jumps = np.ones(2 * LONGEST_JUMP + 1)
        # Two tokens that mostly come from one word, as the characters of a word do, are likely to again.
        couples = np.roll(made.words, 1) * len(made.names) + made.words
        couples[made.starts] = -1
        self._couples = np.unique(couples, return_inverse=True)[1]
        self._bonds = np.zeros(len(made.words))
        # Pairs with equally many given tokens are computed together: (steps, pairs, states), -1 as padding.
        self._groups = []
        for size in np.unique(given.lengths):
            cells = np.flatnonzero(given.lengths[owner] == size)
            members = np.unique(owner[cells], return_inverse=True)[1]
            group = np.full((steps[cells].max() + 1, members.max() + 1, size), -1)
            group[steps[cells], members, states[cells]] = cells
            self._groups.append(group)

    def expect(self, emissions: Floats, ordered: bool) -> Floats:
        """The probability that each cell is a link. Also re-estimates the jumps and the unlinked words."""
        links = np.zeros(len(emissions) + 1)
        linked = np.append(emissions, 1) * (1 - UNLINKED)
        unlinked = (
            np.append((self._unlinked * self._meaningful)[self._made_words[self._tokens]], 1) * UNLINKED
        )
        jumps, stays = np.ones_like(self._jumps), np.zeros_like(self._bonds)
        for group in self._groups:
            real, null = linked[group], unlinked[group[:, :, :1]]
            if not ordered:
                links[group] = real / (real.sum(2, keepdims=True) + null * group.shape[2])
                continue
            places = np.arange(group.shape[2])
            distance = np.clip(places - places[:, None], -LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP
            moves = self._jumps[distance] / self._jumps[distance].sum(1, keepdims=True)
            tokens = self._tokens[group[:, :, :1]]
            present = group[:, :, :1] >= 0
            links[group], moved, stayed = _forward_backward(real, null, moves, self._bonds[tokens], present)
            stays[tokens[present]] = stayed[present]
            jumps += np.bincount(distance.ravel(), moved.ravel(), len(jumps))
        if ordered:
            self._jumps = jumps
            # A token's own pair has no say, or a wrong link would confirm itself.
            others = np.bincount(self._couples, stays)[self._couples] - stays
            self._bonds = (
                FIRMEST_BOND * np.clip(others / np.bincount(self._couples)[self._couples], 0, 1) ** 2
            )
        left_over = np.clip(1 - np.bincount(self._tokens, links[:-1]), 1e-3, 1)
        self._unlinked = np.bincount(self._made_words, left_over) / left_over.sum()
        return links[:-1]


def _forward_backward(
    real: Floats, null: Floats, moves: Floats, bonds: Floats, present: Mask
) -> tuple[Floats, Floats, Floats]:
    """The links' probabilities, and the expected moves. An unlinked token leaves the state as it is."""
    before, arrived = np.empty_like(real), np.empty_like(real)
    scales, stayed, free = np.empty_like(null), np.zeros_like(null), 1 - bonds
    state = np.full(real.shape[1:], 1 / real.shape[2])
    for step in range(len(real)):
        before[step] = state
        arrived[step] = (state @ moves * free[step] + state * bonds[step] if step else state) * real[step]
        state = arrived[step] + state * null[step] * free[step]
        scales[step] = state.sum(1, keepdims=True)
        state = state / scales[step]
    rest, moved = np.ones_like(state), np.zeros_like(moves)
    for step in reversed(range(len(real))):
        rest = rest / scales[step]
        arrived[step] *= rest
        onward = real[step] * rest
        if step:
            moved += before[step].T @ (onward * free[step] * present[step])
            staying = bonds[step] + free[step] * moves.diagonal()
            stayed[step] = (before[step] * staying * onward).sum(1, keepdims=True)
        rest = (onward @ moves.T + null[step] * rest) * free[step] + onward * bonds[step]
    return arrived, moved * moves, stayed

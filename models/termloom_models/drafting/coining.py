"""Translations of unseen words, letter by letter: "enterocolitis" becomes "entérocolite".

The model is an n-gram model of letters paired with what they become (Bisani and Ney, 2008). It learns
loanwords in another script and word parts such as "-uria" in the same way.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from termloom_models.drafting.letter_alignment import WORD_END
from termloom_models.drafting.ngrams import NgramModel
from termloom_models.drafting.tokens import END
from termloom_models.task import Pair
from termloom_models.text.terms import is_han

ORDER = 5
BEAM = 6
MARGIN = 7
RAREST_CHOICE = 0.02
LOOK_AHEAD_WEIGHT = 0.5
SPELLING_WEIGHT = 0.4
LENGTH_WEIGHT = 0.5
# How many letters before and after a letter are looked at, from the most general view to the narrowest.
WINDOWS = (0, 0), (0, 1), (1, 1), (1, 2), (2, 3)
SHORTEST_WORD, LONGEST_WORD = 4, 40


def coinable(word: str) -> bool:
    return SHORTEST_WORD <= len(word) <= LONGEST_WORD and not any(map(str.isdigit, word))


def by_kind(words: Sequence[Pair]) -> list[list[Pair]]:
    """Words that are spelt by their sound follow other rules than those written mostly in ideographs."""
    kinds: dict[bool, list[Pair]] = defaultdict(list)
    for word, made in words:
        kinds[sum(map(is_han, made)) > len(made) / 2].append((word, made))
    return list(kinds.values())


class Coiner:
    def __init__(self, words: Sequence[tuple[str, Sequence[str]]], spellings: NgramModel) -> None:
        """From words with what each of their letters becomes, and a model of the target's letters."""
        words = [(word + WORD_END, parts) for word, parts in words]
        self._model = NgramModel((tuple(map(str.__add__, word, parts)) for word, parts in words), ORDER)
        self._spellings = spellings
        self._seen: list[dict[str, dict[str, int]]] = [defaultdict(dict) for _ in WINDOWS]
        for seen, (before, after) in zip(self._seen, WINDOWS, strict=True):
            cases = Counter(
                (f"  {word}   "[i + 2 - before : i + 3 + after], part)
                for word, parts in words
                for i, part in enumerate(parts)
            )
            for (window, part), count in cases.items():
                seen[window][part] = count

    def coin(self, word: str) -> list[tuple[str, float]]:
        """Possible translations with their log probabilities, best first."""
        follow, word = self._model.follow, word + WORD_END
        beam: list[tuple[float, str, int]] = [(0.0, "", self._model.start)]
        for i, letter in enumerate(word):
            longer = []
            for part, fit in self._choices(word, i):
                step = (letter + part,)
                for score, text, state in beam:
                    gain, after = follow(state, step)
                    longer.append((score + gain + fit, text + part, after))
            longer.sort(reverse=True)
            beam = [entry for entry in longer[:BEAM] if entry[0] > longer[0][0] - MARGIN]
        scores: dict[str, float] = {}
        for score, text, state in beam:
            if text.strip():
                spelling = self._spellings.follow(self._spellings.start, (*text, END))[0]
                score += follow(state, (END,))[0] + SPELLING_WEIGHT * spelling + LENGTH_WEIGHT * len(text)
                scores.setdefault(text, score)
        return sorted(scores.items(), key=lambda entry: -entry[1])

    def _choices(self, word: str, i: int) -> list[tuple[str, float]]:
        """What a letter may become, judged by the letters around it. An unknown letter stays."""
        padded, shares, weight = f"  {word}   ", defaultdict[str, float](float), 1.0
        for seen, (before, after) in zip(reversed(self._seen), reversed(WINDOWS), strict=True):
            if counts := seen.get(padded[i + 2 - before : i + 3 + after]):
                total = sum(counts.values()) + 2 * len(counts)
                for part, count in counts.items():
                    shares[part] += weight * count / total
                weight *= 2 * len(counts) / total
                if weight < RAREST_CHOICE:
                    break
        least = RAREST_CHOICE * max(shares.values(), default=0)
        likely = sorted(shares.items(), key=lambda entry: -entry[1])[:5]
        return [(part, LOOK_AHEAD_WEIGHT * log(share)) for part, share in likely if share >= least] or [
            (word[i].strip(WORD_END), 0.0)
        ]

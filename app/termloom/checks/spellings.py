"""Words that the dictionary spells in several ways.

Looking alike is not enough: "côte" and "côté" are two words, and so are "urétral" and "urétéral". The other
side of the dictionary tells them apart, in any language: variants of one word translate the same word.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product

from rapidfuzz.distance import Levenshtein

from termloom.checks.findings import CheckedPair, Finding, Kind, Spelling
from termloom.checks.words import Words
from termloom.store import Side
from termloom_models.contradictions.opposites import opposite_prefixes
from termloom_models.text import fold

LENGTHS = range(3, 41)
# Shorter words are too often one letter apart by chance.
MIN_LENGTH_FOR_LETTERS = 7
# A difference this close to the end of a word is taken for an inflection.
ACCENT_ENDING = 2
LETTER_ENDING = 3
# How closely a word of the other side must go with a spelling to be its translation, as a Dice coefficient,
MIN_ASSOCIATION = 0.3
# and the share of the other spelling's pairs that must have it too.
MIN_SHARE = 0.3

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
_LONG_VOWEL = "\N{KATAKANA-HIRAGANA PROLONGED SOUND MARK}"


def spelling_variants(entries: Sequence[CheckedPair], sources: Words, targets: Words) -> list[Finding]:
    """The target side first, and there the words whose rarer spellings occur most."""
    findings = []
    for side, own, other in (Side.TARGET, targets, sources), (Side.SOURCE, sources, targets):
        for group in _groups(own, other):
            spellings = [Spelling(word, tuple(entries[at] for at in own.pairs_with[word])) for word in group]
            spellings.sort(key=lambda spelling: (-len(spelling.entries), spelling.word))
            rarer = dict.fromkeys(entry for spelling in spellings[1:] for entry in spelling.entries)
            findings.append(Finding(Kind.SPELLING, tuple(rarer), side=side, spellings=tuple(spellings)))
    return sorted(findings, key=lambda f: (f.side is Side.SOURCE, -len(f.entries), f.spellings[0].word))


def _groups(own: Words, other: Words) -> set[frozenset[str]]:
    groups: dict[str, frozenset[str]] = {}
    for one, another in _look_alikes([word for word in own.pairs_with if len(word) in LENGTHS]):
        places = own.pairs_with[one], own.pairs_with[another]
        if _typeset(one) == _typeset(another) or (
            _translate_alike(*places, other) and not opposite_prefixes(one, another)
        ):
            group = groups.get(one, frozenset([one])) | groups.get(another, frozenset([another]))
            groups.update(dict.fromkeys(group, group))
    return set(groups.values())


def _look_alikes(words: list[str]) -> Iterator[tuple[str, str]]:
    """Words that differ in accents, ligatures, width or vowel length, or else by one inner letter."""
    by_key = defaultdict(list)
    for word in sorted(words):
        by_key[fold(word).replace(_LONG_VOWEL, "")].append(word)
    for same in by_key.values():
        yield from (pair for pair in combinations(same, 2) if not _is_inflection(*pair))

    # The first letter and the ending must agree, which leaves few words to compare.
    by_ends = defaultdict(list)
    for key in by_key:
        by_ends[key[:1], key[-LETTER_ENDING:]].append(key)
    for keys in by_ends.values():
        for one, another in combinations(keys, 2):
            if Levenshtein.distance(one, another) == 1 and _differ_in_the_stem(one, another):
                yield from product(by_key[one], by_key[another])


def _differ_in_the_stem(one: str, another: str) -> bool:
    shorter, longer = sorted((len(one), len(another)))
    stem = shorter - LETTER_ENDING + 1
    return longer >= MIN_LENGTH_FOR_LETTERS and one[:stem] != another[:stem]


def _typeset(word: str) -> str:
    """Without the differences that never make another word."""
    return unicodedata.normalize("NFKC", word).translate(_LIGATURES)


def _is_inflection(one: str, another: str) -> bool:
    """Whether only the ending has other accents, as in "chargé". A moved one ("aigüe") is a variant."""
    one, another = _typeset(one), _typeset(another)
    letters, other_letters = (sorted(unicodedata.normalize("NFD", word)) for word in (one, another))
    return one[:-ACCENT_ENDING] == another[:-ACCENT_ENDING] and letters != other_letters


def _translate_alike(one: list[int], another: list[int], other: Words) -> bool:
    """Whether the pairs of the rarer spelling hold the word that best translates the commoner one."""
    rarer, commoner = sorted((one, another), key=len)
    # Nobody spells a word in two ways within one term.
    if not set(rarer).isdisjoint(commoner):
        return False
    with_rarer, with_commoner = (
        Counter(chain.from_iterable(other.of_pair[place] for place in places)) for places in (rarer, commoner)
    )

    def association(word: str) -> float:
        """With the commoner spelling, in the dictionary without the rarer one's pairs."""
        return 2 * with_commoner[word] / (len(commoner) + len(other.pairs_with[word]) - with_rarer[word])

    best = max([MIN_ASSOCIATION, *map(association, with_commoner)])
    return any(
        association(word) == best and count >= MIN_SHARE * len(rarer) for word, count in with_rarer.items()
    )

"""Words that say different things: opposite prefixes, contrasts that the project shows, and negation.

Each rule gives the place of a part in the one term, and that of the part which contradicts it in the other.
"""

from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from termloom_models.contradictions.contradiction import Span, Spans
from termloom_models.contradictions.parts import (
    MIN_ROOT,
    OPPOSITE_PREFIXES,
    SET_APART,
    Part,
    negated_roots,
    prefixed,
    simplified,
    stem,
)
from termloom_models.contradictions.reading import FIRM_LINK, LIKELY, TermReading, look_alike
from termloom_models.contradictions.usage import WordUsage
from termloom_models.text.terms import words

# A part means another if that is its translation at least so often.
MIN_MEANING = 0.4
MIN_PAIRS = 2
CLEAR_LEAD = 1.3
# How many terms, of both languages together, must show two parts as alternatives.
MIN_CONTRAST = 1.5
# A part that goes without a counterpart more often than this proves nothing by doing so.
MAX_MISS_RATE = 0.25
# Short words in more than this share of the pairs are articles and the like.
MAX_SHARE_OF_PAIRS = 0.05
# If this share of their pairs has one word for the other, the translators take them for synonyms.
SYNONYM_SHARE = 0.02


def opposite_prefixes(source: str, target: str) -> Spans | None:
    """One root under opposite prefixes, as in "hypercalcemia" and "hypocalcémie". It needs no pairs."""
    own = _prefixed_roots(source)
    other = _prefixed_roots(target) if own else []
    for prefix, root, span in own:
        for rival, rival_root, rival_span in other:
            if _are_opposite(prefix, rival, root) and look_alike(root, rival_root):
                kept = (ratio(root, r) for p, r, _ in other if p == prefix)
                earned = (ratio(r, rival_root) for p, r, _ in own if p == rival)
                # "Microcytosis or macrocytosis" has both.
                if max((*kept, *earned), default=0) < ratio(root, rival_root):
                    return span, rival_span
    return None


def translated_opposite(own: TermReading, other: TermReading) -> Spans | None:
    """`other` has the translation of a prefix's opposite, as 低 for "hypo" where `own` has "hyper"."""
    for part, links in zip(own.parts, own.links, strict=True):
        if part.key not in SET_APART:
            continue
        kept = max((link for _, link in links), default=0)
        for opposite in sorted(OPPOSITE_PREFIXES.get(part.key, ())):
            if opposite in SET_APART and not own.has(opposite):
                for rival in other.parts:
                    link = own.link(Part(opposite, opposite, part.span), rival)
                    claimed = max(own.link(each, rival) for each in own.parts)
                    if link >= max(MIN_MEANING, CLEAR_LEAD * kept, claimed / CLEAR_LEAD):
                        return part.span, rival.span
    return None


def contrast(own: TermReading, other: TermReading) -> Spans | None:
    """`other` lacks the translation of a part of `own`, and has that of one of its alternatives instead."""
    for rival in other.strangers:
        for meaning in _meanings(rival, other):
            for part, links in zip(own.parts, own.links, strict=True):
                if (
                    not own.has(meaning)
                    and _exclude_each_other(part.key, meaning, rival.key, own)
                    and not _is_notation(part, own.term)
                    and not _is_translated(part, links, meaning, own)
                ):
                    return part.span, rival.span
    return None


def swapped_abbreviation(own: TermReading, other: TermReading) -> Spans | None:
    """Abbreviations get translated (DNA, ADN), but not those that both languages use (LDL, HDL)."""
    for part, letters in _shared_abbreviations(own):
        for rival, other_letters in _shared_abbreviations(other):
            if sorted(letters) != sorted(other_letters):
                return part.span, rival.span
    return None


def lost_negation(own: TermReading, other: TermReading) -> Spans | None:
    """`own` negates a word, and `other` has that word with nothing that could stand for the negation."""
    if any(map(other.has, other.usage.negations)):
        return None
    for negation, root, span in _negated(own):
        for rival in other.parts if negation.key in own.usage.negations else other.strangers:
            if (
                own.link(root, rival) >= MIN_MEANING
                and not _is_notation(rival, other.term)
                and not _may_be_negated(rival, other.usage)
                and all(other.usage.probability(each.key, negation.key) < LIKELY / 2 for each in other.parts)
                and all(each == rival or _is_article(each.key, other.usage) for each in other.strangers)
            ):
                return span, rival.span
    return None


def _are_opposite(prefix: str, rival: str, root: str) -> bool:
    """The space upon the dura is also the one around it, so epidural is peridural."""
    return rival in OPPOSITE_PREFIXES[prefix] and not (
        {prefix, rival} == {"epi", "peri"} and root[:3] == "dur"
    )


def _meanings(part: Part, reading: TermReading) -> list[str]:
    """What a part is in the other language: as the pairs show it, or else spelt alike."""
    if _is_notation(part, reading.term) or _is_article(part.key, reading.usage):
        return []
    is_unfamiliar = len(reading.usage.pairs(part.key)) < MIN_PAIRS
    return [part.key] if is_unfamiliar else reading.usage.meanings(part.key, MIN_MEANING)


def _is_translated(part: Part, links: list[tuple[Part, float]], alternative: str, own: TermReading) -> bool:
    """What it shares with its alternative does not count, as "distal" shares 位 with "proximal"."""
    usual = max((own.learnt_link(part.key, each) for each in own.usage.meanings(part.key, LIKELY)), default=0)
    return any(
        link >= max(FIRM_LINK, usual / 2, 2 * own.learnt_link(alternative, b.key)) for b, link in links
    )


def _exclude_each_other(key: str, alternative: str, rival: str, own: TermReading) -> bool:
    """`rival` is the translation of `alternative`."""
    usage, other_usage = own.usage, own.other_usage
    pairs, translations = usage.pairs(key), usage.meanings(key, LIKELY)
    shown_here = usage.contrast(key, alternative)
    if len(pairs) < MIN_PAIRS:
        # With no pairs to go by, only a word that is spelt like the alternative can be told to be wrong.
        return rival == alternative and len(rival) > MIN_ROOT and shown_here >= 1
    shown_there = max((other_usage.contrast(each, rival) for each in translations), default=0)
    if shown_here + shown_there < (1 if rival == alternative else MIN_CONTRAST):
        return False
    if usage.miss_rates[key] > MAX_MISS_RATE or _is_article(key, usage):
        return False
    rival_pairs = other_usage.pairs(rival)
    swaps = (pairs & rival_pairs).difference(usage.pairs(alternative), *map(other_usage.pairs, translations))
    return len(swaps) < max(MIN_PAIRS, SYNONYM_SHARE * min(len(pairs), len(rival_pairs)))


def _is_notation(part: Part, term: str) -> bool:
    """Numbers, what is joined to them ("2nd") and lone letters have rules of their own."""
    start = part.span[0]
    is_letter = len(part.key) == 1 and part.key.isascii() and part.key.isalpha()
    return is_letter or (
        part.key.isascii()
        and any(map(str.isdigit, term[max(start - 1, 0) : start + 1]))
        and part.key.isalnum()
    )


def _is_article(key: str, usage: WordUsage) -> bool:
    is_common = len(usage.pairs(key)) > max(10, MAX_SHARE_OF_PAIRS * usage.pair_count)
    return is_common and key.isascii() and len(key) < MIN_ROOT and not usage.meanings(key, 0.7)


def _negated(own: TermReading) -> Iterator[tuple[Part, Part, Span]]:
    """Each negation that has no translation, with the root that it negates and the place of both."""
    for place, (part, links) in enumerate(zip(own.parts, own.links, strict=True)):
        if any(link >= FIRM_LINK for _, link in links):
            continue
        if part.key in own.usage.negations:
            yield from (
                (part, root, (part.span[0], root.span[1])) for root in own.parts[place + 1 : place + 2]
            )
        else:
            yield from ((part, root, part.span) for root in _negated_roots(part, own.usage))


def _may_be_negated(part: Part, usage: WordUsage) -> bool:
    is_unfamiliar = len(usage.pairs(part.key)) < MIN_PAIRS
    return any(negated_roots(part.spelling) if is_unfamiliar else _negated_roots(part, usage))


def _negated_roots(part: Part, usage: WordUsage) -> Iterator[Part]:
    roots = (Part(stem(root), root, part.span) for root in negated_roots(part.spelling))
    return (root for root in roots if root.key in usage.vocabulary)


def _shared_abbreviations(own: TermReading) -> Iterator[tuple[Part, str]]:
    for part in own.strangers:
        letters = own.term[slice(*part.span)]
        is_abbreviation = len(letters) > 1 and letters.isupper() and not own.term.isupper()
        if is_abbreviation and letters.isascii() and part.key in own.other_usage.vocabulary:
            yield part, letters


@lru_cache(maxsize=1 << 14)
def _prefixed_roots(term: str) -> list[tuple[str, str, Span]]:
    """Each prefix with its root, which may be the next word, as in "post-operative"."""
    found = words(term)
    roots = []
    for word, following in zip(found, [*found[1:], None], strict=True):
        for prefix, root in prefixed(word.key):
            if root:
                roots.append((prefix, root, (word.start, word.end)))
            elif following and len(word.key) > 2:
                roots.append((prefix, simplified(following.key), (word.start, following.end)))
    # A Latin c becomes a z in many languages, as in "extrazellulär".
    return [(prefix, root.replace("z", "c"), span) for prefix, root, span in roots]

"""A glossary from a memory alone: the source's likely terms that were translated in one way."""

from typing import NamedTuple

from termloom_models.corpora.extraction import extract_terms
from termloom_models.memories.memory import Memory
from termloom_models.memories.translator import Translator
from termloom_models.memories.usage import SegmentPair, usage_of
from termloom_models.model import Progress

TERMS_TRIED_PER_PAIR, FEWEST_TRIED = 2, 1000
LEAST_CHANCE = 0.25


class ExtractedPair(NamedTuple):
    """Attributes:
    frequency: How often the source was translated so.
    score: It only puts the pairs in order.
    """

    source: str
    target: str
    frequency: int
    score: float
    example: SegmentPair


def extract_pairs(memory: Memory, limit: int, progress: Progress | None = None) -> list[ExtractedPair]:
    """The best pairs first, one for each source term."""
    terms = extract_terms(memory.source, max(TERMS_TRIED_PER_PAIR * limit, FEWEST_TRIED))
    translator, pairs = Translator(memory), []
    for done, term in enumerate(terms):
        if progress and done % 100 == 0:
            progress(done / len(terms), "Looking for translations")
        best = translator.best(term.term)
        if not best or best.chance < LEAST_CHANCE:
            continue
        if used := [
            t for t in usage_of(memory, term.term, [best.text], 1).translations if t.text == best.text
        ]:
            score = round(term.score * best.chance, 2)
            pairs.append(ExtractedPair(term.term, best.text, used[0].count, score, used[0].examples[0]))
    return sorted(pairs, key=lambda pair: -pair.score)[:limit]

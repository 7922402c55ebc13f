"""What a memory teaches drafting: translations of the words and phrases that the source terms are made of."""

from collections import Counter
from collections.abc import Iterator, Sequence

from termloom_models.corpora import words
from termloom_models.corpora.extraction import extract_terms
from termloom_models.memories.translator import Translator
from termloom_models.task import Pair

LONGEST = 3
MOST_PARTS = 2500
LEAST_CHANCE = 0.3
# Until the seeds are so many, the memory's own terms show in which order words go, and what joins them.
ENOUGH_EXAMPLES = 600


def phrases_for(translator: Translator, terms: Sequence[str], seeds: Sequence[Pair]) -> dict[str, str]:
    """What the seeds already translate is left to them, so that approved wording wins."""
    text = translator.memory.source
    taught = {part for source, _ in seeds for part in _parts(source, text.language)}
    uses = Counter(part for term in terms for part in _parts(term, text.language) if part not in taught)
    wanted = [part for part, _ in uses.most_common() if len(text.find(part).starts)][:MOST_PARTS]
    if wanted and (lacking := ENOUGH_EXAMPLES - len(seeds)) > 0:
        found = (each.term for each in extract_terms(text, 3 * ENOUGH_EXAMPLES))
        longer = [term for term in found if len(list(words.tokens(term, text.language))) > 1]
        wanted += [term for term in longer if term.lower() not in taught][:lacking]
    surest = ((phrase, translator.best(phrase)) for phrase in dict.fromkeys(wanted))
    return {phrase: best.text for phrase, best in surest if best and best.chance >= LEAST_CHANCE}


def _parts(term: str, language: str) -> Iterator[str]:
    """The runs of words that neither start nor end with a stop word, in lower case."""
    tokens = list(words.tokens(term.lower(), language))
    stop = words.listed_stop_words(language)
    edges = [n for n, token in enumerate(tokens) if words.has_letter(token) and words.bare(token) not in stop]
    for place, first in enumerate(edges):
        for last in edges[place : place + LONGEST]:
            yield words.bare("".join(tokens[first : last + 1]))

"""Which terms get other drafts once the pairs or the engines' texts have changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from termloom_models.drafting.choices import FAMILY_START, RELATIVE_START
from termloom_models.drafting.examples import Source, Study
from termloom_models.drafting.material import Material
from termloom_models.news import NEWS


def touched_terms(terms: Sequence[str], before: Material, now: Material, study: Study) -> set[str]:
    """`study` is that of today's pairs."""
    earlier = set(before.pairs)
    added = [example.source for example in study.examples if now.pairs[example.number] not in earlier]
    uses = Counter(key for example in study.examples for key in set(_keys(example.source)))
    changes = Counter(key for source in added for key in set(_keys(source)))
    news = {key for key, count in changes.items() if count >= NEWS * uses[key]}
    # A draft quotes the pairs that it was built from, so none may be left that could quote a withdrawn one.
    withdrawn = [Source(source, study.fillers) for source, _ in earlier.difference(now.pairs)]
    suspect = {word[:RELATIVE_START] for source in withdrawn for word in source.words}

    def is_touched(source: Source) -> bool:
        if not news.isdisjoint(_keys(source)):
            return True
        return bool(suspect) and any(word[:RELATIVE_START] in suspect for word in source.words)

    return {term for term in terms if is_touched(Source(term, study.fillers))} | set(_retold(before, now))


def _keys(source: Source) -> Iterable[str]:
    """Its words, their starts, which other forms of a word share, and each two words in a row."""
    words = source.words
    return *words, *(word[:FAMILY_START] + "-" for word in words), *map(" ".join, pairwise(words))


def _retold(before: Material, now: Material) -> Iterator[str]:
    """The sources for which an engine, or another language, has other texts."""
    for engine in before.outside.keys() | now.outside.keys():
        old, new = before.outside.get(engine, {}), now.outside.get(engine, {})
        yield from (source for source in old.keys() | new.keys() if old.get(source) != new.get(source))
    for language, texts in now.other_languages.items():
        yield from (source for source, _ in texts.items() ^ before.other_languages[language].items())

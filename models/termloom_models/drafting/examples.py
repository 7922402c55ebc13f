"""Pairs as the drafter learns from them: linked token by token, with the small words set apart.

Articles and most prepositions have no steady translation. In the source they are *fillers*, which are
context and are not translated. In the target they are *joints*, chosen by what stands on either side.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from termloom_models.archive import Manifest
from termloom_models.drafting.boundaries import mend_boundaries
from termloom_models.drafting.coining import by_kind, coinable
from termloom_models.drafting.letter_alignment import align_letters
from termloom_models.drafting.tokens import END, START, Tokens, plain, tokenise, written_tokens
from termloom_models.drafting.word_alignment import Links, align_words
from termloom_models.task import Pair
from termloom_models.text.terms import is_han

LONGEST_FILLER = 4
FEWEST_USES = 4
# Shares of a token's uses. A target token is loose if it so often has no link, and a source token is a
# filler if it so often has no link but to loose ones, unless it has one steady translation.
LOOSE_SHARE, FILLER_SHARE, STEADY_SHARE = 0.3, 0.6, 0.7
# A translation that a word gets less often than this is probably a wrong link.
USUAL = 0.15
# A new pair is aligned beside this many old ones for each of its tokens.
COMPANIONS = 6


class Source:
    """A source term as its content words and the fillers around them.

    Attributes:
        places: Where each content word stands among the tokens.
        gaps: The fillers before each content word, and after the last.
    """

    def __init__(self, term: str, fillers: Collection[str]) -> None:
        self.term = term
        self.tokens = tokens = tokenise(term)
        self.places = [i for i, token in enumerate(tokens) if token not in fillers] or [*range(len(tokens))]
        self.words = [tokens[place] for place in self.places]
        edges = zip([-1, *self.places], [*self.places, len(tokens)], strict=True)
        self.gaps = [" ".join(tokens[left + 1 : right]) for left, right in edges]
        # Index -1 is the start, and len(words) the end.
        self.padded = [*self.words, END, START]

    @cached_property
    def written(self) -> Sequence[tuple[str, bool]]:
        return written_tokens(self.term)

    @cached_property
    def names(self) -> dict[str, str]:
        """The tokens with capitals of their own, such as names and abbreviations, each as it is written."""
        tokens = [token for token, _ in self.written]
        # Where every word has a capital, they mean nothing.
        if len(tokens) > 2 and not any(token.islower() for token in tokens):
            tokens = [token for token in tokens if len(token) <= LONGEST_FILLER and not token.istitle()]
        elif tokens[0].istitle() and len(tokens[0]) > 1:
            tokens = tokens[1:]
        return {plain(token): token for token in tokens if token != token.lower()}

    def quote(self, words: Sequence[int]) -> str:
        """Some content words as they are written, with an ellipsis where others stand between them."""
        text, previous = "", -2
        for word in sorted(words):
            start = self.places[previous] + 1 if word == previous + 1 else self.places[word]
            run = "".join(
                " " * spaced + token for token, spaced in self.written[start : self.places[word] + 1]
            )
            text += run if word == previous + 1 else " … " * bool(text) + run.lstrip()
            previous = word
        return text

    def span(self, first: int, last: int) -> Tokens:
        """From one content word to another, with the fillers between them."""
        return self.tokens[self.places[first] : self.places[last] + 1]


class Example(NamedTuple):
    """Attributes:
    number: The pair's place among those given.
    origins: For each target token, the content words that it translates, in order. A joint has none.
    """

    number: int
    source: Source
    target: Tokens
    origins: list[list[int]]


class Study(NamedTuple):
    """What is found by aligning all the pairs at once. Any part of the examples can then be counted.

    Attributes:
        loose: The target tokens that joints are made of.
        letters: For pairs of single words that follow rules of spelling, what each letter becomes.
        later: The numbers of the examples that `extended` has added since.
    """

    examples: list[Example]
    fillers: frozenset[str]
    loose: frozenset[str]
    letters: dict[Pair, list[str]]
    later: frozenset[int] = frozenset()

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Study":
        linked = _link(pairs)
        fillers = _fillers(linked)
        loose = frozenset(_loose_tokens(linked, fillers))
        examples = _examples(pairs, linked, fillers, loose)
        aligned = [word for kind in by_kind(word_pairs(examples)) for word in align_letters(kind)]
        return cls(examples, fillers, loose, {(word, "".join(parts)): parts for word, parts in aligned})

    def extended(self, earlier: Sequence[Pair], pairs: Sequence[Pair]) -> "Study":
        """The study of today's pairs, given that this is the study of the earlier ones.

        The new pairs are aligned among a few old ones for each of their tokens.
        """
        known = dict(zip(earlier, self.examples, strict=True))
        later = {earlier[number] for number in self.later}
        new = [pair for pair in pairs if pair not in known]
        wanted = Counter({token: COMPANIONS for pair in new for term in pair for token in tokenise(term)})
        companions = []
        for pair in sorted(known.keys() & pairs, key=lambda pair: (len(known[pair].target), pair)):
            tokens = known[pair].source.tokens + known[pair].target
            if any(wanted[token] > 0 for token in tokens):
                wanted.subtract(tokens)
                companions.append(pair)
        together = [*new, *companions]
        known |= dict(zip(new, _examples(together, _link(together), self.fillers, self.loose), strict=False))
        later.update(new)
        return self._replace(
            examples=[Example(number, *known[pair][1:]) for number, pair in enumerate(pairs)],
            later=frozenset(number for number, pair in enumerate(pairs) if pair in later),
        )

    def state(self) -> Manifest:
        """All but the pairs themselves."""
        return {
            "origins": [example.origins for example in self.examples],
            "letters": [(word, parts) for (word, _), parts in self.letters.items()],
            **{name: sorted(getattr(self, name)) for name in ("fillers", "loose", "later")},
        }

    @classmethod
    def restore(cls, state: Manifest, pairs: Sequence[Pair]) -> "Study":
        fillers = frozenset(state["fillers"])
        examples = [
            Example(number, Source(source, fillers), tokenise(target), origins)
            for number, ((source, target), origins) in enumerate(zip(pairs, state["origins"], strict=True))
        ]
        letters = {(word, "".join(parts)): parts for word, parts in state["letters"]}
        return cls(examples, fillers, frozenset(state["loose"]), letters, frozenset(state["later"]))


def word_pairs(examples: Sequence[Example]) -> list[Pair]:
    """Source words with those of their usual translations that are written without a space."""
    counts: Counter[tuple[str, Tokens]] = Counter()
    uses = Counter(word for example in examples for word in example.source.words)
    for _, source, target, origins in examples:
        places: dict[int, list[int]] = {}
        for place, words in enumerate(origins):
            if len(words) == 1:
                places.setdefault(words[0], []).append(place)
        counts.update(
            [(source.words[word], target[found[0] : found[-1] + 1]) for word, found in places.items()]
        )
    return [
        (word, "".join(tokens))
        for (word, tokens), count in counts.items()
        if count >= USUAL * uses[word] and coinable(word) and tokenise("".join(tokens)) == tokens
    ]


def _link(pairs: Sequence[Pair]) -> list["_Linked"]:
    tokenised = [(tokenise(source), tokenise(target)) for source, target in pairs]
    return [_Linked(*pair, links) for pair, links in zip(tokenised, align_words(tokenised), strict=True)]


def _examples(
    pairs: Sequence[Pair], linked: list["_Linked"], fillers: frozenset[str], loose: frozenset[str]
) -> list[Example]:
    examples = []
    for number, (_, target, links) in enumerate(linked):
        source = Source(pairs[number][0], fillers)
        examples.append(Example(number, source, target, _origins(source, target, links, loose)))
    mend_boundaries([(source.words, target, origins) for _, source, target, origins in examples])
    return examples


class _Linked(NamedTuple):
    source: Tokens
    target: Tokens
    links: Links


def _fillers(pairs: list[_Linked]) -> frozenset[str]:
    """Short words that seldom end a term, lack a steady translation, and are everywhere or seldom linked."""
    uses = Counter(token for pair in pairs for token in pair.source)
    last = Counter(pair.source[-1] for pair in pairs)
    partners = Counter((source[i], target[j]) for source, target, links in pairs for i, j in links)
    steady = {token for (token, _), count in partners.items() if count >= STEADY_SHARE * uses[token]}
    loose = _loose_tokens(pairs, ())
    firm = [(source, {i for i, j in links if target[j] not in loose}) for source, target, links in pairs]
    everywhere = {token for token, count in uses.items() if count >= max(2 * FEWEST_USES, len(pairs) / 5)}
    return frozenset(
        token
        for token in (_often_unlinked(firm, FILLER_SHARE) | everywhere) - steady
        if len(token) <= LONGEST_FILLER and last[token] < uses[token] / 20 and not token.isdigit()
    )


def _loose_tokens(pairs: list[_Linked], fillers: Collection[str]) -> set[str]:
    """The target tokens that joints are made of. An ideograph has a meaning, and is never one."""
    linked = [(target, {j for i, j in links if source[i] not in fillers}) for source, target, links in pairs]
    return {token for token in _often_unlinked(linked, LOOSE_SHARE) if not is_han(token)}


def _often_unlinked(terms: list[tuple[Tokens, set[int]]], share: float) -> set[str]:
    """From terms, each with the places of its linked tokens."""
    uses = Counter(token for term, _ in terms for token in term)
    unlinked = Counter(token for term, places in terms for i, token in enumerate(term) if i not in places)
    fewest = max(FEWEST_USES, len(terms) / 500)
    return {token for token, count in unlinked.items() if count >= max(fewest, share * uses[token])}


def _origins(source: Source, target: Tokens, links: Links, loose: frozenset[str]) -> list[list[int]]:
    word_at = {place: word for word, place in enumerate(source.places)}
    firm = {i for i, j in links if target[j] not in loose}
    origins: list[list[int]] = [[] for _ in target]
    for i, j in links:
        if i in word_at and (target[j] not in loose or i not in firm):
            origins[j].append(word_at[i])
    stray = [j for j, token in enumerate(target) if not origins[j] and token not in loose]
    linked = {word for found in origins for word in found}
    missed = [word for word in range(len(source.words)) if word not in linked]
    # What is left over on both sides belongs together, if it is one piece on each.
    if stray and missed and missed[-1] - missed[0] < len(missed) and not any(origins[stray[0] : stray[-1]]):
        for j in stray:
            origins[j] = missed
        return origins
    anchors = [j for j, found in enumerate(origins) if found]
    for j in stray if anchors else ():
        origins[j] = origins[min(anchors, key=lambda anchor: abs(anchor - j))]
    return origins

"""How a project writes: its capitals, spaces and apostrophes."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from termloom_models.drafting.examples import Source
from termloom_models.drafting.tokens import Tokens, is_unspaced, plain, written_tokens
from termloom_models.task import Pair

ENDING = 3


class Habits:
    """Turns plain tokens into text. Each choice goes to the majority of the most similar cases seen."""

    def __init__(self, pairs: Sequence[Pair], other_terms: Iterable[str] = ()) -> None:
        """`other_terms` decide only where the pairs have no such case."""
        self._forms: dict[str, str] = {}
        self._spaces: dict[tuple[str, str], bool] = {}
        targets = [target for _, target in pairs]
        for terms in other_terms, targets:
            self._learn([written_tokens(term) for term in terms])
        everything = "".join(targets)
        self._apostrophe = "’" if everything.count("’") > everything.count("'") else "'"

        # Votes for a capital. A first letter goes by its script, and by whether the source has a capital.
        self._initial: dict[tuple[str, bool], float] = {}
        self._inner: Counter[str] = Counter()
        for source, target in pairs:
            for place, (token, _) in enumerate(written_tokens(target)):
                if token.islower() or token.istitle():
                    vote = 1 if token.istitle() else -1
                    if place == 0:
                        self._initial.setdefault((_kind(token[0]), True), 0.5)
                        case = _kind(token[0]), not source[0].islower()
                        self._initial[case] = self._initial.get(case, 0) + vote
                    else:
                        self._inner[plain(token)[-ENDING:]] += vote

    def write(self, tokens: Tokens, source: Source, opening: bool = True) -> list[str]:
        """Each token as it is to be written, with the space before it. `opening` ones start a term."""
        parts = []
        for place, token in enumerate(tokens):
            form = self._forms.get(token) or source.names.get(token)
            if form is None:
                form = token.capitalize() if self._inner[token[-ENDING:]] > 0 else token
            if place == 0 and opening and form.islower() and self._starts_with_capital(form, source.term):
                form = form[0].title() + form[1:]
            if "'" in token:
                form = self._with_apostrophes(form)
            parts.append(" " + form if place and self._spaced(tokens[place - 1], token) else form)
        return parts

    def adopt(self, text: str, source: Source) -> str:
        """Someone else's text, with the project's first letter and apostrophes."""
        first = written_tokens(text)[0][0]
        if first.islower() and self._starts_with_capital(first, source.term):
            text = text[0].title() + text[1:]
        elif self._forms.get(plain(first), "").islower() and not self._starts_with_capital(
            first, source.term
        ):
            text = text[0].lower() + text[1:]
        return self._with_apostrophes(text)

    def _with_apostrophes(self, text: str) -> str:
        return text.replace("’", "'").replace("'", self._apostrophe)

    def _starts_with_capital(self, token: str, source: str) -> bool:
        return self._initial.get((_kind(token[0]), not source[0].islower()), 0) > 0

    def _spaced(self, left: str, right: str) -> bool:
        for case in _cases(left, right):
            if case in self._spaces:
                return self._spaces[case]
        return _spaced_by_default(left, right)

    def _learn(self, terms: list[Sequence[tuple[str, bool]]]) -> None:
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for (place, token), count in Counter(
            (min(place, 1), token) for term in terms for place, (token, _) in enumerate(term)
        ).items():
            # A first capital says nothing about the word.
            if place or token[1:] != token[1:].lower():
                forms[plain(token)][token] += count
        self._forms.update({token: seen.most_common(1)[0][0] for token, seen in forms.items()})
        votes: dict[tuple[str, str], int] = defaultdict(int)
        for (left, right, spaced), count in Counter(
            (left, right, spaced) for term in terms for (left, _), (right, spaced) in pairwise(term)
        ).items():
            for case in _cases(plain(left), plain(right)):
                votes[case] += count if spaced else -count
        self._spaces.update({case: vote > 0 for case, vote in votes.items() if vote})


def _cases(left: str, right: str) -> tuple[tuple[str, str], ...]:
    """Between two words their scripts decide. Beside a sign, the sign does."""
    kinds = _kind(left[-1]), _kind(right[0])
    return (left, right), kinds


@lru_cache(maxsize=1 << 13)
def _kind(character: str) -> str:
    if character.isdigit():
        return " digit"
    category = unicodedata.category(character)
    if category[0] not in "LM":
        return character
    return " " + unicodedata.name(character, "?").split()[0]


def _spaced_by_default(left: str, right: str) -> bool:
    if is_unspaced(left[-1]) or is_unspaced(right[0]):
        return False
    return left[-1] not in "([{'-/" and right[0] not in ")]}'-/,.:;%"

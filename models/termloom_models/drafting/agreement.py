"""Whether the endings of a draft's words suit each other and the source, as in "thrombose profonde"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Self

import numpy as np

from termloom_models.drafting.classifier import Classifier, Features, log_softmax
from termloom_models.drafting.examples import Example, Source
from termloom_models.drafting.tokens import START, Tokens
from termloom_models.numerics.arrays import Floats, even_sample

SHORTEST_WORD = 4
ENDINGS = 47
MOST_CASES = 30_000

# A token's ending; the first word of the draft, the last word before it and the token before it; the
# source word that it translates, and the fillers before that.
Case = tuple[str, str, str, str, str, str]


class Agreement:
    """Predicts a word's last two letters from what stands before it.

    Attributes:
        articles: The small word that each word most often follows, which tells a noun's gender and number.
        endings: How often each common ending was seen. The first is empty, and stands for all others.
    """

    def __init__(self, classifier: Classifier, articles: dict[str, str], endings: dict[str, int]) -> None:
        self.classifier, self.articles, self.endings = classifier, articles, endings
        self._classes = {ending: number for number, ending in enumerate(endings)}
        last_letters = np.array([ending[-1:] for ending in endings])
        self._same_letter = last_letters[:, None] == last_letters
        counts = np.array(list(endings.values())) + 1
        self._priors = counts / counts.sum()

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        before: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for (small, origins), (word, _) in pairwise(zip(example.target, example.origins, strict=True)):
                if not origins:
                    before[word][small] += 1
        articles = {word: seen.most_common(1)[0][0] for word, seen in before.items()}
        cases = [
            case
            for example in examples
            for case in _cases(
                example.source, example.target, [found[0] if found else -1 for found in example.origins]
            )
        ]
        cases = [cases[row] for row in even_sample(len(cases), MOST_CASES).tolist()]
        common = dict(Counter(case[0] for case in cases).most_common(ENDINGS))
        endings = {"": len(cases) - sum(common.values()), **common}
        classes = {ending: number for number, ending in enumerate(endings)}
        labels = [classes.get(case[0], 0) for case in cases]
        features = [_features(case, articles) for case in cases]
        return cls(Classifier.fit(features, labels, len(endings)), articles, endings)

    def judge(self, source: Source, drafts: Sequence[tuple[Tokens, Sequence[int]]]) -> Floats:
        """How much likelier than by chance each draft's endings are, and its last letters: (drafts, 2).

        A draft comes with the source word of each token, or -1.
        """
        rows: dict[Case, int] = {}
        owners, members = [], []
        for owner, (tokens, origins) in enumerate(drafts):
            for case in _cases(source, tokens, origins):
                owners.append(owner)
                members.append(rows.setdefault(case, len(rows)))
        sums = np.zeros((len(drafts), 2))
        if rows:
            chances = np.exp(
                log_softmax(self.classifier.logits([_features(case, self.articles) for case in rows]))
            )
            labels = np.array([self._classes.get(case[0], 0) for case in rows])
            alike = self._same_letter[labels]
            ending = chances[np.arange(len(rows)), labels] / self._priors[labels]
            letter = (chances * alike).sum(1) / (alike @ self._priors)
            np.add.at(sums, owners, np.log(np.column_stack([ending, letter]))[members])
        return sums


def _features(case: Case, articles: dict[str, str]) -> Features:
    _, head, word, token, origin, fillers = case
    touching = word == token
    return (
        (0, token),
        (1, word[-2:], touching),
        (2, word[-1], touching),
        (3, word[-3:], touching),
        (4, articles.get(word), touching),
        (5, head, touching),
        (6, head[-2:], touching),
        (7, origin[-1], token == START),
        (8, origin[-3:]),
        (9, fillers, touching),
    )


def _cases(source: Source, tokens: Tokens, origins: Sequence[int]) -> Iterator[Case]:
    head = word = previous = START
    for token, origin in zip(tokens, origins, strict=True):
        if origin >= 0 and len(token) >= SHORTEST_WORD:
            yield token[-2:], head, word, previous, source.words[origin], source.gaps[origin]
            head, word = token if head == START else head, token
        previous = token

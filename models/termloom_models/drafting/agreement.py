"""Whether the endings of a draft's words suit each other and the source, as in "thrombose profonde"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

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
    """Predicts a word's last two letters from what stands before it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        # The small word that a noun most often follows tells its gender and number.
        before: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for (small, origins), (word, _) in pairwise(zip(example.target, example.origins, strict=True)):
                if not origins:
                    before[word][small] += 1
        self._articles = {word: seen.most_common(1)[0][0] for word, seen in before.items()}
        cases = [
            case
            for example in examples
            for case in _cases(
                example.source, example.target, [found[0] if found else -1 for found in example.origins]
            )
        ]
        cases = [cases[row] for row in even_sample(len(cases), MOST_CASES).tolist()]
        common = Counter(case[0] for case in cases).most_common(ENDINGS)
        self._classes = {ending: number for number, (ending, _) in enumerate(common, 1)}
        labels = [self._classes.get(case[0], 0) for case in cases]
        self._classifier = Classifier([self._features(case) for case in cases], labels, len(common) + 1)
        last_letters = np.array(["", *(ending[-1] for ending in self._classes)])
        self._same_letter = last_letters[:, None] == last_letters
        self._priors = (np.bincount(np.array(labels, int), minlength=len(common) + 1) + 1) / (
            len(labels) + len(common) + 1
        )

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
            chances = np.exp(log_softmax(self._classifier.logits([self._features(case) for case in rows])))
            labels = np.array([self._classes.get(case[0], 0) for case in rows])
            alike = self._same_letter[labels]
            ending = chances[np.arange(len(rows)), labels] / self._priors[labels]
            letter = (chances * alike).sum(1) / (alike @ self._priors)
            np.add.at(sums, owners, np.log(np.column_stack([ending, letter]))[members])
        return sums

    def _features(self, case: Case) -> Features:
        _, head, word, token, origin, fillers = case
        touching, article = word == token, self._articles.get
        return (
            (0, token),
            (1, word[-2:], touching),
            (2, word[-1], touching),
            (3, word[-3:], touching),
            (4, article(word), touching),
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

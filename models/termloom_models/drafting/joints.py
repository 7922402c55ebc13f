"""What stands between the translations of two words: "de la", "の", a hyphen, or nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from termloom_models.drafting.classifier import Classifier, Features
from termloom_models.drafting.examples import Example, Source
from termloom_models.drafting.tokens import END, START, Tokens
from termloom_models.numerics.arrays import Floats, even_sample

MOST_JOINTS = 31
MOST_CASES = 40_000


@dataclass(frozen=True)
class Joints:
    """The logits of a joint are a sum of three parts: what is before it, what is after it, and the move.

    Attributes:
        choices: The joints, of which the first is empty.
    """

    classifier: Classifier
    choices: list[Tokens]

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        seams = [seam for example in examples for seam in _seams(example)]
        counts = Counter(joint for joint, *_ in seams if joint)
        choices = [(), *(joint for joint, _ in counts.most_common(MOST_JOINTS))]
        numbers = {joint: number for number, joint in enumerate(choices)}
        seams = [seam for seam in seams if seam[0] in numbers]
        seams = [seams[row] for row in even_sample(len(seams), MOST_CASES).tolist()]
        cases = [
            (*_before(source, i, left), *_after(source, j, right), *_move(source, i, j))
            for _, source, i, left, j, right in seams
        ]
        return cls(Classifier.fit(cases, [numbers[joint] for joint, *_ in seams], len(choices)), choices)

    def before(self, source: Source, ends: Sequence[tuple[int, str]]) -> Floats:
        """For pieces that end with a token that translates a word, given as (word, token)."""
        return self.classifier.logits([_before(source, *end) for end in ends])

    def after(self, source: Source, starts: Sequence[tuple[int, str]]) -> Floats:
        return self.classifier.logits([_after(source, *start) for start in starts])

    def moves(self, source: Source) -> Floats:
        """(from word, to word, joints). The last row is the start, and the last column the end."""
        size = len(source.words)
        cases = [_move(source, i, j) for i in (*range(size), -1) for j in range(size + 1)]
        return self.classifier.logits(cases).reshape(size + 1, size + 1, -1)


def _seams(example: Example) -> Iterator[tuple[Tokens, Source, int, str, int, str]]:
    """Each joint, with the word and the token before it, and those after it."""
    source, target = example.source, (*example.target, END)
    last, previous = -1, [-1]
    for place, words in enumerate([*example.origins, [len(source.words)]]):
        if words:
            if previous[-1] not in words and words[0] not in previous:
                left = target[last] if last >= 0 else START
                yield target[last + 1 : place], source, previous[-1], left, words[0], target[place]
            last, previous = place, words


def _before(source: Source, i: int, token: str) -> Features:
    word = source.padded[i]
    return (0, token), (1, token[-2:]), (2, word), (3, word[-2:])


def _after(source: Source, j: int, token: str) -> Features:
    word = source.padded[j]
    return (
        (4, token),
        (5, token[-1]),
        (6, token[-3:]),
        (7, token[0]),
        (8, word),
        (9, word[-2:]),
        (10, source.gaps[j], token[-1]),
    )


def _move(source: Source, i: int, j: int) -> Features:
    words = source.padded
    step = "start" if i < 0 else "end" if j == len(source.words) else max(-2, min(j - i, 2))
    # The fillers that the source has where it passes from the one word towards the other.
    passed = source.gaps[i + 1] if j > i else source.gaps[i]
    return (
        (11, step, passed),
        (12, step, source.gaps[j]),
        (13, words[i], words[j]),
        (14, words[i], j > i, passed),
        (15, words[j], j > i),
        (16, words[j][-2:], step),
    )

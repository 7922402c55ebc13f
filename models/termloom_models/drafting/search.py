"""A beam search that writes a draft from left to right, taking the source's words in any order."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from termloom_models.drafting.choices import Choice
from termloom_models.drafting.classifier import log_softmax
from termloom_models.drafting.examples import Source
from termloom_models.drafting.fluency import Fluency, ending
from termloom_models.drafting.joints import Joints
from termloom_models.drafting.pieces import Piece
from termloom_models.drafting.tokens import END, START, Tokens
from termloom_models.drafting.weights import PATH
from termloom_models.drafting.word_order import WordOrder
from termloom_models.numerics.arrays import Floats, Ints

DRAFTS = 12
BEAM = 6
# So many next steps are judged in full, out of all that a beam could take.
STEPS = 16
MARGIN = 6
IMPOSSIBLE = -1e6


class Route(NamedTuple):
    """A whole draft, and how it came about.

    Attributes:
        origins: For each token, a word that it translates; -1 for a joint.
        pieces: Their numbers, in order.
        features: The values for `weights.PATH`.
    """

    tokens: Tokens
    origins: list[int]
    pieces: list[int]
    features: list[float]


# The start of a draft. There are very many, so it is a bare tuple of: its score with the best that the
# other words could add; a bit for each word that is translated; its tokens; its last piece; the states of
# the two language models; the last step's values for `weights.PATH`; and the path before that step.
_Path = tuple[float, int, Tokens, int, int, int, tuple[float, ...], "_Path | None"]


class Search:
    """For one term. Its end counts as one more word, which has one piece and must come last."""

    def __init__(
        self, source: Source, pieces: list[Piece], order: WordOrder, joints: Joints, fluency: Fluency
    ) -> None:
        size = self._size = len(source.words)
        self._joints, self._fluency = joints.choices, fluency
        self._joint_endings = [tuple(map(ending, joint)) for joint in joints.choices]
        # As a last piece it is the end. As the piece before the first, numbered -1, it is the start.
        edge = Piece(Choice((END,), (END,), {}), (size,), size, -1, 0, {})
        self.pieces = pieces = [*pieces, edge]
        self._masks = [sum(1 << word for word in piece.words) for piece in pieces]
        self._bits = 1 << np.arange(size + 1)
        covers = (np.array(self._masks)[:, None] & self._bits) > 0
        self._firsts, self._lasts = np.array([(piece.first, piece.last) for piece in pieces]).T

        before, touching = np.zeros((2, size + 1, size + 1))
        before[:size, :size], touching[:size, :size] = order.judge(source)
        self._touching = touching[:, self._firsts]
        before[size] = IMPOSSIBLE
        self._disorder = ((covers @ before) * ~covers).T
        self._clashes = IMPOSSIBLE * covers.T

        worth = np.array([piece.score + piece.choice.outlook for piece in pieces])
        best_by_word = np.where(covers, (worth / covers.sum(1))[:, None], IMPOSSIBLE).max(0)
        self._regret = worth - covers @ best_by_word

        ends = [(piece.last, piece.choice.tokens[-1]) for piece in pieces[:-1]]
        self._before = joints.before(source, [*ends, (-1, START)])
        self._after = joints.after(source, [(piece.first, piece.choice.tokens[0]) for piece in pieces])
        self._moves = joints.moves(source)

    def run(self, tokens: Tokens = (), pieces: Sequence[int] = ()) -> list[Route]:
        """Whole drafts, best first. They start with the given tokens, which stand for the given pieces."""
        words, endings = self._fluency.words, self._fluency.endings
        covered = sum(self._masks[piece] for piece in pieces)
        states = words.follow(words.start, tokens)[1], endings.follow(endings.start, map(ending, tokens))[1]
        # One stack for each number of translated words.
        stacks: list[list[_Path]] = [[] for _ in range(self._size + 2)]
        stacks[covered.bit_count()].append(
            (0, covered, tokens, pieces[-1] if pieces else -1, *states, (), None)
        )
        for stack in stacks[:-1]:
            if stack:
                self._extend(_best(stack, DRAFTS if stack is stacks[-2] else BEAM), stacks)
        return [self._route(path) for path in _best(stacks[-1], DRAFTS)]

    def _extend(self, paths: list[_Path], stacks: list[list[_Path]]) -> None:
        follow_words, follow_endings = self._fluency.words.follow, self._fluency.endings.follow
        length_weight, word_weight, ending_weight = PATH["joint tokens"], PATH["words"], PATH["endings"]
        for row, number, joint, estimate, order, touching, fit in self._likely_steps(paths):
            _, covered, tokens, _, word_state, ending_state, _, _ = path = paths[row]
            choice, between = self.pieces[number].choice, self._joints[joint]
            added = between + choice.tokens
            words, word_state = follow_words(word_state, added)
            endings, ending_state = follow_endings(ending_state, self._joint_endings[joint] + choice.endings)
            fluency = length_weight * len(between) + word_weight * words + ending_weight * endings
            features = order, touching, fit, len(between), words, endings
            covered |= self._masks[number]
            promise = estimate - choice.outlook + fluency
            stacks[covered.bit_count()].append(
                (promise, covered, tokens + added, number, word_state, ending_state, features, path)
            )

    def _likely_steps(self, paths: list[_Path]) -> Iterator[tuple[int, int, int, float, float, float, float]]:
        """A cheap estimate of every next step picks those that are worth the language models' time."""
        promises, masks, _, numbers, *_ = zip(*paths, strict=True)
        done = (np.array(masks)[:, None] & self._bits) > 0
        previous = np.array(numbers)
        lasts = self._lasts[previous]
        disorder, touching = ~done @ self._disorder, self._touching[lasts]
        estimates = PATH["order"] * disorder + PATH["touching"] * touching + done @ self._clashes
        estimates += self._regret + np.array(promises)[:, None]
        rows, columns = _highest(estimates)
        moves = self._moves[lasts[rows], self._firsts[columns]]
        fits = log_softmax(self._before[previous[rows]] + self._after[columns] + moves)
        estimates = estimates[rows, columns][:, None] + PATH["joint"] * fits
        steps, joints = kept = _highest(estimates)
        cells = rows[steps], columns[steps]
        found = *cells, joints, estimates[kept], disorder[cells], touching[cells], fits[kept]
        return zip(*(array.tolist() for array in found), strict=True)

    def _route(self, path: _Path) -> Route:
        tokens, origins = path[2][:-1], [-1] * len(path[2])
        numbers, steps = [], []
        while path[-1]:
            _, _, so_far, number, _, _, features, _ = path
            piece = self.pieces[number]
            length = len(piece.choice.tokens)
            origins[len(so_far) - length : len(so_far)] = [piece.first] + [piece.last] * (length - 1)
            numbers.append(number)
            steps.append(features)
            path = path[-1]
        return Route(tokens, origins[:-1], numbers[:0:-1], list(map(sum, zip(*steps, strict=True))))


def _highest(scores: Floats) -> tuple[Ints, Ints]:
    """The rows and columns of the best cells."""
    flat = scores.ravel()
    cells = (flat > flat.max() - MARGIN).nonzero()[0]
    if len(cells) > STEPS:
        cells = cells[(-flat[cells]).argsort(kind="stable")[:STEPS]]
    return np.divmod(cells, scores.shape[1])


def _best(paths: list[_Path], count: int) -> list[_Path]:
    """Of paths that reach the same text from the same words, the best stands for all."""
    distinct: dict[tuple[int, Tokens], _Path] = {}
    for path in sorted(paths, key=itemgetter(0), reverse=True):
        distinct.setdefault(path[1:3], path)
        if len(distinct) == count:
            break
    return list(distinct.values())

"""How natural a run of target tokens is, by its words and by their endings."""

from collections.abc import Sequence

from termloom_models.drafting.ngrams import NgramModel
from termloom_models.drafting.tokens import END, Tokens

WORD_ORDER = 4
ENDING_ORDER = 3
LETTER_ORDER = 5
ENDING = 2
LONGEST_SMALL_WORD = 3


def ending(token: str) -> str:
    return token if len(token) <= LONGEST_SMALL_WORD or token == END else "-" + token[-ENDING:]


class Fluency:
    """Attributes:
    vocabulary: The tokens that are known to exist.
    words, endings: Models of the terms' tokens, and of their endings, which show agreement.
    letters: A model of how words are spelt.
    """

    def __init__(self, texts: Sequence[Tokens], more_words: Sequence[str]) -> None:
        self.vocabulary = dict.fromkeys([*(token for text in texts for token in text), *more_words])
        self.words = NgramModel(texts, WORD_ORDER)
        self.endings = NgramModel((tuple(map(ending, text)) for text in texts), ENDING_ORDER)
        self.letters = NgramModel(map(tuple, self.vocabulary), LETTER_ORDER)

    def words_after(self, tokens: Tokens, start: str) -> list[str]:
        """The known words that start so, the likeliest after the tokens first."""
        state = self.words.follow(self.words.start, tokens)[1]
        words = [word for word in self.vocabulary if word.startswith(start)]
        return sorted(words, key=lambda word: -self.words.follow(state, (word,))[0])

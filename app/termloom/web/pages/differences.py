"""Which words of a text a change touches."""

from difflib import SequenceMatcher

import regex

# A script without spaces is compared letter by letter.
_PIECE = regex.compile(r"[[\w]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+|\X", regex.VERSION1)
# The comparison takes quadratic time, so a longer text is marked whole.
_MAX_PIECES = 300


def differences(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other text lacks it."""
    own, others = _PIECE.findall(text), _PIECE.findall(other)
    if max(len(own), len(others)) > _MAX_PIECES:
        return [(text, text != other)]
    steps = SequenceMatcher(None, own, others, autojunk=False).get_opcodes()
    return [("".join(own[start:end]), step != "equal") for step, start, end, _, _ in steps if end > start]

"""Join the lines of a paragraph, and the halves of a hyphenated word, so that a term is found across them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import regex

from termloom.formats.documents.worker import LINE_BREAK
from termloom.formats.language_evidence import lemma_test

# A line that is shorter than this share of a full one was ended on purpose.
_FULL_LINE = 0.6
_MARGIN_LINES = 2
_NUMBER = regex.compile(r"\d+")
_SENTENCE_END = regex.compile(r"[.!?。！？][\p{Pe}\p{Pf}\"]?$")
_BULLET = regex.compile(r"[•◦▪■●\p{Co}]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー、。，]{2}")
_WORD = regex.compile(r"\w+")
_HYPHENATED = regex.compile(r"\b(\w++)-(?=(\w+))")
_FIRST_HALF = regex.compile(r"(\w+)[-‐]$")
_LONGEST_HALF = 50
# No editor wraps text at a greater width, and prose ends a sentence at least once in so many characters.
_WIDEST_LINE, _LONGEST_SENTENCE = 200, 500
_FULL_STOP = regex.compile(r"\w[.!?](?!\S)|[。！？]")


def of_pages(pages: list[str]) -> str:
    """A PDF has only lines. This marks where a paragraph goes on, also on the next page."""
    lines = _without_running_heads(
        [[t for line in page.split("\n") if (t := line.strip())] for page in pages]
    )
    short = _FULL_LINE * _width(lines)
    return "".join(
        line + (LINE_BREAK if _goes_on(line, following, short) else "\n")
        for line, following in pairwise([*lines, ""])
    )


def paragraphs(text: str, language: str) -> Iterator[str]:
    joiner = _LineJoiner(text, language)
    for paragraph in text.split("\n"):
        lines = [" ".join(words) for line in paragraph.split(LINE_BREAK) if (words := line.split())]
        if lines:
            yield "".join([*map(joiner.before, lines, lines[1:]), lines[-1]]).replace("\xad", "")


def of_plain_text(text: str, language: str) -> str:
    """Prose with its wrapped lines joined. A list, or text with a paragraph on each line, stays as it is."""
    lines = text.split("\n")
    width = _width([line for line in lines if line.strip()])
    if width > _WIDEST_LINE or not has_full_stops(text):
        return text
    joiner = _LineJoiner(text, language)
    parts, is_joined = [], False
    for line, following in pairwise(lines):
        line = line.lstrip() if is_joined else line
        ending, following = line.rstrip(), following.strip()
        is_joined = bool(ending and following) and _goes_on(ending, following, _FULL_LINE * width)
        parts.append(joiner.before(ending, following) if is_joined else line + "\n")
    return "".join([*parts, lines[-1].lstrip() if is_joined else lines[-1]])


def has_full_stops(text: str) -> bool:
    """As many as prose has."""
    return _LONGEST_SENTENCE * len(_FULL_STOP.findall(text)) >= len(text)


def _width(lines: list[str]) -> int:
    lengths = sorted(map(len, lines)) or [0]
    return lengths[len(lengths) * 3 // 4]


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """Those are the lines at the top or foot that a third of the pages have, but for their numbers."""

    def margins(page: list[str]) -> dict[int, str]:
        places = range(len(page))
        return {n: _NUMBER.sub("0", page[n]) for n in (*places[:_MARGIN_LINES], *places[-_MARGIN_LINES:])}

    counts = Counter(line for page in pages for line in set(margins(page).values()))
    lines: list[str] = []
    for page in pages:
        heads = {n for n, line in margins(page).items() if counts[line] >= max(2, len(pages) / 3)}
        # A slide or a form may have nothing but margins.
        lines += (line for n, line in enumerate(page) if n not in heads or len(heads) == len(page) > 1)
    return lines


def _goes_on(line: str, following: str, short: float) -> bool:
    if _SENTENCE_END.search(line[-2:]) or _BULLET.match(following):
        return False
    return len(line) >= short or following[:1].islower() or line.endswith(("-", "‐", "\xad"))


class _LineJoiner:
    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language

    @cached_property
    def words(self) -> set[str]:
        return {word[0].lower() for word in _WORD.finditer(self.text)}

    @cached_property
    def hyphenated(self) -> set[tuple[str, str]]:
        return {(each[1].lower(), each[2].lower()) for each in _HYPHENATED.finditer(self.text)}

    def before(self, line: str, following: str) -> str:
        """The line, with the end that it has once the following one is joined to it."""
        first, second = _FIRST_HALF.search(line[-_LONGEST_HALF:]), _WORD.match(following)
        if first and second:
            return line if self._keeps_hyphen(first[1], second[0]) else line[:-1]
        return line if line.endswith("\xad") or _UNSPACED.match(line[-1] + following[0]) else line + " "

    def _keeps_hyphen(self, first: str, second: str) -> bool:
        """As in "long-term" and "COVID-19". The document's own spelling counts most."""
        whole = (first + second).lower()
        if whole in self.words or (first.lower(), second.lower()) in self.hyphenated:
            return whole not in self.words
        if len(first) == 1 or not whole.isalpha() or first[-1].isupper() != second[0].isupper():
            return True
        is_known = lemma_test(self.language)
        return bool(is_known and not is_known(whole) and is_known(first) and is_known(second))

"""How a translation that someone has begun to type may go on."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from termloom_models.drafting.composer import Composer
from termloom_models.drafting.examples import Source
from termloom_models.drafting.habits import Habits
from termloom_models.drafting.pieces import Piece
from termloom_models.drafting.tokens import Tokens, is_unspaced, tokenise
from termloom_models.model import Continuation

# A typed word that starts with this many letters of a piece's word is taken for a form of it.
SHARED_START = 5
WORDS_FROM_VOCABULARY = 5


def continuations(
    composer: Composer, habits: Habits, source: Source, drafts: Sequence[Tokens], typed: str, top: int
) -> list[Continuation]:
    tokens = tokenise(typed)
    unfinished = bool(tokens) and not typed[-1].isspace()
    done, begun = (tokens[:-1], tokens[-1]) if unfinished else (tokens, "")
    found: dict[str, Continuation] = {}
    for draft in _drafts(composer, source, drafts, done, begun):
        if len(draft) > len(done) and draft[: len(done)] == done and draft[len(done)].startswith(begun):
            first, *others = habits.write(draft, source)[len(done) :]
            rest = [part for part in (first.lstrip()[len(begun) :], *others) if part]
            if rest:
                words = _first_words(rest, composer)
                found.setdefault(words, Continuation(words, "".join(rest)))
                if len(found) == top:
                    break
    return list(found.values())


def _drafts(
    composer: Composer, source: Source, drafts: Sequence[Tokens], done: Tokens, begun: str
) -> Iterator[Tokens]:
    """Drafts that may start with what was typed, from the surest way of finding one to the loosest."""
    yield from drafts
    search = composer.search(source)
    pieces = search.pieces[:-1]
    for typed in ((*done, begun), done) if begun else (done,):
        used, end = _recognise(pieces, typed)
        if used:
            yield from (route.tokens for route in search.run(typed[:end], used))
    if done:
        # The words after the last known piece are the person's own, and may end in a joint already.
        joined = done[-1] in composer.joint_tokens
        for route in search.run(done, _recognise(pieces, done)[0]):
            added = zip(route.tokens[len(done) :], route.origins[len(done) :], strict=True)
            yield done + tuple(token for token, _ in dropwhile(lambda item: joined and item[1] < 0, added))
    if begun:
        yield from (done + piece.choice.tokens for piece in pieces)
        yield from (
            (*done, word) for word in composer.fluency.words_after(done, begun)[:WORDS_FROM_VOCABULARY]
        )


def _recognise(pieces: Sequence[Piece], typed: Tokens) -> tuple[list[int], int]:
    """The numbers of the pieces that the typed tokens stand for, in order, and where the last one ends."""
    stems = tuple(token[:SHARED_START] for token in typed)
    matches = []
    for number, piece in enumerate(pieces):
        wanted = tuple(token[:SHARED_START] for token in piece.choice.tokens)
        for start in range(len(typed)):
            if stems[start : start + len(wanted)] == wanted:
                matches.append((-len(wanted), -piece.score, start, number))
    words: set[int] = set()
    places: set[int] = set()
    used = []
    for minus_length, _, start, number in sorted(matches):
        span = range(start, start - minus_length)
        if words.isdisjoint(pieces[number].words) and places.isdisjoint(span):
            words.update(pieces[number].words)
            places.update(span)
            used.append((start, number))
    return [number for _, number in sorted(used)], max(places, default=-1) + 1


def _first_words(parts: list[str], composer: Composer) -> str:
    """Up to the end of the first word that is no joint; without spaces, as far as a known word reaches."""
    tokens = [part.strip().lower() for part in parts]

    def is_small(token: str) -> bool:
        return token in composer.joint_tokens or token.endswith(("'", "’"))

    start = next((i for i, token in enumerate(tokens) if not is_small(token)), 0)
    end = start + 1
    if is_unspaced(tokens[start][0]):
        ends = range(start + 1, len(tokens) + 1)
        end = max(
            (end for end in ends if tuple(tokens[start:end]) in composer.table.word_renderings), default=end
        )
    return "".join(parts[:end])

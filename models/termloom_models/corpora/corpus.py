"""A corpus, tokenised and counted once, at four bytes a token."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import IO, NamedTuple, Self

import numpy as np
from scipy import sparse

from termloom_models.corpora import words
from termloom_models.corpora.inflections import Inflections
from termloom_models.numerics.arrays import Ints, Mask, Sparse, slices

WINDOW = 7
TOKENS_AT_ONCE = 500_000
# For a language without a stop list, so many of the most frequent words stand in for one.
FREQUENT_AS_STOP_WORDS = 50
MAX_SEGMENTATIONS = 16
# Raise this when `words.lemma` changes, and stored corpora are lemmatised again as they are loaded.
LEMMA_RULES = 2


class Occurrences(NamedTuple):
    """Where a term stands, in the order of the text: tokens starts[i] up to ends[i]."""

    starts: Ints
    ends: Ints


@dataclass(eq=False)
class Corpus:
    """Attributes:
    forms: The distinct tokens, as `words.tokens` gives them.
    form_lemmas: The lemma of each form.
    tokens: The text, as numbers of forms.
    """

    language: str
    forms: list[str]
    form_lemmas: list[str]
    tokens: Ints
    _counts: dict[int, Sparse] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, language: str, passages: Iterable[str]) -> "Corpus":
        """Read a stream of text. A passage ends in white space, or at least not within a word."""
        numbers: dict[str, int] = {}
        tokens = array("i")
        for passage in passages:
            # A space at the end of a passage belongs to the next one's first token.
            tokens.extend(numbers.setdefault(t, len(numbers)) for t in words.tokens(" " + passage, language))
        tokens.append(numbers.setdefault(words.LINE_BREAK, len(numbers)))
        lemmas = [words.lemma(form, language) for form in numbers]
        return cls(language, list(numbers), lemmas, np.frombuffer(tokens, np.int32))

    @classmethod
    def join(cls, parts: Sequence["Corpus"]) -> "Corpus":
        """Several files as one corpus. Their counts are added up, not made again."""
        if len(parts) == 1:
            return parts[0]
        whole = cls.chained(parts)
        # Stop words that come from frequencies differ from part to part, and the windows with them.
        if words.listed_stop_words(whole.language):
            whole._counts[WINDOW] = sum(whole._renumbered_counts(part) for part in parts)
        return whole

    @classmethod
    def chained(cls, parts: Sequence["Corpus"]) -> Self:
        """The text of one after another's, with nothing counted yet."""
        lemmas = {
            form: lemma for part in parts for form, lemma in zip(part.forms, part.form_lemmas, strict=True)
        }
        numbers = {form: number for number, form in enumerate(lemmas)}
        tokens = [np.array([numbers[form] for form in part.forms], np.int32)[part.tokens] for part in parts]
        return cls(parts[0].language, list(lemmas), list(lemmas.values()), np.concatenate(tokens))

    def save(self, file: IO[bytes]) -> None:
        counts = self.cooccurrences()
        texts = json.dumps([self.language, self.forms, self.form_lemmas, LEMMA_RULES]).encode()
        arrays = {"data": counts.data, "indices": counts.indices, "indptr": counts.indptr}
        np.savez_compressed(file, texts=np.frombuffer(texts, np.uint8), tokens=self.tokens, **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> "Corpus":
        with np.load(file, allow_pickle=False) as stored:
            language, forms, lemmas, *rules = json.loads(stored["texts"].tobytes())
            if rules != [LEMMA_RULES]:
                return cls(language, forms, [words.lemma(form, language) for form in forms], stored["tokens"])
            corpus = cls(language, forms, lemmas, stored["tokens"])
            shape = len(corpus.lemmas), len(corpus.lemmas)
            corpus._counts[WINDOW] = sparse.csr_array(
                (stored["data"], stored["indices"], stored["indptr"]), shape
            )
        return corpus

    @cached_property
    def lemmas(self) -> list[str]:
        return list(dict.fromkeys(self.form_lemmas))

    @cached_property
    def lemma_numbers(self) -> dict[str, int]:
        return {lemma: number for number, lemma in enumerate(self.lemmas)}

    @cached_property
    def text(self) -> Ints:
        """The text as numbers of lemmas, (tokens,)."""
        return np.array([self.lemma_numbers[lemma] for lemma in self.form_lemmas], np.int32)[self.tokens]

    @cached_property
    def frequencies(self) -> Ints:
        return np.bincount(self.text, minlength=len(self.lemmas))

    @cached_property
    def is_word(self) -> Mask:
        """For each lemma: it is no sign and no number."""
        return np.array([bool(words.has_letter(lemma)) for lemma in self.lemmas])

    @cached_property
    def is_content(self) -> Mask:
        """For each lemma: it is a word, and neither a stop word nor a lone letter."""
        stop = words.listed_stop_words(self.language)
        if not stop:
            commonest = np.argsort(-self.frequencies * self.is_word, kind="stable")[:FREQUENT_AS_STOP_WORDS]
            stop = frozenset(self.lemmas[number] for number in commonest)
        return self.is_word & [
            lemma not in stop
            and not words.is_particle(lemma)
            and (len(lemma) > 1 or bool(words.is_unspaced(lemma)))
            for lemma in self.lemmas
        ]

    @cached_property
    def is_sign(self) -> Mask:
        """For each lemma: it has no letter and no digit."""
        return np.array([not any(map(str.isalnum, lemma)) for lemma in self.lemmas])

    @cached_property
    def is_attached(self) -> Mask:
        """For each token: a hyphen joins it to the one before."""
        return np.array([form[0] in words.HYPHENS for form in self.forms])[self.tokens]

    @cached_property
    def opens_sentence(self) -> Mask:
        """For each token: it follows a line break or the end of a sentence."""
        return np.roll(np.array([bool(words.ends_sentence(form)) for form in self.forms])[self.tokens], 1)

    @cached_property
    def inflections(self) -> Inflections:
        return Inflections.of(self.language, self.forms, self.form_lemmas, self.tokens, self.opens_sentence)

    @cached_property
    def letter_count(self) -> int:
        return int(self.frequencies @ [len(lemma) for lemma in self.lemmas])

    @property
    def word_count(self) -> int:
        return int(self.frequencies[self.is_word].sum())

    def lemmatise(self, term: str) -> list[int]:
        """The number of each of a term's lemmas; -1 for one that the corpus lacks."""
        return [self.lemma_numbers.get(lemma, -1) for lemma in words.lemmas(term, self.language)]

    def content_lemmas(self, term: str) -> set[int]:
        """The numbers of those of a term's content words that the corpus has."""
        return {lemma for lemma in self.lemmatise(term) if lemma >= 0 and self.is_content[lemma]}

    def find(self, term: str) -> Occurrences:
        """In any inflection and letter case, and with hyphens for spaces or the reverse."""
        if (places := self._in_capitals(term)) is not None:
            return Occurrences(places, places + 1)
        found = [(self.starts_of(run), len(run)) for run in self.runs_of(term)]
        starts, first = np.unique(np.concatenate([starts for starts, _ in found]), return_index=True)
        return Occurrences(starts, np.concatenate([starts + length for starts, length in found])[first])

    def runs_of(self, term: str) -> list[tuple[int, ...]]:
        """The runs of lemmas that a term may stand as."""
        # A noun that was typed in lower case is still meant.
        sequences = {tuple(self.lemmatise(form)) for form in (term, term.title() if term.islower() else term)}
        if words.is_unspaced(term):
            # Within a sentence the same characters may be cut differently.
            joined = words.lemma(term, self.language).replace(" ", "")
            sequences.update(islice(self._segmentations(joined), MAX_SEGMENTATIONS))
        return sorted(sequences)

    def is_written_as(self, term: str, found: Occurrences) -> Mask:
        """For each of a term's occurrences: it has the term's own inflection."""
        tokens = [words.bare(token).lower() for token in words.tokens(term, self.language)]
        same = np.ones(len(found.starts), bool)
        for offset, token in enumerate(() if words.is_unspaced(term) else tokens):
            forms, which = np.unique(
                self.tokens.take(found.starts + offset, mode="clip"), return_inverse=True
            )
            same &= np.array([words.bare(self.forms[form]).lower() == token for form in forms], bool)[which]
        return same

    def written(self, start: int, end: int) -> str:
        return "".join(self.forms[token] for token in self.tokens[max(start, 0) : end].tolist())

    def cooccurrences(self, window: int = WINDOW) -> Sparse:
        """How often two content words stand in one window, stop words aside: (lemmas, lemmas)."""
        if window not in self._counts:
            total = sparse.csr_array((len(self.lemmas),) * 2, dtype=np.float32)
            for block in slices(len(self._content), TOKENS_AT_ONCE):
                places = self._content[block]
                places = places[self.is_content[self.text[places]]]
                total += self._around(self.text[places], places, places + 1, window, len(self.lemmas))
            self._counts[window] = total
        return self._counts[window]

    def contexts(self, terms: Sequence[str], window: int = WINDOW) -> tuple[Sparse, Ints]:
        """The content words around each term (terms, lemmas), and how often each term occurs (terms,)."""
        word_of, frequencies = np.full(len(terms), -1), np.zeros(len(terms), np.int64)
        nothing = np.zeros(0, np.int64)
        others: list[tuple[Ints, Ints, Ints]] = [(nothing, nothing, nothing)]
        for row, term in enumerate(terms):
            first, *rest = self.lemmatise(term) or [-1]
            if first >= 0 and not rest and self.is_content[first] and not words.is_abbreviation(term):
                word_of[row], frequencies[row] = first, self.frequencies[first]
            else:
                starts, ends = self.find(term)
                frequencies[row] = len(starts)
                others.append((np.full(len(starts), row), starts, ends))
        rows = np.flatnonzero(word_of >= 0)
        chosen = sparse.csr_array(
            (np.ones(len(rows), np.float32), (rows, word_of[rows])), (len(terms), len(self.lemmas))
        )
        owners, starts, ends = map(np.concatenate, zip(*others, strict=True))
        counts = chosen @ self.cooccurrences(window) + self._around(owners, starts, ends, window, len(terms))
        return counts.tocsr(), frequencies

    @cached_property
    def _content(self) -> Ints:
        """The places of the content words, and of the line breaks, which no window crosses."""
        kept = self.is_content.copy()
        kept[self.lemma_numbers[words.LINE_BREAK]] = True
        return np.flatnonzero(kept[self.text])

    def _around(self, owners: Ints, starts: Ints, ends: Ints, window: int, height: int) -> Sparse:
        """Count the content words on both sides of each span, in its owner's row."""
        rows, columns = [], []
        for nearest, step in (
            (np.searchsorted(self._content, starts) - 1, -1),
            (np.searchsorted(self._content, ends), 1),
        ):
            in_line = np.ones(len(owners), bool)
            for distance in range(window // 2):
                # The text ends in a line break, so running off either end stops the window too.
                lemmas = self.text[self._content.take(nearest + step * distance, mode="wrap")]
                in_line &= self.is_content[lemmas]
                rows.append(owners[in_line])
                columns.append(lemmas[in_line])
        cells = np.concatenate(rows).astype(np.int32), np.concatenate(columns)
        return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (height, len(self.lemmas)))

    @cached_property
    def _places(self) -> tuple[Ints, Ints]:
        """All places, sorted by their lemma, and where each lemma's run begins."""
        places = np.argsort(self.text, kind="stable").astype(np.int32)
        return places, np.append(0, np.cumsum(self.frequencies))

    def _in_capitals(self, term: str) -> Ints | None:
        """Where an abbreviation stands as one, if it does anywhere: "ALL" is not the word "all"."""
        if not words.is_abbreviation(term) or len(lemmas := self.lemmatise(term)) > 1:
            return None
        places = self.starts_of(lemmas)
        forms = [form for form in np.unique(self.tokens[places]).tolist() if self.forms[form].isupper()]
        return places[np.isin(self.tokens[places], forms)] if forms else None

    def starts_of(self, sequence: Sequence[int]) -> Ints:
        if not sequence or min(sequence) < 0:
            return np.zeros(0, np.int32)
        places, bounds = self._places
        rarest = min(range(len(sequence)), key=lambda offset: self.frequencies[sequence[offset]])
        starts = places[bounds[sequence[rarest]] : bounds[sequence[rarest] + 1]] - rarest
        starts = starts[(starts >= 0) & (starts + len(sequence) <= len(self.text))]
        for offset, lemma in enumerate(sequence):
            starts = starts[self.text[starts + offset] == lemma]
        return starts

    def _segmentations(self, text: str, before: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
        """The ways to cut a text into lemmas that follow each other somewhere in the corpus."""
        if not text:
            yield before
        for length in range(len(text), 0, -1):
            sequence = (*before, self.lemma_numbers.get(text[:length], -1))
            if sequence[-1] >= 0 and len(self.starts_of(sequence)):
                yield from self._segmentations(text[length:], sequence)

    def _renumbered_counts(self, part: "Corpus") -> Sparse:
        numbers = np.array([self.lemma_numbers[lemma] for lemma in part.lemmas], np.int32)
        counts = part.cooccurrences().tocoo()
        return sparse.csr_array(
            (counts.data, (numbers[counts.row], numbers[counts.col])), (len(self.lemmas),) * 2
        )

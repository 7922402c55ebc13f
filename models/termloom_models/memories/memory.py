"""A translation memory, tokenised and aligned once."""

import json
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO

import numpy as np
from scipy import sparse

from termloom_models.corpora import words
from termloom_models.corpora.corpus import LEMMA_RULES
from termloom_models.memories.alignment import FULL_STRENGTH, align
from termloom_models.memories.text import SegmentedText
from termloom_models.model import Progress
from termloom_models.numerics.arrays import Arrays, Floats, Sparse
from termloom_models.task import Pair


@dataclass(eq=False)
class Memory:
    """Segments that translate each other. It never changes, so threads may share it.

    Attributes:
        links: How surely two tokens translate each other, up to `FULL_STRENGTH`: (source, target tokens).
    """

    source: SegmentedText
    target: SegmentedText
    links: Sparse

    @classmethod
    def of(
        cls, languages: tuple[str, str], segments: Iterable[Pair], progress: Progress | None = None
    ) -> "Memory":
        """Read a stream of segment pairs, and align their words."""
        report = progress or (lambda fraction, label: None)
        forms: list[dict[str, int]] = [{words.LINE_BREAK: 0} for _ in languages]
        texts = [array("i") for _ in languages]
        for pair in segments:
            for segment, language, numbers, text in zip(pair, languages, forms, texts, strict=True):
                tokens = words.tokens(" " + " ".join(segment.split()), language)
                text.extend([numbers.setdefault(token, len(numbers)) for token in tokens])
                text.append(0)
        source, target = (
            SegmentedText(language, list(numbers), _lemmas(numbers, language), np.array(text, np.int32))
            for language, numbers, text in zip(languages, forms, texts, strict=True)
        )
        return cls(source, target, align(source, target, lambda done: report(done, "Aligning the words")))

    @classmethod
    def join(cls, parts: Sequence["Memory"]) -> "Memory":
        """Several memories as one, each with the alignment that it has.

        A later export mostly repeats an earlier one, so a segment that an earlier part has is left out.
        """
        if len(parts) == 1:
            return parts[0]
        source, target = (
            SegmentedText.chained(texts)
            for texts in ([part.source for part in parts], [part.target for part in parts])
        )
        links = sparse.block_diag([part.links for part in parts], format="csr")
        owners = [number for number, part in enumerate(parts) for _ in range(len(part))]
        first_owners: dict[tuple[bytes, bytes], int] = {}
        pairs = zip(source.segment_keys(), target.segment_keys(), strict=True)
        is_new = np.array(
            [
                first_owners.setdefault(pair, owner) == owner
                for pair, owner in zip(pairs, owners, strict=True)
            ],
            bool,
        )
        rows, columns = source.tokens_of(is_new), target.tokens_of(is_new)
        return cls(source.only(rows), target.only(columns), links[rows][:, columns])

    def __len__(self) -> int:
        return len(self.source.ends)

    def is_same(self, other: "Memory | None") -> bool:
        return other is not None and all(
            ours.forms == theirs.forms and np.array_equal(ours.tokens, theirs.tokens)
            for ours, theirs in ((self.source, other.source), (self.target, other.target))
        )

    @property
    def languages(self) -> tuple[str, str]:
        return self.source.language, self.target.language

    @cached_property
    def claims(self) -> Floats:
        """For each target token, the sum of its links, a sure one counting 1."""
        sums = np.bincount(self.links.indices, self.links.data, len(self.target.tokens))
        return (sums / FULL_STRENGTH).astype(np.float32)

    def save(self, file: IO[bytes]) -> None:
        np.savez_compressed(file, **self.arrays())  # type: ignore[arg-type]

    @classmethod
    def load(cls, file: IO[bytes]) -> "Memory":
        with np.load(file, allow_pickle=False) as stored:
            return cls.from_arrays(dict(stored))

    def arrays(self) -> Arrays:
        sides = [(side.language, side.forms, side.form_lemmas) for side in (self.source, self.target)]
        return {
            "texts": np.frombuffer(json.dumps([LEMMA_RULES, sides]).encode(), np.uint8),
            "source": self.source.tokens,
            "target": self.target.tokens,
            "strengths": self.links.data,
            # Differences are small numbers, which compress well and quickly.
            "steps": np.diff(self.links.indices, prepend=0).astype(np.int32),
            "counts": np.diff(self.links.indptr).astype(np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Memory":
        rules, sides = json.loads(arrays["texts"].tobytes())
        source, target = (
            SegmentedText(
                language, forms, lemmas if rules == LEMMA_RULES else _lemmas(forms, language), tokens
            )
            for (language, forms, lemmas), tokens in zip(
                sides, (arrays["source"], arrays["target"]), strict=True
            )
        )
        columns = np.cumsum(arrays["steps"], dtype=np.int32)
        bounds = np.cumsum(np.append(0, arrays["counts"]), dtype=np.int32)
        shape = len(source.tokens), len(target.tokens)
        return cls(source, target, sparse.csr_array((arrays["strengths"], columns, bounds), shape))


def _lemmas(forms: Iterable[str], language: str) -> list[str]:
    return [words.lemma(form, language) for form in forms]

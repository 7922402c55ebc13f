"""The texts that may translate a term, each described by what the memory says for and against it."""

from collections import defaultdict
from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from termloom_models.corpora import words
from termloom_models.corpora.corpus import Occurrences
from termloom_models.corpora.forms import Form, forms_at
from termloom_models.memories.memory import Memory
from termloom_models.memories.stretches import Stretches, stretches_for
from termloom_models.numerics.arrays import Floats, Ints, Mask, even_sample
from termloom_models.text.terms import word_keys

# So many uses are read of the term as it is written, and so many of its other forms.
EXACT_USES, OTHER_USES = 60, 25
MOST_WORDINGS = 10
MOST_FORMS = 5
# Beside a use of the term as it is written, a use of another form counts so much.
OTHER_FORM = 0.15

Run = tuple[int, ...]


class Option(NamedTuple):
    """Attributes:
    wording: Its lemmas, which its other inflections share.
    """

    text: str
    wording: Run
    features: dict[str, float]


def wordings(memory: Memory, stretches: Stretches) -> dict[Run, list[int]]:
    """The numbers of the stretches, by their lemmas."""
    found, text = defaultdict(list), memory.target.text
    for number, (start, end) in enumerate(
        zip(stretches.starts.tolist(), stretches.ends.tolist(), strict=True)
    ):
        found[tuple(text[start:end].tolist())].append(number)
    return found


def options_for(memory: Memory, term: str) -> list[Option]:
    found = memory.source.find(term)
    return list(_Evidence(memory, term, found).options()) if len(found.starts) else []


class _Evidence:
    def __init__(self, memory: Memory, term: str, found: Occurrences) -> None:
        self._memory, self._frequency = memory, len(found.starts)
        is_exact = memory.source.is_written_as(term, found)
        exact, others = np.flatnonzero(is_exact), np.flatnonzero(~is_exact)
        read = np.append(
            exact[even_sample(len(exact), EXACT_USES)], others[even_sample(len(others), OTHER_USES)]
        )
        self._uses = Occurrences(found.starts[read], found.ends[read])
        self._segments = np.unique(memory.source.segments_at(found.starts))
        self._stretches = stretches_for(memory, self._uses, self._frequency)
        weights = np.where(is_exact[read], 1, OTHER_FORM) * self._independence()
        self._votes = self._stretches.chances * weights[self._stretches.uses] / weights.sum()
        self._exact = len(exact)
        self._spelling = "".join(word_keys(term))
        tokens = list(words.tokens(term, memory.source.language))
        lemmas = [lemma for lemma in memory.source.lemmatise(term) if lemma >= 0]
        self._content = max(int(memory.source.is_content[lemmas].sum()), 1)
        self._stop_edges = [bool(lemmas) and not memory.source.is_content[lemmas[edge]] for edge in (0, -1)]
        self._is_base = all(
            words.bare(t).lower() == words.lemma(t, memory.source.language) for t in tokens[-1:]
        )
        self._pace = (
            memory.target.letter_count / max(memory.source.letter_count, 1) * len(term.replace(" ", ""))
        )

    def _independence(self) -> Floats:
        """Uses with the same neighbour are mostly parts of one longer term, and share their say."""
        source = self._memory.source
        crowd = np.ones(len(self._uses.starts))
        for places in self._uses.starts - 1, self._uses.ends:
            lemmas = source.text[places]
            _, which, counts = np.unique(lemmas, return_inverse=True, return_counts=True)
            crowd = np.maximum(crowd, source.is_content[lemmas] * (counts[which] + 1))
        return 1 / np.sqrt(crowd)

    def options(self) -> Iterator[Option]:
        found = wordings(self._memory, self._stretches)
        votes = self._votes.tolist()
        shares = {wording: sum([votes[row] for row in rows]) for wording, rows in found.items()}
        for wording in sorted(shares, key=lambda wording: -shares[wording])[:MOST_WORDINGS]:
            rows = np.array(found[wording])
            places = self._memory.target.starts_of(wording)
            common = self._of_wording(wording, rows, places) | {
                "lead": shares[wording] / max(shares.values())
            }
            for text, features in self._forms(wording, rows, places):
                yield Option(text, wording, common | features)

    def _of_wording(self, wording: Run, rows: Ints, places: Ints) -> dict[str, float]:
        target, stretches, votes = self._memory.target, self._stretches, self._votes[rows]
        share = float(votes.sum())
        segments = np.unique(target.segments_at(places))
        shared = len(np.intersect1d(segments, self._segments, assume_unique=True))
        is_content = target.is_content[list(wording)]
        surplus = log((int(is_content.sum()) + 0.5) / (self._content + 0.5))
        starts, ends = stretches.starts[rows], stretches.ends[rows]

        def mean(values: Floats | Mask) -> float:
            return float(votes @ values) / share

        return {
            "any": 1,
            "share": share,
            "log share": log(share + 0.001),
            "best chance": float(stretches.chances[rows].max()),
            "meetings": log(shared),
            "met once": shared == 1,
            "of the term's": log(shared / len(self._segments)),
            "of its own": log(shared / len(segments)),
            "dice": 2 * shared / (len(segments) + len(self._segments)),
            "coverage": mean(stretches.coverage[rows]),
            "purity": mean(stretches.purity[rows]),
            "more words": max(surplus, 0),
            "fewer words": max(-surplus, 0),
            "opens with a stop word": not is_content[0] and not self._stop_edges[0],
            "ends with a stop word": not is_content[-1] and not self._stop_edges[1],
            "signs": bool(target.is_sign[list(wording)].any()),
            "cuts a compound": mean(target.is_attached[starts] | target.is_attached[ends]),
            "bound": max(self._bond(places - 1), self._bond(places + len(wording))),
        }

    def _bond(self, neighbours: Ints) -> float:
        """How surely one and the same word stands in these places."""
        target = self._memory.target
        lemmas = target.text[neighbours[even_sample(len(neighbours), EXACT_USES)]]
        counts = np.unique(lemmas[target.is_content[lemmas]], return_counts=True)[1]
        return float(counts.max(initial=1) - 1) / len(lemmas)

    def _forms(self, wording: Run, rows: Ints, places: Ints) -> Iterator[tuple[str, dict[str, float]]]:
        starts = self._stretches.starts[rows]
        forms = forms_at(self._memory.target, places, len(wording), also=starts)
        votes = dict(
            zip(starts.tolist(), (self._votes[rows] / self._votes[rows].sum()).tolist(), strict=True)
        )
        shares = [sum([votes.get(start, 0) for start in form.starts]) for form in forms]
        best = sorted(range(len(forms)), key=lambda n: -shares[n] - forms[n].baseness)[:MOST_FORMS]
        most_basic = max(form.baseness for form in forms)
        least_inflected = min(form.inflected for form in forms)
        shortest = min(len(form.text) for form in forms)
        for number in best:
            form, share = forms[number], shares[number]
            by_kind = {
                "form's share": log(share + 0.03),
                "form's uses": log(form.share + 0.02),
                "baseness": form.baseness - most_basic,
                "more inflected": form.inflected > least_inflected,
                "uninflected": form.inflected == 0,
                "all inflected": form.inflected == 1,
                "longer form": min(len(form.text) - shortest, 3),
            }
            kind = "base" if self._is_base else "inflected"
            yield form.text, {f"{name}, {kind} term": v for name, v in by_kind.items()} | self._of_form(form)

    def _of_form(self, form: Form) -> dict[str, float]:
        ratio = log((len(form.text.replace(" ", "")) + 1) / (self._pace + 1))
        likeness = Indel.normalized_similarity(self._spelling, "".join(word_keys(form.text)))
        return {
            "too long": max(ratio, 0),
            "too short": max(-ratio, 0),
            "likeness": max(2 * likeness - 1, 0),
            "copied": likeness == 1,
            "never as written": self._exact == 0,
            "unseen form": not form.starts,
        }

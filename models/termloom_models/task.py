"""What a model is trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from termloom_models.corpora.corpus import Corpus
    from termloom_models.memories import Memory

Pair = tuple[str, str]

# Training and evaluation hide the answers of this share of the known terms, since real lexicons have gaps.
NO_ANSWER_SHARE = 0.2


@dataclass(frozen=True)
class Task:
    """Two lexicons and what people have said about them. Repeated entries count once.

    Attributes:
        languages: The tags of the source and the target language.
        sources: The source lexicon. Its open terms compete for targets.
        targets: The target lexicon, from which all candidates come.
        seeds: Pairs to learn from. They need not be in the lexicons, and a source may have several.
        rejected: Wrong pairs. They are hard negatives, and are never suggested.
        unanswerable: Sources for which a person found no answer in the lexicon.
        answered: Sources for which a person found the answer there.
        taken: Pairs that make their target taken, but are never learnt from.
        synonyms: For a source term, the other terms of its concept.
        corpora: Comparable text in the source and in the target language.
        bridge: General-language word pairs, used only to compare contexts. The seeds extend it.
        outside_drafts: For each outside engine, its translations of some sources, best first. Those of seeds
            show what it is worth, so it must have made them without seeing their answers.
        other_languages: For each further language's tag, pairs of a source and its translation into that
            language, the preferred one first. They are only evidence, and nothing that a model gives
            quotes them. Those of seeds show what the language is worth.
        memory: Segments that translate each other. Its translations of a term are candidates too.
        phrases: Unconfirmed translations of words and phrases, which only drafts are built from. Those of a
            memory are found by themselves.
    """

    languages: tuple[str, str]
    sources: Sequence[str]
    targets: Sequence[str]
    seeds: Sequence[Pair] = ()
    rejected: Sequence[Pair] = ()
    unanswerable: Sequence[str] = ()
    answered: Sequence[str] = ()
    taken: Sequence[Pair] = ()
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    corpora: "tuple[Corpus, Corpus] | None" = None
    bridge: Sequence[Pair] = ()
    outside_drafts: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    other_languages: Mapping[str, Sequence[Pair]] = field(default_factory=dict)
    memory: "Memory | None" = None
    phrases: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_list(self.sources, "sources")
        require_list(self.targets, "targets")

    def tidied(self) -> "Task":
        """With synonyms made mutual, and the pairs spelt as in the lexicons if only their case differs."""
        source, target = _speller(self.sources), _speller(self.targets)

        def respelt(pairs: Sequence[Pair]) -> list[Pair]:
            return [(source(s), target(t)) for s, t in pairs]

        synonyms: dict[str, dict[str, None]] = {}
        for term, others in self.synonyms.items():
            members = [source(member) for member in (term, *others)]
            for member in members if others else ():
                synonyms.setdefault(member, {}).update({other: None for other in members if other != member})
        return replace(
            self,
            seeds=respelt(self.seeds),
            rejected=respelt(self.rejected),
            taken=respelt(self.taken),
            synonyms={term: list(others) for term, others in synonyms.items()},
            other_languages={
                language: [(source(s), text) for s, text in pairs]
                for language, pairs in self.other_languages.items()
            },
        )


def require_list(terms: Sequence[str], name: str) -> None:
    """A string is a sequence of strings too, and each of its letters would pass for a term."""
    if isinstance(terms, str):
        raise TypeError(f"`{name}` takes a list of terms, not one string.")


def _speller(lexicon: Sequence[str]) -> Callable[[str], str]:
    exact, by_case = set(lexicon), {term.casefold(): term for term in reversed(lexicon)}
    return lambda term: term if term in exact else by_case.get(term.casefold(), term)

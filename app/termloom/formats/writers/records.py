"""What every writer is given, whatever the format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from termloom.formats.fields import Fields
from termloom.formats.records import Status


@dataclass(frozen=True, slots=True)
class ExportedTarget:
    """The target side of one approved pair or of a near match, or a forbidden term."""

    text: str
    definition: str | None = None
    # For a near match, what the target is compared with the source: "broader", "narrower" or "close".
    relation: str | None = None
    # Nobody looked at this very pair.
    in_bulk: bool = False
    fields: Fields = ()


@dataclass(frozen=True, slots=True)
class Section:
    """What a concept has in one language."""

    language: str
    # The preferred one comes first.
    terms: list[ExportedTarget]
    forbidden: list[ExportedTarget]
    definition: str | None
    fields: Fields
    near_matches: list[ExportedTarget]


@dataclass(frozen=True)
class ExportedConcept:
    """One source concept. It has no translations while it is open."""

    # Termloom's own id for it, which is also a valid XML id.
    key: str
    # The user's id.
    id: str | None
    source: str
    synonyms: list[str] = field(default_factory=list)
    definition: str | None = None
    # The preferred one comes first.
    translations: list[ExportedTarget] = field(default_factory=list)
    # It is kept untranslated, and so is its own only translation.
    kept: bool = False
    # An earlier record with translations has the same source.
    repeats_source: bool = False
    # Apart from the translations, so that no writer takes one for exact by oversight.
    near_matches: list[ExportedTarget] = field(default_factory=list)
    # Those of the whole concept, of each of its two languages, and by its text of each source term.
    fields: Fields = ()
    source_fields: Fields = ()
    target_fields: Fields = ()
    source_term_fields: dict[str, Fields] = field(default_factory=dict)
    forbidden_sources: list[ExportedTarget] = field(default_factory=list)
    forbidden_targets: list[ExportedTarget] = field(default_factory=list)
    # It stays as it is in every language.
    do_not_translate: bool = False
    # Its broader concepts: the user's id of each, or the term of one that has none.
    parents: list[str] = field(default_factory=list)
    # The concept in each of the dictionary's other languages. They hold nothing of the source but its term.
    others: Sequence["ExportedConcept"] = ()

    def sections(self, languages: Sequence[str]) -> list[Section]:
        """The source first, and then each target language."""
        source, *targets = languages
        return [
            Section(
                source, self.source_terms, self.forbidden_sources, self.definition, self.source_fields, []
            ),
            *(
                Section(
                    tag,
                    r.translations,
                    r.forbidden_targets,
                    r.target_definition,
                    r.target_fields,
                    r.near_matches,
                )
                for tag, r in zip(targets, [self, *self.others], strict=True)
            ),
        ]

    def all_fields(self) -> Iterator[Fields]:
        yield from (self.fields, self.source_fields, self.target_fields, *self.source_term_fields.values())
        yield from (
            each.fields for each in self.translations + self.forbidden_sources + self.forbidden_targets
        )

    @property
    def has_details(self) -> bool:
        is_marked = self.parents or self.forbidden_sources or self.forbidden_targets or self.do_not_translate
        return bool(is_marked) or any(self.all_fields())

    @property
    def source_terms(self) -> list[ExportedTarget]:
        return [ExportedTarget(text, fields=self.source_term_fields.get(text, ())) for text in self.sources]

    @property
    def sources(self) -> list[str]:
        return [self.source, *self.synonyms]

    @property
    def targets(self) -> list[str]:
        return [translation.text for translation in self.translations]

    @cached_property
    def target_definitions(self) -> list[str]:
        return list(dict.fromkeys(each.definition for each in self.translations if each.definition))

    @property
    def target_definition(self) -> str | None:
        """For formats that have one definition per language."""
        return next(iter(self.target_definitions), None)


@dataclass(frozen=True)
class Dictionary:
    """The records can be gone through once."""

    slug: str
    name: str
    languages: tuple[str, str]
    records: Iterable[ExportedConcept]
    # Those of each record's `others`.
    other_languages: tuple[str, ...] = ()
    # Whether the concepts that have no translation are wanted too.
    with_open_terms: bool = False

    @property
    def all_languages(self) -> tuple[str, ...]:
        return *self.languages, *self.other_languages


def status_at(place: int) -> Status:
    """Of a concept's term, by its place among those of its language."""
    return "admitted" if place else "preferred"

"""Put an entry together from the three levels of a termbase: concept, language and term."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from termloom.formats.fields import DEFINITION, DEFINITION_SOURCE, SUPERSEDED, Field, field_name
from termloom.formats.records import Entry
from termloom.formats.statuses import DEPRECATED, Standing, is_only_a_status, ranked


@dataclass
class Sections:
    """Each level's first definition may become that of its language, and then takes its source along."""

    terms: list[tuple[str, str, Standing]] = field(default_factory=list)
    term_fields: list[tuple[Field, ...]] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)
    language_fields: dict[str, list[Field]] = field(default_factory=dict)

    def add_language(self, language: str, fields: Iterable[Field]) -> None:
        kept = self._kept(language, fields)
        self.language_fields.setdefault(language, []).extend(kept)

    def add_term(self, language: str, text: str, standing: Standing, fields: list[Field]) -> None:
        kept = self._kept(language, fields)
        if standing.status == DEPRECATED.status and any(
            each.text.startswith("superseded") for each in fields
        ):
            kept.append(SUPERSEDED)
        self.terms.append((language, text, standing))
        self.term_fields.append(tuple(kept))

    def entry(self, location: str, own_id: str | None, language: str, fields: Iterable[Field]) -> Entry:
        """`language` is that of a definition among the concept's own fields."""
        kept = self._kept(language, fields)
        return Entry(
            location,
            own_id,
            ranked(self.terms, self.term_fields),
            self.definitions,
            fields=tuple(kept),
            language_fields={tag: tuple(each) for tag, each in self.language_fields.items() if each},
        )

    def _kept(self, language: str, fields: Iterable[Field]) -> list[Field]:
        kept = []
        has_defined = False
        for each in fields:
            name = field_name(each.name)
            if name == DEFINITION and each.text.strip():
                has_defined = self.definitions.setdefault(language, each.text) == each.text
            if has_defined and name == DEFINITION_SOURCE:
                self.language_fields.setdefault(language, []).append(each)
            elif not (has_defined and name == DEFINITION) and not is_only_a_status(*each):
                kept.append(each)
        return kept

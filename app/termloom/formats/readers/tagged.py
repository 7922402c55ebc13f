"""What formats without columns share: choosing languages, cleaning text, and the preview."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from termloom.formats.decoding import warnings_about_encoding
from termloom.formats.errors import FormatError
from termloom.formats.languages import find_language, language_name
from termloom.formats.options import FORMAT_NAMES, Format, ReadOptions
from termloom.formats.readers.language_choice import STAND_INS, choose, standard_tag
from termloom.formats.records import PREVIEW_ROWS, Entry, EntryTerm, Layout
from termloom.formats.text import MAX_TERM_LENGTH, clean, clean_prose, clean_term, excerpt

SAMPLE_ENTRIES = 1000

# Starts at the top of the file, and yields entries with languages and text as the file has them.
RawEntries = Callable[[], Iterator[Entry]]
# For the tags of one entry: each tag that is kept, with the language that it is taken as.
Choice = Callable[[tuple[str, ...]], list[tuple[str, str]]]


class _Sample(NamedTuple):
    """The first entries, and the fault that cut them short."""

    entries: list[Entry]
    fault: str | None


@dataclass(frozen=True)
class TaggedReading:
    format: Format
    options: ReadOptions
    encoding: str
    raw_entries: RawEntries
    # For a format whose first entries would cost reading the whole file.
    preview: RawEntries | None = None
    # Published vocabularies hold a few names that are too long, and their users cannot edit them.
    omits_long_terms: bool = False

    @property
    def layout(self) -> Layout:
        entries, fault = self._sample
        shown: list[Entry] = []
        try:
            shown.extend(entry for entry in map(self._converted, entries) if entry.terms)
        except FormatError as error:
            fault = str(error)
        filled = list(dict.fromkeys(term.language for entry in shown for term in entry.terms))
        columns = list(self.options.languages) or filled
        return Layout(
            format=self.format,
            encoding=self.encoding,
            column_names=["id", *columns],
            roles=["id", *(f"term:{language}" for language in columns)],
            rows=[
                [entry.id or "", *(" | ".join(t.text for t in entry.terms_in(each)) for each in columns)]
                for entry in shown[:PREVIEW_ROWS]
            ],
            languages=[tag for tag in self._sampled_tags if tag not in STAND_INS and find_language(tag)],
            warnings=[
                *warnings_about_encoding(self.encoding, self.options),
                *([fault] if fault else self._warnings(entries, filled)),
            ],
        )

    def entries(self) -> Iterator[Entry]:
        tags: set[str] = set()
        has_terms = False
        for raw in self.raw_entries():
            entry = self._converted(raw)
            if not (has_terms := has_terms or bool(entry.terms)):
                tags.update(_tags_of(raw))
            yield entry
        if not has_terms:
            raise FormatError(self._why_no_terms(list(self.options.languages), sorted(tags)))

    @cached_property
    def _sample(self) -> _Sample:
        entries: list[Entry] = []
        try:
            entries.extend(islice((self.preview or self.raw_entries)(), SAMPLE_ENTRIES))
        except FormatError as error:
            return _Sample(entries, str(error))
        return _Sample(entries, None)

    @cached_property
    def _sampled_tags(self) -> list[str]:
        return list(dict.fromkeys(tag for entry in self._sample.entries for tag in _tags_of(entry)))

    @cached_property
    def _choice(self) -> Choice:
        @lru_cache(maxsize=4096)
        def choice(tags: tuple[str, ...]) -> list[tuple[str, str]]:
            standard = {tag: standard_tag(tag) for tag in tags}
            chosen = choose(list(dict.fromkeys(standard.values())), self._sampled_tags, self.options)
            return [(tag, language) for each, language in chosen for tag in tags if standard[tag] == each]

        return choice

    def _converted(self, raw: Entry) -> Entry:
        by_tag: dict[str, list[EntryTerm]] = {}
        for term in raw.terms:
            if not (self.omits_long_terms and _is_too_long(term)):
                by_tag.setdefault(term.language, []).append(term)
        terms: dict[tuple[str, str], EntryTerm] = {}
        definitions: dict[str, str] = {}
        try:
            for tag, language in self._choice(tuple(by_tag)):
                for term in by_tag[tag]:
                    if (text := clean_term(term.text)) and (language, text) not in terms:
                        terms[language, text] = EntryTerm(language, text, term.status, term.draft)
            for tag, language in self._choice(tuple(raw.definitions)):
                if definition := clean_prose(raw.definitions[tag]):
                    definitions.setdefault(language, definition)
            return Entry(raw.location, clean_term(raw.id or "") or None, list(terms.values()), definitions)
        except FormatError as error:
            raise FormatError(f"{raw.location[:1].upper()}{raw.location[1:]}: {error}") from error

    def _warnings(self, entries: list[Entry], filled: list[str]) -> Iterator[str]:
        missing = [language for language in self.options.languages if language not in filled]
        if missing or not filled:
            part = "The start of the file" if len(entries) == SAMPLE_ENTRIES else "The file"
            yield self._why_no_terms(missing, self._sampled_tags, part)
        for tag, language in self._choice(tuple(self._sampled_tags)) if self.options.languages else ():
            wanted = standard_tag(language)
            if tag in STAND_INS:
                yield f"Terms whose language the file does not name are taken as {language_name(wanted)}."
            elif tag != wanted and "-" in tag and "-" in wanted:
                yield f"The file has no {wanted}, so its terms in {tag} are taken instead."
        if unknown := [tag for tag in self._sampled_tags if tag not in STAND_INS and not find_language(tag)]:
            yield f"Some terms are marked {', '.join(map(excerpt, unknown[:5]))}, which is no known language."
        if self.omits_long_terms and any(_is_too_long(term) for entry in entries for term in entry.terms):
            yield f"Texts of more than {MAX_TERM_LENGTH} characters are too long for terms, and left out."

    def _why_no_terms(self, missing: list[str], tags: list[str], part: str = "The file") -> str:
        if not (tags and missing):
            return f"{part} has no terms when read as {FORMAT_NAMES[self.format]}. Check the format."
        found = ", ".join("an unnamed language" if tag in STAND_INS else tag for tag in tags[:100])
        return f"{part} has no terms in {' or '.join(missing)}. It has terms in: {found}."


def _tags_of(entry: Entry) -> list[str]:
    return [standard_tag(term.language) for term in entry.terms if term.text.strip()]


def _is_too_long(term: EntryTerm) -> bool:
    return len(term.text) > MAX_TERM_LENGTH and len(clean(term.text)) > MAX_TERM_LENGTH

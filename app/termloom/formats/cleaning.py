"""Turn entries as a file has them into entries as they are stored."""

from collections.abc import Iterable, Iterator

from termloom.formats.errors import FormatError
from termloom.formats.language_choice import LanguageChoice
from termloom.formats.placeholders import Placeholders, is_sign
from termloom.formats.records import Entry, EntryTerm, OddKind
from termloom.formats.text import MAX_TERM_LENGTH, clean, clean_term, control_character, excerpt

Remarks = list[tuple[OddKind, str]]


class _Unreadable(Exception):
    """One entry is damaged. The message is why it is skipped."""


class Cleaner:
    def __init__(self, choice: LanguageChoice, omits_long_terms: bool, is_own_export: bool) -> None:
        self.choice, self.omits_long_terms, self.is_own_export = choice, omits_long_terms, is_own_export
        languages = choice.options.languages
        self.source = languages[0] if len(languages) == 2 else None
        self.is_target_lexicon = len(languages) == 1 and choice.options.side == "target"
        self.placeholders = Placeholders()

    def cleaned(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Goes through the entries twice."""
        for raw in entries:
            for term in raw.terms[1:]:
                if term.language != raw.terms[0].language:
                    self.placeholders.note(term.text.strip(), raw.terms[0].text.strip())
        for raw in entries:
            try:
                yield self._entry(raw)
            except _Unreadable as reason:
                own_id = clean(raw.id or "")
                kept = None if control_character(own_id) else own_id[:MAX_TERM_LENGTH] or None
                yield Entry(raw.location, kept, remarks=(("skipped", str(reason)),))
            except FormatError as error:
                raise FormatError(f"{raw.location[:1].upper()}{raw.location[1:]}: {error}") from error

    def _entry(self, raw: Entry) -> Entry:
        remarks: Remarks = list(raw.remarks)
        terms = self._terms(raw, remarks)
        own_id = self._text(raw.id) if raw.id else None
        if not self.is_own_export:
            terms = self._without_placeholders(terms, remarks)
            own_id = None if own_id and is_sign(own_id) else own_id
        definitions: dict[str, str] = {}
        for tag, language in self.choice.of_entry(tuple(raw.definitions)) if raw.definitions else ():
            definition = clean(raw.definitions[tag])
            if control_character(definition):
                remarks.append(("adjusted", "its definition holds a control character, and is left out"))
            elif definition and (self.is_own_export or not is_sign(definition)):
                definitions.setdefault(language, definition)
        return Entry(raw.location, own_id or None, terms, definitions, tuple(remarks))

    def _terms(self, raw: Entry, remarks: Remarks) -> list[EntryTerm]:
        """In the languages asked for, each text once."""
        terms: dict[tuple[str, str], EntryTerm] = {}
        for tag, language in self.choice.of_entry(tuple({term.language: 0 for term in raw.terms})):
            for term in raw.terms:
                if term.language != tag:
                    continue
                if self.omits_long_terms and len(clean(term.text)) > MAX_TERM_LENGTH:
                    remarks.append(("adjusted", f"{excerpt(term.text)} is too long for a term, and left out"))
                elif text := self._text(term.text):
                    if (text, language) != (term.text, tag):
                        term = EntryTerm(language, text, term.status, term.draft)
                    terms.setdefault((language, text), term)
        return list(terms.values())

    def _text(self, raw: str) -> str:
        text = clean(raw)
        if len(text) > MAX_TERM_LENGTH:
            return clean_term(text)
        if control_character(text):
            raise _Unreadable(f"{excerpt(text)} holds a control character")
        return text

    def _without_placeholders(self, terms: list[EntryTerm], remarks: Remarks) -> list[EntryTerm]:
        kept = [term for term in terms if not self._is_placeholder(term, terms)]
        if len(kept) == len(terms):
            return terms
        for term in terms:
            if term not in kept:
                remarks.append(("placeholder", f"{excerpt(term.text)} is taken as an empty cell"))
                heir = next((t for t in kept if (t.language, t.status) == (term.language, "admitted")), None)
                if heir and term.status == "preferred":
                    kept[kept.index(heir)] = EntryTerm(heir.language, heir.text, "preferred", heir.draft)
        return kept

    def _is_placeholder(self, term: EntryTerm, terms: list[EntryTerm]) -> bool:
        """Only a translation can be left to do, so among source terms "TODO" is a term."""
        first = terms[0]
        if is_sign(term.text):
            return True
        if self.is_target_lexicon:
            return self.placeholders.holds(term.text, term.language, "")
        is_translation = term.language != (self.source or first.language)
        source = "" if first.language == term.language else first.text
        return is_translation and self.placeholders.holds(term.text, term.language, source)

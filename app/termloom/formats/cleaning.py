"""Turn entries as a file has them into entries as they are stored."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from termloom.formats.errors import FormatError
from termloom.formats.field_meanings import forbids_translation, names_parent, says_do_not_translate
from termloom.formats.fields import MAX_NAME_LENGTH, NOTE, Field, Fields, field_name
from termloom.formats.language_choice import STAND_INS, LanguageChoice
from termloom.formats.omissions import Omissions
from termloom.formats.placeholders import Placeholders, is_sign
from termloom.formats.records import Entry, EntryTerm, OddKind
from termloom.formats.text import MAX_TERM_LENGTH, clean, clean_term, control_character, excerpt, shortened

Remarks = list[tuple[OddKind, str]]


class _Unreadable(Exception):
    """One entry is damaged. The message is why it is skipped."""


class Cleaner:
    def __init__(
        self,
        choice: LanguageChoice,
        omits_long_terms: bool,
        is_own_export: bool,
        left_out: Omissions,
        is_multilingual: bool,
    ) -> None:
        self.left_out, self.is_multilingual = left_out, is_multilingual
        self.choice, self.omits_long_terms, self.is_own_export = choice, omits_long_terms, is_own_export
        languages = choice.options.languages
        self.source = languages[0] if len(languages) == 2 else None
        self.is_target_lexicon = len(languages) == 1 and choice.options.side == "target"
        self.placeholders = Placeholders()
        # In a file without source terms, the ids name the concepts.
        self._needs_source = self._has_source(choice.of_entry(tuple(choice.in_file)))

    def _has_source(self, taken: Iterable[tuple[str, str]]) -> bool:
        return any(language == self.source for _, language in taken)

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
        is_marked = False
        if not self.is_own_export:
            terms, is_marked = _without_instruction(terms)
            if is_marked and self.is_multilingual and self.source:
                # The mark would hold in every language, and the cell speaks for its own alone.
                terms, is_marked = _kept_as_it_is(terms, self.choice.options.languages[1]), False
            terms = self._without_placeholders(terms, remarks)
            own_id = None if own_id and is_sign(own_id) else own_id
        definitions: dict[str, str] = {}
        for tag, language in self.choice.of_entry(tuple(raw.definitions)) if raw.definitions else ():
            definition = clean(raw.definitions[tag])
            if control_character(definition):
                remarks.append(("adjusted", "its definition holds a control character, and is left out"))
            elif definition and (self.is_own_export or not is_sign(definition)):
                definitions.setdefault(language, definition)
        entry = Entry(
            raw.location,
            own_id or None,
            terms,
            definitions,
            tuple(remarks),
            do_not_translate=raw.do_not_translate or is_marked,
            key=raw.key,
        )
        has_fields = raw.fields or raw.language_fields or raw.parents or any(term.fields for term in terms)
        return self._with_fields(entry, raw) if has_fields else entry

    def _with_fields(self, entry: Entry, raw: Entry) -> Entry:
        """A parent or "do not translate" is the concept's, at whichever level the file has it."""
        parents = list(map(clean, raw.parents))
        marks = [entry.do_not_translate]

        def plain(fields: Fields) -> Fields:
            kept = []
            for field in self._fields(fields):
                if (mark := forbids_translation(field)) is not None:
                    marks.append(mark)
                elif names_parent(field.name):
                    parents.append(field.text)
                else:
                    kept.append(field)
            return tuple(kept)

        by_language: dict[str, Fields] = {}
        for tag, language in self.choice.of_entry(tuple(raw.language_fields)):
            if fields := plain(raw.language_fields[tag]):
                by_language[language] = by_language.get(language, ()) + fields
        terms = [replace(term, fields=plain(term.fields)) if term.fields else term for term in entry.terms]
        fields = plain(raw.fields)
        ids = [each for each in parents if len(each) <= MAX_TERM_LENGTH and not control_character(each)]
        self.left_out.add("Links to parents", len(parents) - len(ids), "what they name cannot be an id")
        return replace(
            entry,
            terms=terms,
            fields=fields,
            language_fields=by_language,
            parents=tuple(each for each in ids if each and not is_sign(each)),
            do_not_translate=any(marks),
        )

    def _fields(self, fields: Fields) -> Iterator[Field]:
        for raw_name, raw_text in fields:
            name, text = field_name(clean(raw_name)[:MAX_NAME_LENGTH].strip() or NOTE), clean(raw_text)
            if control_character(name + text):
                self.left_out.add("Fields", 1, "they hold a control character")
            elif text and (self.is_own_export or not is_sign(text)):
                yield Field(name, text)

    def _terms(self, raw: Entry, remarks: Remarks) -> list[EntryTerm]:
        """In the languages asked for, each text once."""
        terms: dict[tuple[str, str], EntryTerm] = {}
        tags = tuple({term.language: 0 for term in raw.terms})
        taken = self.choice.of_entry(tags)
        if len(taken) < len(tags):
            self._count_other_languages(raw, taken)
        for tag, language in taken:
            for term in raw.terms:
                if term.language != tag:
                    continue
                if self.omits_long_terms and len(clean(term.text)) > MAX_TERM_LENGTH:
                    remarks.append(("adjusted", f"{excerpt(term.text)} is too long for a term, and left out"))
                elif text := self._text(term.text):
                    if (text, language) != (term.text, tag):
                        term = EntryTerm(language, text, term.status, term.draft, term.fields)
                    first = terms.setdefault((language, text), term)
                    if first is not term and term.fields:
                        terms[language, text] = replace(first, fields=first.fields + term.fields)
        return list(terms.values())

    def _count_other_languages(self, raw: Entry, taken: list[tuple[str, str]]) -> None:
        for term in raw.terms:
            if all(term.language != tag for tag, _ in taken) and term.text.strip():
                language = "the other column" if term.language in STAND_INS else shortened(term.language, 20)
                if self._needs_source and not self._has_source(taken):
                    self.left_out.add(f"Terms in {language}", 1, "their entries have no source term")
                else:
                    self.left_out.add_term_in(language)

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
                    kept[kept.index(heir)] = replace(heir, status="preferred")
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


def _without_instruction(terms: list[EntryTerm]) -> tuple[list[EntryTerm], bool]:
    """A cell that says "do not translate" is no translation, unless the source term says just that."""
    if len(terms) < 2 or says_do_not_translate(terms[0].text):
        return terms, False
    first = terms[0].language
    kept = [term for term in terms if term.language == first or not says_do_not_translate(term.text)]
    return kept, len(kept) < len(terms)


def _kept_as_it_is(terms: list[EntryTerm], target: str) -> list[EntryTerm]:
    return terms if terms[-1].language == target else [*terms, EntryTerm(target, terms[0].text)]

"""The columns of a table, and the roles that they can have."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from termloom.formats.field_meanings import names_parent, names_translatability
from termloom.formats.languages import find_language, is_among, language_name
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.statuses import (
    ADMITTED,
    DEPRECATED,
    PREFERRED,
    UNMARKED,
    Standing,
    flag_value,
    standing_of_word,
)
from termloom.formats.table.contents import Content
from termloom.formats.table.headings import Heading, Kind, parse_heading, words_of
from termloom.formats.text import excerpt

AUTOMATIC = "auto"

_MAX_ANSWERS = 6
_OWN_EXPORT = ["source", "target", "id", "status"]
_LANGUAGE_KINDS: dict[Kind, str] = {
    "term": "{} term",
    "synonyms": "{} synonyms",
    "forbidden": "Forbidden {} terms",
    "definition": "{} definition",
    "language": "Language of the {} column",
    "field": "Field of the {} term",
}


class ColumnRole(NamedTuple):
    kind: Kind
    language: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.language}" if self.language else self.kind

    @property
    def title(self) -> str:
        if self == FIELD:
            return "Field of the concept"
        tag = find_language(self.language)
        return _LANGUAGE_KINDS.get(self.kind, self.kind.capitalize()).format(
            language_name(tag) if tag else "Any"
        )


ID, STATUS, IGNORE = ColumnRole("id"), ColumnRole("status"), ColumnRole("ignore")
FIELD, PARENT_ROLE = ColumnRole("field"), ColumnRole("parent")


def role_choices(languages: Iterable[str]) -> list[ColumnRole]:
    """All that a column can be taken as."""
    return [
        *(ColumnRole(kind, each) for each in languages for kind in _LANGUAGE_KINDS),
        ID,
        STATUS,
        FIELD,
        PARENT_ROLE,
        IGNORE,
    ]


@dataclass(eq=False)
class Column:
    index: int
    name: str
    content: Content
    # What its name says, as far as its content bears that out.
    heading: Heading | None
    role: ColumnRole | None = None

    def __str__(self) -> str:
        return excerpt(self.name) if self.name else f"column {self.index + 1}"

    @property
    def title(self) -> str:
        return f"The column {self}" if self.name else f"Column {self.index + 1}"

    @property
    def kind(self) -> Kind | None:
        return self.heading.kind if self.heading else None

    @property
    def language(self) -> str | None:
        return self.heading.language if self.heading else None

    @property
    def is_read(self) -> bool:
        return self.role not in (None, IGNORE)

    @property
    def holds_terms(self) -> bool:
        """In any language, also one that is not read."""
        if self.role and self.is_read:
            return self.role.kind == "term"
        return bool(self.heading and self.kind == "term" and (self.language or self.heading.side))


@dataclass
class Columns:
    """The columns of a table with their roles, the guesses to check, and what has to be asked."""

    all: list[Column]
    languages: tuple[str, ...]
    options: ReadOptions
    warnings: list[str] = field(default_factory=list)
    questions: list[ChoiceNeeded] = field(default_factory=list)

    @property
    def roles(self) -> list[ColumnRole]:
        return [column.role or IGNORE for column in self.all]

    @property
    def free(self) -> list[Column]:
        return [column for column in self.all if column.role is None]

    def taken_as(self, kind: Kind, language: str | None = None) -> list[Column]:
        return [
            column
            for column in self.all
            if column.role and column.role.kind == kind and language in (None, column.role.language)
        ]

    @property
    def languages_without_terms(self) -> list[str]:
        return (
            [] if self.is_term_a_row else [each for each in self.languages if not self.taken_as("term", each)]
        )

    @property
    def is_term_a_row(self) -> bool:
        """Whether each row holds one term and names its language, so that a concept takes several rows."""
        return len(self.taken_as("term")) == 1 and bool(self.taken_as("language"))

    @property
    def names_other_languages(self) -> bool:
        return any(not is_among(tag, self.languages) for tag in named_languages(self.all))

    @property
    def is_own_export(self) -> bool:
        return [column.name for column in self.all[: len(_OWN_EXPORT)]] == _OWN_EXPORT

    def is_given(self, column: Column) -> bool:
        """Whether the user chose its role."""
        return (self.options.roles or ())[column.index : column.index + 1] not in ((), (AUTOMATIC,))

    def answer(self, label: str, roles: dict[Column, ColumnRole]) -> PossibleAnswer:
        """The choice that gives some columns their roles, and leaves the others as they were chosen."""
        given = self.options.roles or [AUTOMATIC] * len(self.all)
        names = dict(enumerate(given)) | {column.index: str(role) for column, role in roles.items()}
        return PossibleAnswer(
            label, {"roles": [names.get(index, str(IGNORE)) for index in range(len(self.all))]}
        )

    def ask(self, text: str, column: Column, answers: dict[str, ColumnRole]) -> None:
        choices = (self.answer(label, {column: role}) for label, role in answers.items())
        self.questions.append(ChoiceNeeded(text, *choices))

    def ask_for_terms(self, language: str, candidates: list[Column]) -> None:
        role = ColumnRole("term", language)
        answers = [
            self.answer(f"{each.title}, with {excerpt(each.content.values[0])}", {each: role})
            for each in candidates[:_MAX_ANSWERS]
            if each.content.values
        ]
        text = f"Which column holds the {role.title}s? Choose the term columns."
        self.questions.append(ChoiceNeeded(text, *answers))


def describe(names: list[str], contents: list[Content], languages: tuple[str, ...]) -> list[Column]:
    return [
        Column(index, name, content, _borne_out(name, content, languages))
        for index, (name, content) in enumerate(zip(names, contents, strict=True))
    ]


def named_languages(columns: list[Column]) -> list[str]:
    """The languages that have a term column named after them."""
    return list(dict.fromkeys(each.language for each in columns if each.kind == "term" and each.language))


def _borne_out(name: str, content: Content, languages: tuple[str, ...]) -> Heading | None:
    heading = parse_heading(name, languages)
    # "Broader" can also stand above yes and no, and then marks a near match.
    if (names_parent(name) and not content.are_flags) or (names_translatability(name) and content.are_flags):
        return Heading("ignore")
    # A glossary can list languages, but lists each once, and by its name.
    are_codes = all(len(value.replace("_", "-").partition("-")[0]) == 2 for value in content.telling)
    names_languages = (
        bool(languages)
        and (are_codes or len(content.values) < content.filled)
        and content.are_languages(languages)
    )
    if not (heading and heading.kind == "term") and content.language_pairs(languages):
        return Heading("language")
    if heading is None:
        return Heading("language", is_sure=False) if names_languages else None
    if heading.kind == "language":
        # "Target language" can stand above the terms, or above the name of their language.
        could_head_terms = heading.side or heading.language
        return (
            replace(heading, kind="term") if could_head_terms and not content.are_languages(()) else heading
        )
    if heading.kind == "term" and heading.side and names_languages:
        return replace(heading, kind="language")
    if heading.marks_as == "flag":
        return _flags_or_terms(heading, content)
    if words_of(name) == ["no"] and (content.are_ids or languages):
        # The number of the row, unless Norwegian has no other column.
        return Heading("ignore")
    return heading


def _flags_or_terms(heading: Heading, content: Content) -> Heading:
    """A column named "Forbidden" may say whether its row is, or list the terms that are."""
    named = standing_of_word(heading.mark)
    # The date, or the version, since which a term is retired or approved.
    are_dates = content.are_numbers and all(len(value) > 1 for value in content.telling)
    if are_dates and named in (DEPRECATED, UNMARKED):
        return (
            replace(heading, kind="status", marks_as="detail") if named == DEPRECATED else Heading("ignore")
        )
    are_signs = all(len(value) == 1 and (value.isascii() or not value.isalpha()) for value in content.telling)
    # Yes and no, though one or both are in words that Termloom does not know.
    are_answers = len(content.telling) <= 2 and (
        content.filled > 2 * len(content.values) or False in map(flag_value, content.telling)
    )
    if content.are_flags or content.are_statuses or content.are_numbers or are_signs or are_answers:
        return replace(heading, kind="status")
    if heading.kind != "status":
        return heading
    kinds: dict[Standing | None, Kind] = {DEPRECATED: "forbidden", ADMITTED: "synonyms", PREFERRED: "term"}
    return replace(heading, kind=kinds.get(named, "status"))

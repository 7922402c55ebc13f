"""A detail, and all the details of one concept."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from termloom.formats.fields import BOOKKEEPING_NAMES, DECIDING_NAMES, REFERENCE_NAMES, Field, Fields
from termloom.store import About, DetailKind
from termloom_models.text import fold

# Postgres limits the size of an index entry, and no id or term is this long.
MAX_KEY_LENGTH = 500
HELPFUL_FIELDS = 4
# An address, or an ontology's id such as PATO:0001708, tells an annotator nothing.
_REFERENCE = re.compile(r"https?://\S+|[A-Za-z]+:\d{4,}")


class Detail(NamedTuple):
    """One thing that is known of a concept. Make it with the functions below.

    What is said of a translation, or against one, belongs to the source concept: the same spelling may
    translate another concept, in another sense.
    """

    kind: DetailKind
    about: About = About.CONCEPT
    # The spelling of the term that has the field, or is forbidden. Empty if it is about no single term.
    term: str = ""
    name: str = ""
    # A field's text, or a parent's id or preferred term.
    text: str = ""

    def columns(self, project_id: int) -> dict[str, Any]:
        """For `StoredDetail` and `Edit.detail`."""
        key = self.text if self.kind is DetailKind.PARENT else None
        key = fold(self.term) if self.kind is DetailKind.FORBIDDEN else key
        owner = project_id if self.about is About.TARGET else None
        return self._asdict() | {"project_id": owner, "search_key": key and key[:MAX_KEY_LENGTH]}

    def __str__(self) -> str:
        """To follow "added" or "removed"."""
        match self.kind:
            case DetailKind.FIELD:
                return f"the {self.name} “{self.text}”" + (f" of “{self.term}”" if self.term else "")
            case DetailKind.FORBIDDEN:
                return f"the ban on “{self.term}”"
            case DetailKind.PARENT:
                return f"the parent “{self.text}”"
        return "the mark “do not translate”"


def field(name: str, text: str, about: About = About.CONCEPT, term: str = "") -> Detail:
    return Detail(DetailKind.FIELD, about, term, name, text)


def forbidden(term: str, about: About = About.TARGET) -> Detail:
    return Detail(DetailKind.FORBIDDEN, about, term)


def parent(id_or_term: str) -> Detail:
    return Detail(DetailKind.PARENT, text=id_or_term)


DO_NOT_TRANSLATE = Detail(DetailKind.DO_NOT_TRANSLATE)


@dataclass(frozen=True)
class Details:
    """Those of one concept, each once, in the order in which they came."""

    all: tuple[Detail, ...] = ()

    @classmethod
    def of(cls, details: Iterable[Detail]) -> "Details":
        return cls(tuple(dict.fromkeys(details)))

    def fields(self, about: About = About.CONCEPT, term: str = "") -> Fields:
        """Of the concept, of one language, or of one term in that language."""
        wanted = DetailKind.FIELD, about, term
        return tuple(Field(each.name, each.text) for each in self.all if each[:3] == wanted)

    def of_kind(self, kind: DetailKind) -> list[Detail]:
        return [each for each in self.all if each.kind == kind]

    def fields_by_subject(self) -> dict[tuple[About, str], list[Detail]]:
        """By what they are about and their term: the concept's first, and the translations' last."""
        found: dict[tuple[About, str], list[Detail]] = {}
        fields = sorted(self.of_kind(DetailKind.FIELD), key=lambda each: each.name in BOOKKEEPING_NAMES)
        for each in sorted(fields, key=lambda each: (list(About).index(each.about), bool(each.term))):
            found.setdefault((each.about, each.term), []).append(each)
        return found

    def helpful_fields(self, label: str) -> list[Detail]:
        """The few that say most about how to translate the source term with this spelling."""
        helpful = [
            each
            for each in self.of_kind(DetailKind.FIELD)
            if each.name not in REFERENCE_NAMES
            and not _REFERENCE.fullmatch(each.text)
            and (not each.term or (each.about, each.term) == (About.SOURCE, label))
        ]
        return sorted(helpful, key=lambda each: each.name not in DECIDING_NAMES)[:HELPFUL_FIELDS]

    def forbidden(self, about: About = About.TARGET, in_use: Collection[str] = ()) -> list[str]:
        """A term that is `in_use` stays so until a reviewer has settled the matter, whatever a file says."""
        wanted = DetailKind.FORBIDDEN, about
        return [each.term for each in self.all if each[:2] == wanted and each.term not in in_use]

    @property
    def parents(self) -> list[str]:
        return [each.text for each in self.of_kind(DetailKind.PARENT)]

    @property
    def do_not_translate(self) -> bool:
        return DO_NOT_TRANSLATE in self.all

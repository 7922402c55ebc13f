"""What a file's marks say about a term, in a table or a termbase alike."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from termloom.formats import status_words
from termloom.formats.errors import FormatError
from termloom.formats.fields import Fields, name_key, name_keys
from termloom.formats.options import ReadOptions
from termloom.formats.questions import ChoiceNeeded, PossibleAnswer
from termloom.formats.records import EntryTerm, Status
from termloom.formats.text import clean, excerpt


class Standing(NamedTuple):
    # None where nothing says how the term ranks among its synonyms.
    status: Status | None = None
    draft: bool = False

    def joined(self, other: "Standing") -> "Standing":
        """Of two marks on one term, the more cautious counts."""
        return Standing(max(self.status, other.status, key=_CAUTION.index), self.draft or other.draft)

    def under(self, shared: "Standing") -> "Standing":
        """A mark on a whole entry or language can ban its terms or make them drafts, but cannot rank them."""
        return self.joined(Standing(shared.status if shared.status == "deprecated" else None, shared.draft))


UNMARKED, DRAFT = Standing(), Standing(draft=True)
PREFERRED, ADMITTED, DEPRECATED = Standing("preferred"), Standing("admitted"), Standing("deprecated")

# A status field holds nothing else, so an unknown word in it matters. A flag is named by a status, such as
# "Forbidden", and holds yes or no. A mixed field, such as memoQ's "Term_Info", also holds other things.
# A usage column holds statuses or sentences. A detail, such as "Retired on", is filled only where a term is
# banned.
FieldKind = Literal["status", "flag", "mixed", "usage", "detail"]

_CAUTION = (None, "preferred", "admitted", "deprecated")
_MEANINGS = {"preferred": UNMARKED, "admitted": ADMITTED, "draft": DRAFT, "deprecated": DEPRECATED}
_LABELS = {
    "preferred": "Approved",
    "admitted": "An allowed synonym",
    "draft": "A draft, to be confirmed",
    "deprecated": "Forbidden or obsolete",
}
_NO_MEANS = {UNMARKED: DRAFT}
_OUT_OF_USE_UNLESS = name_keys("active use valid current inuse allowed permitted aktiv gültig actif")
# As in TBX's "admittedTerm-admn-sts", a column named "is_obsolete", and a tool's own field "x-forbidden".
_AFFIXES = re.compile(r"^(is|x)(?=[a-z]{5})|(?<=.)(terms?)?(admnsts)?$")
_PARTS = re.compile(r"[;,|/(:.!]| [-–] ")
# After a colon comes what is banned, as in "Avoid: sidewalk".
_CLAUSES = re.compile(r"[;,(.!]| [-–] ")
_NAME_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_MAX_LISTED = 8
_MAX_BAN_LENGTH = 24
_MAX_STATUS_WORDS = 4
MAX_MARK_LENGTH = 200


def _key(text: str) -> str:
    return _AFFIXES.sub("", name_key(text))


_STANDINGS = {
    _key(word): standing
    for standing, words in {
        UNMARKED: status_words.CONFIRMED,
        PREFERRED: status_words.PREFERRED,
        ADMITTED: status_words.ADMITTED,
        DRAFT: f"{status_words.DRAFT} {status_words.DRAFT_AS_STATUS}",
        DEPRECATED: status_words.BANNED,
    }.items()
    for word in words.split()
}
_PLAIN_DRAFT_WORDS = set(map(_key, status_words.DRAFT.split()))
_UNTRANSLATED = name_keys(f"{status_words.DO_NOT_TRANSLATE} {status_words.UNTRANSLATABLE}")
_FLAGS = dict.fromkeys(status_words.YES.split(), True) | dict.fromkeys(status_words.NO.split(), False)


@lru_cache(maxsize=4096)
def standing_of_word(word: str) -> Standing | None:
    """None for text that is no status."""
    return _STANDINGS.get(_key(word)) if len(word) <= MAX_MARK_LENGTH else None


def withholds_approval(note: str) -> bool:
    """As "Do not use, a false friend" and "unconfirmed" do, but not "Do not use in titles" or "new"."""
    if _key(note[:MAX_MARK_LENGTH]) in _PLAIN_DRAFT_WORDS:
        return True
    clauses = _CLAUSES.split(note[:MAX_MARK_LENGTH])
    return any(len(each) <= _MAX_BAN_LENGTH and standing_of_word(each) == DEPRECATED for each in clauses)


def without_ban(translation: str, source: str) -> str | None:
    """The term of a cell such as "Hahn (do not use)". None if the brackets may be part of the meaning."""
    term, _, remark = translation.rstrip().removesuffix(")").rpartition(" (")
    if not term or standing_of_word(remark) != DEPRECATED or "(" in source:
        return None
    return None if any(standing_of_word(word) for word in source.split()) else term


def names_detail_of_ban(name: str) -> bool:
    words = _words_of_name(name)
    marks = [word for word in words if word not in status_words.DETAILS.split()]
    return len(marks) == 1 < len(words) and standing_of_word(marks[0]) == DEPRECATED


def flag_value(text: str) -> bool | None:
    return _FLAGS.get(text.strip().casefold())


@lru_cache(maxsize=1024)
def field_kind(name: str) -> FieldKind | None:
    """What the name of a termbase's field says about its values."""
    words = _words_of_name(name)
    if any(word.endswith("status") or word in status_words.STATUS_FIELDS.split() for word in words):
        return "status"
    if standing_of_word(name):
        return "flag"
    return "mixed" if words and words[-1] in status_words.MIXED_FIELDS.split() else None


def is_only_a_status(name: str, value: str) -> bool:
    """Whether a term's standing says all that this field does, so that it need not be kept."""
    kind = field_kind(name)
    if kind == "flag":
        return flag_value(value) is not None
    return kind is not None and standing_of_word(value) is not None


def _words_of_name(name: str) -> list[str]:
    return [word.casefold() for word in _NAME_WORDS.split(name) if word]


class StatusReader:
    """Reads one file's marks, and remembers those that it does not understand."""

    def __init__(self, options: ReadOptions) -> None:
        self._given = list(options.statuses)
        self._chosen = dict(map(_parse_choice, options.statuses))
        self._unknown: dict[str, str] = {}
        self.standing = lru_cache(maxsize=4096)(self._standing)

    def of_fields(self, fields: Iterable[tuple[str, str]]) -> Standing:
        """From a termbase's fields, as names and values. A ban counts in a field of any name."""
        result = UNMARKED
        for name, value in fields:
            if kind := field_kind(name):
                result = result.joined(self.standing(kind, name, value))
            elif standing_of_word(value) == DEPRECATED:
                result = result.joined(DEPRECATED)
        return result

    def require_understood(self) -> None:
        if not self._unknown:
            return
        (value, name), *others = self._unknown.items()
        place = f"in the status column or field {excerpt(name)}" if name else "in the status column"
        more = ", ".join(excerpt(other) for other, _ in others[:_MAX_LISTED])
        raise ChoiceNeeded(
            f"What does {excerpt(value)} mean {place}?" + (f" Also unknown: {more}." if more else ""),
            *(
                PossibleAnswer(label, {"statuses": [*self._given, f"{value}={meaning}"]})
                for meaning, label in _LABELS.items()
            ),
        )

    def _standing(self, kind: FieldKind, name: str, text: str) -> Standing:
        """`name` is the field's; for a flag, the status that it is named by."""
        value = clean(text)[:MAX_MARK_LENGTH]
        if value.casefold() in self._chosen:
            return self._chosen[value.casefold()]
        flag = flag_value(value)
        is_unset = _key(value) in status_words.UNSET.split() or not value.strip("-–— ")
        if kind == "detail":
            return UNMARKED if is_unset or flag is False else DEPRECATED
        if flag is not None and (kind == "flag" or _key(name) in _OUT_OF_USE_UNLESS):
            return _of_flag(name, flag)
        if known := standing_of_word(value):
            return known
        if name_key(value) in _UNTRANSLATED:
            return UNMARKED
        parts = [standing_of_word(part) for part in _PARTS.split(value) if _key(part)]
        result = UNMARKED
        for part in filter(None, parts):
            result = result.joined(part)
        is_remark = kind == "mixed" or (kind == "usage" and len(value.split()) > _MAX_STATUS_WORDS)
        # A bare yes or no is no remark on usage: it answers some question about the term.
        if (is_remark and flag is None) or result == DEPRECATED or is_unset or (parts and all(parts)):
            return result
        self._unknown.setdefault(value, name)
        return DRAFT


def _of_flag(name: str, flag: bool) -> Standing:
    named = standing_of_word(name) or UNMARKED
    if _key(name) in _OUT_OF_USE_UNLESS:
        return UNMARKED if flag else DEPRECATED
    return named if flag else _NO_MEANS.get(named, UNMARKED)


def _parse_choice(choice: str) -> tuple[str, Standing]:
    word, _, meaning = choice.rpartition("=")
    if not word or meaning.strip() not in _MEANINGS:
        raise FormatError(
            f"{excerpt(choice)} does not say what a status means. "
            f"Write WORD=MEANING, where the meaning is one of {', '.join(_MEANINGS)}."
        )
    return clean(word).casefold(), _MEANINGS[meaning.strip()]


def ranked(terms: Sequence[tuple[str, str, Standing]], fields: Sequence[Fields] = ()) -> list[EntryTerm]:
    """From language, text and standing. Where no term is marked as preferred, the first unmarked one is.

    `fields` has those of each term, in the same order.
    """
    if len(terms) == 1:
        [(language, text, (status, draft))] = terms
        return [EntryTerm(language, text, status or "preferred", draft, *fields)]
    settled = {language for language, _, standing in terms if standing == PREFERRED}
    confirmed = {language for language, text, standing in terms if standing == UNMARKED and text.strip()}
    result = []
    for place, (language, text, (status, draft)) in enumerate(terms):
        is_eligible = status is None and text.strip() and not (draft and language in confirmed)
        if is_eligible and language not in settled:
            status = "preferred"
            settled.add(language)
        result.append(EntryTerm(language, text, status or "admitted", draft, fields[place] if fields else ()))
    return result

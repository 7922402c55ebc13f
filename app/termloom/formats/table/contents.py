"""What a column's cells say about it, whatever its name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, zip_longest

from termloom.formats.languages import find_language, is_among
from termloom.formats.placeholders import is_blank_id, is_sign
from termloom.formats.statuses import MAX_MARK_LENGTH, Standing, flag_value, standing_of_word
from termloom.formats.table.rows import Row
from termloom.formats.text import clean

# With more values than these, a column holds no statuses or languages, and they show what else it holds.
_MAX_VALUES = 1000
_NUMBER = re.compile(r"[#№(]?\s?\d[\d.,:/ -]*\)?")
_PAIR_SIGN = re.compile(r"\s*(?:[-=]?>|[→/|:–])\s*| - | to ")
_ID = re.compile(r"[A-Za-z]*[:_.-]?[A-Z]*\d[\d._:-]*[a-z]?|(https?://|urn:)\S+|[0-9a-f-]{24,}")


@dataclass
class Content:
    # How many cells are not empty, and the different texts in them, in the order of the file.
    filled: int = 0
    texts: dict[str, None] = field(default_factory=dict)
    has_line_breaks: bool = False

    @cached_property
    def values(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (clean(text[:MAX_MARK_LENGTH]) for text in self.texts))))

    @cached_property
    def telling(self) -> list[str]:
        return [value for value in self.values if not is_sign(value)]

    @property
    def are_numbers(self) -> bool:
        return _nearly_all(_NUMBER, self.telling)

    @cached_property
    def are_ids(self) -> bool:
        return self.are_numbers or _nearly_all(_ID, [each for each in self.values if not is_blank_id(each)])

    @property
    def are_flags(self) -> bool:
        return bool(self.telling) and all(flag_value(value) is not None for value in self.telling)

    @cached_property
    def standings(self) -> list[Standing | None]:
        return [standing_of_word(value) for value in self.telling]

    @property
    def are_statuses(self) -> bool:
        return bool(self.standings) and all(self.standings)

    def are_languages(self, wanted: tuple[str, ...]) -> bool:
        """Abbreviations are language codes too, so one of those that were asked for must be among them."""
        if not self.telling or not all(map(find_language, self.telling)):
            return False
        return not wanted or any(is_among(find_language(value) or "", wanted) for value in self.telling)

    def language_pairs(self, wanted: tuple[str, ...]) -> dict[str, tuple[str, str]]:
        """The two languages of each value, if all are such as "en>de" and one is the wanted pair."""
        pairs = {}
        for value in self.telling if len(wanted) == 2 else ():
            parts = _PAIR_SIGN.split(value)
            tags = list(map(find_language, parts if len(parts) > 1 else re.split("[-_]", value)))
            if len(tags) != 2 or not (tags[0] and tags[1]) or is_among(tags[0], (tags[1],)):
                return {}
            pairs[value] = tags[0], tags[1]
        return pairs if any(all(is_among(tag, wanted) for tag in pair) for pair in pairs.values()) else {}


def contents(rows: Iterable[Row], width: int) -> list[Content]:
    """Of the first `width` columns, over all rows."""
    result = [Content() for _ in range(width)]
    remaining = iter(rows)
    while batch := [row.cells for row in islice(remaining, _MAX_VALUES)]:
        for content, cells in zip(result, zip_longest(*batch, fillvalue=""), strict=False):
            filled = [text for cell in cells if (text := cell.strip())]
            content.filled += len(filled)
            content.has_line_breaks |= "\n" in "".join(filled)
            if len(content.texts) < _MAX_VALUES:
                content.texts |= dict.fromkeys(filled)
    return result


def _nearly_all(pattern: re.Pattern[str], values: list[str]) -> bool:
    return bool(values) and sum(1 for value in values if pattern.fullmatch(value)) >= 0.9 * len(values)

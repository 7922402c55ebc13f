"""What a cell of a status column says about its row's translation."""

import re
from functools import lru_cache
from typing import NamedTuple

from termloom.formats.records import BANS, Status


class Standing(NamedTuple):
    status: Status = "preferred"
    draft: bool = False


CONFIRMED = Standing()
DRAFT = Standing(draft=True)

_WORDS = {
    CONFIRMED: "preferred approved official confirmed validated final translated untranslated nottranslated",
    Standing("admitted"): "admitted allowed synonym",
    Standing("deprecated"): " ".join(BANS),
    DRAFT: "draft fuzzy candidate proposed unconfirmed pending underreview inreview needsreview needsediting "
    # Near matches, which are no translations to learn from.
    "broader narrower close",
}
_STANDINGS = {"": CONFIRMED} | {word: each for each, words in _WORDS.items() for word in words.split()}
# As in "under_review", and TBX's "admittedTerm-admn-sts".
_NOISE = re.compile(r"term(-admn-sts)?$|[\s_-]")


@lru_cache(maxsize=256)
def parse_status(cell: str, column_name: str) -> Standing | None:
    """None for a word that is no known status."""
    word = _NOISE.sub("", cell.strip().casefold())
    # Weblate's column of flags.
    if column_name.casefold() == "fuzzy":
        return DRAFT if word in ("true", "yes", "1", "fuzzy") else CONFIRMED
    return _STANDINGS.get(word)

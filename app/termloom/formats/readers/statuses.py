"""The status of terms, in the words that termbases use."""

from collections.abc import Iterable, Sequence

from termloom.formats.records import BANS, EntryTerm, Status

_BEGINNINGS: dict[Status, tuple[str, ...]] = {
    "deprecated": BANS,
    "preferred": ("preferred",),
    "admitted": ("admitted",),
}


def status_named(values: Iterable[str]) -> Status | None:
    """Understand "preferredTerm-admn-sts" and "Not recommended". A ban outweighs any other value."""
    words = ["".join(filter(str.isalpha, value)).lower() for value in values]
    return next((s for s, starts in _BEGINNINGS.items() if any(w.startswith(starts) for w in words)), None)


def ranked(terms: Sequence[tuple[str, str, Status | None]]) -> list[EntryTerm]:
    """From language, text and status. Where no term is marked as preferred, the first unmarked one is."""
    settled = {language for language, _, status in terms if status == "preferred"}
    result = []
    for language, text, status in terms:
        if status is None and text.strip():
            status = "admitted" if language in settled else "preferred"
            settled.add(language)
        result.append(EntryTerm(language, text, status or "admitted"))
    return result

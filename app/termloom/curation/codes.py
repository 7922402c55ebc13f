"""Numbers and codes, which a translation must keep."""

import unicodedata

import regex


def mismatch(source: str, target: str) -> tuple[list[str], list[str]] | None:
    """The numbers and codes that only the source has and those that only the target has, if they differ."""
    in_source, in_target = _numbers(source), _numbers(target)
    if not in_source or not in_target or in_source == in_target:
        return None
    return sorted(in_source - in_target), sorted(in_target - in_source)


def _numbers(term: str) -> set[str]:
    return {str(int(digits)) for digits in regex.findall(r"\d+", unicodedata.normalize("NFKC", term))}

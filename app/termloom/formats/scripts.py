"""The writing system of a language tag, or of a text."""

from collections.abc import Callable
from functools import lru_cache

import langcodes
import regex

from termloom.formats.languages import base_language, find_language

# Languages whose tag alone does not say how they are written.
_SEVERAL = dict.fromkeys(("az", "bs", "kk", "sr", "uz"), ("Latn", "Cyrl")) | {
    "ku": ("Latn", "Arab"),
    "pa": ("Guru", "Arab"),
}
_MIXED = {"Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Hans": "Hani", "Hant": "Hani"}
# A character that only one of these national character sets has tells the two kinds of Chinese apart.
_CHINESE = {"Hans": "gb2312", "Hant": "big5"}


@lru_cache(maxsize=256)
def likely_script(tag: str) -> str:
    standard = find_language(tag)
    return (langcodes.get(standard).maximize().script or "") if standard else ""


def known_script(tag: str, sample: str = "") -> str | None:
    """What the tag says, or else what a sample of its text shows. None where neither tells."""
    if not (standard := find_language(tag)):
        return None
    parts, base = langcodes.get(standard), base_language(standard)
    if parts.script or (base == "zh" and parts.territory):
        return likely_script(standard)
    if base == "zh":
        counts = {name: len(sample.encode(code, "ignore").decode(code)) for name, code in _CHINESE.items()}
    else:
        counts = {name: len(regex.findall(rf"\p{{{name}}}", sample)) for name in _SEVERAL.get(base, ())}
    return max(counts, key=counts.__getitem__) if len(set(counts.values())) > 1 else None


@lru_cache(maxsize=64)
def script_test(tag: str) -> Callable[[str], object] | None:
    """Whether a text has a letter of a script in which the language is written."""
    script = known_script(tag) or " ".join(_SEVERAL.get(base_language(tag), ())) or likely_script(tag)
    classes = "".join(rf"\p{{Script={each}}}" for each in _MIXED.get(script, script).split())
    try:
        return regex.compile(f"[{classes}]").search
    except regex.error:
        return None

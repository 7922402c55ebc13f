"""Recognise what a spreadsheet program does to text by itself, above all on the way through CSV."""

import re

_ERROR = re.compile(r"#[A-ZÄÖÜÉ¿¡/0.]+[?!]|#N/?[AVD]|Err:\d{3}")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(E[-+]?\d+)?")
_DATE = re.compile(
    r"\d{1,4}([-/.]\d{1,4}){2}( \d\d:\d\d(:\d\d)?)?|\d{1,2}[-. ]+\w{3,4}\.?|\w{3,4}\.?[- ]\d\d"
)
_UNSAVED = re.compile("[?\ufffd]")


def looks_converted(before: str | None, after: str) -> bool:
    """Whether the program, and no person, seems to have made one text of the other. None is unknown."""
    if _ERROR.fullmatch(after):
        return True
    if before is None:
        return bool(_NUMBER.fullmatch(after) or _DATE.fullmatch(after) or _UNSAVED.search(after))
    if before.startswith(("=", "+", "-")) and _NUMBER.fullmatch(after) and not _NUMBER.fullmatch(before):
        return True
    if _NUMBER.fullmatch(before.upper()) and _NUMBER.fullmatch(after):
        return "E" in after or _value(before) == _value(after)
    if _DATE.fullmatch(after) and re.fullmatch(r"[^\s]*\d[^\s]*", before):
        return _shape(before) != _shape(after)
    # An encoding that lacks a letter gives a question mark for it.
    return (
        not before.isascii()
        and len(_UNSAVED.findall(after)) > len(_UNSAVED.findall(before))
        and (len(before) == len(after))
    )


def _value(number: str) -> float:
    return float(number.replace(",", "."))


def _shape(text: str) -> str:
    return re.sub(r"\d", "0", text)

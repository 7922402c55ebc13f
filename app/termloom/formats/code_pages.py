"""The encodings in which Windows, and so Excel's plain “CSV”, saves each language."""

from termloom.formats.languages import base_language
from termloom.formats.scripts import likely_script

ENCODING_NAMES = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "mac-roman": "Western (Mac)",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Chinese (GB18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}

_WESTERN = "cp1252"
_OF_SCRIPT = {
    "Latn": _WESTERN, "Cyrl": "cp1251", "Grek": "cp1253", "Hebr": "cp1255", "Arab": "cp1256", "Thai": "cp874",
    "Jpan": "cp932", "Hans": "gb18030", "Hant": "cp950", "Kore": "cp949",
}  # fmt: skip
_OF_LATIN_LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq sr tk",
    "cp1254": "az tr uz",
    "cp1257": "et lt lv",
    "cp1258": "vi",
}
_OF_LANGUAGE = {code: page for page, codes in _OF_LATIN_LANGUAGES.items() for code in codes.split()}


def code_pages(languages: tuple[str, ...]) -> list[str]:
    """English fits into all of them, so beside another language it points to none."""
    telling = [tag for tag in languages if base_language(tag) != "en"] or languages
    return list(dict.fromkeys(filter(None, map(_code_page, telling))))


def _code_page(tag: str) -> str | None:
    script = likely_script(tag)
    return _OF_LANGUAGE.get(base_language(tag), _WESTERN) if script == "Latn" else _OF_SCRIPT.get(script)

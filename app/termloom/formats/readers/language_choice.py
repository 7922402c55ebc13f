"""Match the languages that a file names with those that were asked for."""

from collections.abc import Collection

from termloom.formats.languages import UNDETERMINED, base_language, find_language
from termloom.formats.options import ReadOptions

# What a reader gives where the file names no language: the only one, or either half of a pair.
UNNAMED, SOURCE, TARGET = UNDETERMINED, "source", "target"
STAND_INS = (UNNAMED, SOURCE, TARGET)


def standard_tag(tag: str) -> str:
    """A tag that is no known language stays as it is, so that messages can show it."""
    return tag if tag in STAND_INS else find_language(tag) or tag.strip() or UNNAMED


def choose(tags: Collection[str], in_file: Collection[str], options: ReadOptions) -> list[tuple[str, str]]:
    """Pair an entry's standard tags with the languages that they are taken as, best match first."""
    if not options.languages:
        return [(tag, tag) for tag in tags]
    asked = {standard_tag(language): language for language in options.languages}
    in_file = {*in_file, *tags}
    return [
        (tag, language)
        for wanted, language in asked.items()
        for tag in _matches(wanted, [tag for tag in tags if tag == wanted or tag not in asked], in_file)
    ] + [(tag, language) for tag in tags if (language := _stood_for(tag, in_file, options))]


def _matches(wanted: str, tags: list[str], in_file: Collection[str]) -> list[str]:
    base = base_language(wanted)
    alike = sorted((tag for tag in tags if base_language(tag) == base), key=lambda tag: tag != wanted)
    if wanted == base:
        return alike
    if closest := [tag for tag in alike if tag in (wanted, base)]:
        return closest[:1]
    # In a file that has pt-BR, an entry with pt-PT alone is not yet translated into pt-BR.
    return [] if wanted in in_file else alike


def _stood_for(tag: str, in_file: Collection[str], options: ReadOptions) -> str | None:
    if tag not in STAND_INS:
        return None
    if tag != UNNAMED and len(options.languages) == 1 and tag != (options.side or SOURCE):
        return None
    named = {base_language(each) for each in in_file}
    free = [each for each in options.languages if base_language(standard_tag(each)) not in named]
    if not free:
        return None
    return free[-1] if tag == TARGET or (tag == UNNAMED and options.side == TARGET) else free[0]

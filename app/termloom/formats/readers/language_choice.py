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
    named = [(tag, asked[wanted]) for wanted in asked for tag in _matches(wanted, tags, asked, in_file)]
    free = [asked[wanted] for wanted in asked if not _matches(wanted, in_file, asked, in_file)]
    return named + [(tag, language) for tag in tags if (language := _stood_for(tag, free, options))]


def _matches(
    wanted: str, tags: Collection[str], asked: Collection[str], in_file: Collection[str]
) -> list[str]:
    base = base_language(wanted)
    exact = [wanted] if wanted in tags else []
    alike = [tag for tag in tags if base_language(tag) == base and tag not in asked]
    if wanted == base:
        return exact + alike
    if closest := exact or [tag for tag in alike if tag == base]:
        return closest
    # In a file that has pt-BR, an entry with pt-PT alone is not yet translated into pt-BR.
    return [] if wanted in in_file else alike


def _stood_for(tag: str, free: list[str], options: ReadOptions) -> str | None:
    """`free` holds the languages asked for that the file does not name."""
    if tag not in STAND_INS or not free:
        return None
    if tag == UNNAMED:
        language = options.languages[-1 if options.side == TARGET else 0]
        return language if language in free else None
    if len(options.languages) == 1 and tag != (options.side or SOURCE):
        return None
    return free[-1 if tag == TARGET else 0]

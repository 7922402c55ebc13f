"""Match the languages that a file names with those that were asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from termloom.formats.languages import UNDETERMINED, find_language, is_among, language_name
from termloom.formats.options import ReadOptions
from termloom.formats.records import Entry
from termloom.formats.scripts import known_script, likely_script
from termloom.formats.text import shortened

# What a reader gives where the file names no language: the only one, or either half of a pair.
UNNAMED, SOURCE, TARGET = UNDETERMINED, "source", "target"
STAND_INS = (UNNAMED, SOURCE, TARGET)

_SAMPLE_TERMS = 200


def standard_tag(tag: str) -> str:
    """A tag that is no known language stays as it is, so that messages can show it."""
    return tag if tag in STAND_INS else find_language(tag) or tag.strip() or UNNAMED


def serving(wanted: str, samples: Mapping[str, str]) -> list[str]:
    """Which of a file's standard tags, each with some of its text, may be taken as a language. Best first."""
    scripts = {tag: known_script(tag, text) for tag, text in samples.items() if is_among(tag, (wanted,))}
    script = known_script(wanted) or scripts.get(wanted)
    if script is None and (present := list(filter(None, scripts.values()))):
        # Two scripts never go into one lexicon.
        script = likely_script(wanted) if likely_script(wanted) in present else present[0]
    fitting = [tag for tag in scripts if tag == wanted or scripts[tag] in (script, None)]
    region = _region(wanted)
    # In a file that has pt-BR, an entry with pt-PT alone is not yet translated into pt-BR.
    if region and any(_region(tag) == region for tag in fitting):
        fitting = [tag for tag in fitting if _region(tag) in (region, None)]
    return sorted(fitting, key=lambda tag: (tag != wanted, _region(tag) != region, _region(tag) is not None))


class LanguageChoice:
    """For one file: which of its tags are taken as which language."""

    def __init__(self, options: ReadOptions, entries: Iterable[Entry]) -> None:
        self.options, samples = options, _samples(entries)
        asked = {standard_tag(language): language for language in options.languages}
        self.serving = {
            language: [tag for tag in serving(wanted, samples) if tag == wanted or tag not in asked]
            for wanted, language in asked.items()
        }
        self.in_file = list(samples)
        self.named = [tag for tag in samples if tag not in STAND_INS and find_language(tag)]
        self.of_entry = lru_cache(maxsize=4096)(self._of_entry)

    def warnings(self) -> Iterator[str]:
        for tag, language in self.of_entry(tuple(self.in_file)) if self.options.languages else ():
            wanted = standard_tag(language)
            if tag in STAND_INS:
                yield f"Terms whose language the file does not name are taken as {language_name(wanted)}."
            elif _region(tag) and _region(wanted) and _region(tag) != _region(wanted):
                yield f"The file has no {wanted}, so its terms in {tag} are taken instead."

    def _of_entry(self, tags: tuple[str, ...]) -> list[tuple[str, str]]:
        """Pair an entry's tags, as the file spells them, with the languages that they are taken as."""
        standard = {tag: standard_tag(tag) for tag in tags}
        if not self.options.languages:
            return list(standard.items())
        taken = [
            (tag, language)
            for language in self.serving
            for each in self._closest(language, standard.values())
            for tag in tags
            if standard[tag] == each
        ]
        return taken + [(tag, language) for tag in tags if (language := self._stood_for(standard[tag]))]

    def _closest(self, language: str, tags: Collection[str]) -> list[str]:
        present = [tag for tag in self.serving[language] if tag in tags]
        return present[:1] if _region(standard_tag(language)) else present

    def _stood_for(self, tag: str) -> str | None:
        free = [language for language, tags in self.serving.items() if not tags]
        if tag not in STAND_INS or not free:
            return None
        languages, side = self.options.languages, self.options.side
        if tag == UNNAMED:
            language = languages[-1 if side == TARGET else 0]
            return language if language in free else None
        if len(languages) == 1 and tag != (side or SOURCE):
            return None
        return free[-1 if tag == TARGET else 0]


def _samples(entries: Iterable[Entry]) -> dict[str, str]:
    """Each standard tag of the file, with the first of its terms."""
    texts: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for term in entry.terms:
            if len(texts[term.language]) < _SAMPLE_TERMS and term.text.strip():
                texts[term.language].append(shortened(term.text))
    samples: dict[str, str] = defaultdict(str)
    for tag in filter(texts.get, texts):
        samples[standard_tag(tag)] += " ".join(texts[tag])
    return samples


def _region(tag: str) -> str | None:
    return next((part for part in tag.split("-")[1:] if len(part) == 2 or part.isdecimal()), None)

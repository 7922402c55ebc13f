"""Give columns their roles by what their headings say: a language, a side, or only a kind."""

from termloom.formats.language_choice import serving, standard_tag
from termloom.formats.language_evidence import fits_better, votes_for, words_in
from termloom.formats.languages import find_language, is_among
from termloom.formats.options import Side
from termloom.formats.statuses import PREFERRED, UNMARKED, standing_of_word
from termloom.formats.table.columns import FIELD, Column, ColumnRole, Columns
from termloom.formats.table.headings import Heading, Kind, words_of
from termloom.formats.text import excerpt

_KINDS: tuple[Kind, ...] = ("term", "synonyms", "forbidden", "definition")


def take_by_name(columns: Columns) -> None:
    """The clearest names first, so that fr-CA is not given to fr-FR while it has a better owner."""
    _settle_neighbours_of_term(columns)
    languages = columns.languages
    tags = [(language, tag) for language in languages for tag in _tags_serving(columns, language)]
    sides: list[Side | None] = ["source", "target"] if len(languages) == 2 else [columns.options.side]
    for language, tag in tags:
        for kind in _KINDS:
            _take(columns, ColumnRole(kind, language), _headed(columns, kind, language=tag))
    for language, side in zip(languages, sides, strict=False):
        for kind in _KINDS if side else ():
            _take(columns, ColumnRole(kind, language), _headed(columns, kind, side=side))
    for language, tag in tags:
        _take_loosely_named(columns, ColumnRole("term", language), tag)
    for language in columns.languages_without_terms:
        if language == languages[0] or not columns.names_other_languages:
            _take(columns, ColumnRole("term", language), _headed(columns, "term"))
    for language in columns.languages_without_terms:
        _take_named_by_code(columns, language)
    _ask_about_approved_rival(columns)
    for kind in _KINDS[1:]:
        for column in _headed(columns, kind):
            if owner := _owner(columns, column):
                _take(columns, ColumnRole(kind, owner), [column])


def ask_about_last_synonyms(columns: Columns) -> None:
    """After both terms of a pair, plain "Synonyms" can be of either. Their words must bear the guess out."""
    terms = columns.taken_as("term")
    if len(columns.languages) != 2 or columns.languages_without_terms or columns.taken_as("language"):
        return
    for column in columns.taken_as("synonyms"):
        is_plain = column.heading == Heading("synonyms") and not columns.is_given(column)
        is_last = (
            column.index > terms[-1].index and sum(each.name == column.name for each in columns.all) == 1
        )
        if is_plain and is_last and not _fits_its_language(column, columns):
            roles = [ColumnRole("synonyms", each) for each in columns.languages]
            columns.ask(
                f"{column.title} holds {excerpt(column.content.telling[0])}. In which language is it?",
                column,
                {role.title: role for role in roles},
            )


def _fits_its_language(synonyms: Column, columns: Columns) -> bool:
    assert synonyms.role
    language = synonyms.role.language
    [other] = (each for each in columns.languages if each != language)
    # An abbreviation is in no language.
    text = " ".join(value for value in synonyms.content.telling if not (value.isascii() and value.isupper()))
    if not (words := words_in(text)):
        return True
    ours, theirs = (
        words & words_in(" ".join(columns.taken_as("term", each)[0].content.values))
        for each in (language, other)
    )
    return (votes_for(text, language, other).lead or len(ours) - len(theirs)) > 0


def _ask_about_approved_rival(columns: Columns) -> None:
    """Beside "Approved translation", the column "French" may hold what the reviewer corrected."""
    language = columns.languages[-1]
    taken = columns.taken_as("term", language)[:1] if len(columns.languages) == 2 else []
    for column in _headed(columns, "term", side="target") if taken and not columns.options.columns else ():
        mark = standing_of_word(column.heading.mark) if column.heading else None
        if mark in (UNMARKED, PREFERRED) and column.content.filled and not columns.is_given(taken[0]):
            columns.ask_for_terms(language, [*taken, column])


def _settle_neighbours_of_term(columns: Columns) -> None:
    headings = [column.heading for column in columns.all]
    has_target = any(each and each.side == "target" for each in headings)
    for column in columns.free if Heading("term") in headings else ():
        name = column.name.casefold()
        if name == "source" and column.kind == "term" and not has_target:
            # Beside "term", and with no "target", "source" says where the term was found.
            column.role, column.heading = FIELD, Heading("ignore")
        elif name in ("concept", "entry") and headings.count(Heading("term")) > 1:
            # Beside "term", "concept" says which terms belong together.
            column.heading = Heading("id")


def _tags_serving(columns: Columns, language: str) -> list[str]:
    samples: dict[str, str] = {}
    for column in columns.all:
        if column.language:
            samples[column.language] = samples.get(column.language, "") + " ".join(
                column.content.values[:200]
            )
    wanted, asked = standard_tag(language), set(map(standard_tag, columns.languages))
    return [tag for tag in serving(wanted, samples) if tag == wanted or tag not in asked]


def _headed(
    columns: Columns, kind: Kind, language: str | None = None, side: Side | None = None
) -> list[Column]:
    """The free columns whose names say just this. Where a name has a language, its side does not count."""
    return [
        column
        for column in columns.free
        if (heading := column.heading)
        and heading.is_sure
        and (heading.kind, heading.language) == (kind, language)
        and (language or heading.side == side)
    ]


def _take(columns: Columns, role: ColumnRole, fitting: list[Column]) -> None:
    if role.kind in ("term", "definition") and fitting:
        if role in columns.roles:
            return
        first, *rest = fitting
        # Termbases repeat a language's column for each of its synonyms.
        repeats = [each for each in rest if first.holds_terms and words_of(each.name) == words_of(first.name)]
        fitting = [first, *repeats]
        if rival := next((each for each in rest if each not in repeats and each.content.filled), None):
            columns.warnings.append(f"Both {first} and {rival} could be {role}. The first is taken.")
    for column in fitting:
        column.role = role


def _take_loosely_named(columns: Columns, role: ColumnRole, tag: str) -> None:
    """Such as "English wording": the language, and words that Termloom does not know."""
    fitting = [each for each in columns.free if each.kind == "term" and each.language == tag]
    if role not in columns.roles and len({tuple(words_of(each.name)) for each in fitting}) > 1:
        columns.ask_for_terms(role.language, fitting)
    else:
        _take(columns, role, fitting)


def _take_named_by_code(columns: Columns, language: str) -> None:
    """A name such as "id" or "def" is a language's code only if that language has no other column."""
    for column in columns.free:
        tag = find_language(column.name)
        if tag and is_among(tag, (language,)) and not column.language and not column.content.are_ids:
            column.role, column.heading = ColumnRole("term", language), Heading("term", language)
            return


def _owner(columns: Columns, column: Column) -> str | None:
    """The language of the terms that a plain "Synonyms" or "Definition" goes with, if they are read."""
    terms = [each for each in columns.all if each.holds_terms or each.heading == Heading("term")]
    if len(terms) < 2:
        return columns.languages[0]
    before = [each for each in terms if each.index < column.index]
    is_repeated = sum(each.name == column.name for each in columns.all) > 1
    if before and (is_repeated or len(before) < len(terms)):
        owner = before[-1]
    elif column.kind == "forbidden" or _are_translations(column, terms):
        owner = terms[-1]
    else:
        owner = _source(columns, terms)
    return owner.role.language if owner.role and owner.is_read else None


def _source(columns: Columns, terms: list[Column]) -> Column:
    if len(columns.languages) > 1 or columns.options.side != "target":
        return next(iter(columns.taken_as("term", columns.languages[0])), terms[0])
    # A target lexicon's column can be the only one that holds terms, beside a "name" or a "label".
    has_source = any(each.holds_terms and not each.is_read for each in terms) or any(
        each.heading and each.heading.side for each in terms
    )
    unread = [each for each in terms if not each.is_read]
    return unread[0] if has_source and unread else next((each for each in terms if each.is_read), terms[0])


def _are_translations(synonyms: Column, terms: list[Column]) -> bool:
    """At the end of a row, the synonyms of either language would stand in the same place."""
    last = terms[-1]
    language = last.role.language if last.role else last.language
    return synonyms.kind == "synonyms" and fits_better(
        synonyms.content.values, terms[0].content.values, language or ""
    )

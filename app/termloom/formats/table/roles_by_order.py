"""Where no heading names a language's terms, take the columns that could hold terms in their order."""

from termloom.formats.language_evidence import fits_better
from termloom.formats.table.columns import Column, ColumnRole, Columns


def take_by_order(columns: Columns) -> None:
    missing = columns.languages_without_terms
    if not missing or columns.questions or columns.names_other_languages or _is_term_a_row(columns):
        return
    candidates = _candidates(columns, len(missing))
    has_header = any(column.name for column in columns.all)
    # A target lexicon could be the first column, before its definitions, or the second, after its sources.
    if len(candidates) > len(missing) and (has_header or columns.options.side == "target"):
        columns.ask_for_terms(missing[0], candidates)
        return
    guesses = []
    for column, language in zip(candidates, missing, strict=False):
        if rivals := [each for each in candidates[len(missing) :] if _is_rival(each, column, language)]:
            columns.ask_for_terms(language, [column, *rivals])
            return
        column.role = ColumnRole("term", language)
        guesses.append(f"{column} as the {column.role.title}s")
    if guesses and len(columns.all) > 1:
        columns.warnings.append(f"Going by order alone, Termloom takes {' and '.join(guesses)}.")


def _candidates(columns: Columns, needed: int) -> list[Column]:
    """Numbers are never a term's translation. Codes and statuses are terms only where nothing else is."""
    unknown = [each for each in columns.free if each.heading is None and each.content.values]
    if len(columns.all) == 1:
        return [each for each in columns.free if each.heading is None]
    candidates = [each for each in unknown if not each.content.are_numbers]
    for column in list(candidates):
        content = column.content
        is_coded = content.are_ids and len(content.telling) > 1
        if is_coded or (
            len(candidates) > needed and (content.are_ids or content.are_flags or content.are_statuses)
        ):
            candidates.remove(column)
    return candidates


def _is_term_a_row(columns: Columns) -> bool:
    """Whether one column of terms has one of several languages beside it, as in "id, language, term"."""
    named = [each for each in columns.free if each.kind == "language"]
    return len(named) == len(columns.taken_as("term")) == 1 and named[0].content.are_languages(
        columns.languages[:1]
    )


def _is_rival(spare: Column, column: Column, language: str) -> bool:
    """A column of comments can be in the right language too, but has gaps or longer texts."""

    def length(each: Column) -> float:
        return sum(map(len, each.content.values)) / len(each.content.values)

    is_alike = spare.content.filled >= 0.8 * column.content.filled and length(spare) < 2 * length(column)
    return is_alike and fits_better(spare.content.values, column.content.values, language)

"""What one row of a working copy asks for, given its concept as it is now."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from termloom.bulk.changes import downloading, rules
from termloom.bulk.changes.snapshots import ConceptNow
from termloom.bulk.changes.wishes import Alteration, Aspect, Values, Wish
from termloom.errors import InvalidInput
from termloom.formats import clean, clean_prose, clean_term
from termloom.formats.field_meanings import says_do_not_translate
from termloom.formats.placeholders import Placeholders, is_sign
from termloom.formats.text import excerpt
from termloom.formats.working_copy import columns, keys
from termloom.formats.working_copy.columns import FieldColumn
from termloom.formats.working_copy.conversions import looks_converted
from termloom.formats.working_copy.matching import MatchedRow
from termloom.formats.writers.excel import MAX_CELL_LENGTH
from termloom.store import About, Side

_YES = {"x", "y", "yes", "ok", "1", "true", "✓", "✔"}
_NO = {"", "n", "no", "0", "false", "-"}
_STATE_IS_NOT_READ = f"“{columns.STATE}” is not read. Reopen or retire terms on the Dictionary page."


def wish_of(row: MatchedRow, now: ConceptNow, revision: int, target_language: str) -> Wish | None:
    """None if there is nothing to do. `revision` is that of the download, for a row that has lost its key."""
    present = downloading.cells_of(now)
    seen = row.key.stamp.revision if row.key else revision
    wish = replace(now.wish(seen), line=row.line, problem=row.problem)
    try:
        edited = {
            column: clean_prose(cell)
            for column, cell in row.edited.items()
            if keys.digest(cell) != keys.digest(present.get(column, ""))
        }
        draft = _approved_draft(row) if now.side is Side.SOURCE else ""
        if draft and draft != present[columns.TRANSLATION]:
            edited[columns.TRANSLATION] = draft
            wish = replace(wish, remark="From the draft’s cell." if columns.DRAFT in row.edited else "")
        wish = replace(wish, alterations=list(_alterations(edited, now)))
        _require_typed(edited, present)
        _require_terms(wish, target_language)
    except InvalidInput as error:
        return replace(wish, problem=str(error))
    if not wish.alterations:
        is_in_vain = row.has_new_state and clean(row.cells[columns.STATE]) != present[columns.STATE]
        return replace(wish, problem=_STATE_IS_NOT_READ) if is_in_vain else None
    return replace(wish, problem=rules.CHANGED_MEANWHILE) if _is_stale(row, now, present, seen) else wish


def _approved_draft(row: MatchedRow) -> str:
    """A translation that was typed goes before the draft. So does one that was there already."""
    draft, mark = (clean(row.cells.get(column, "")) for column in (columns.DRAFT, columns.APPROVE))
    if not draft or clean(row.cells.get(columns.TRANSLATION, "")):
        return ""
    if mark.casefold() not in _YES | _NO:
        raise InvalidInput(f"“{columns.APPROVE}” has {excerpt(mark)}. Type x there, or leave it empty.")
    is_edited = columns.DRAFT in row.edited
    if is_edited and looks_converted(None, draft):
        raise InvalidInput(
            f"The spreadsheet program may have turned the draft into {excerpt(draft)}. "
            f"If you mean it, type it under “{columns.TRANSLATION}”."
        )
    return clean_term(draft) if mark.casefold() in _YES or (is_edited and not mark) else ""


def _alterations(edited: Mapping[str, str], now: ConceptNow) -> Iterator[Alteration]:
    if columns.TERM in edited:
        if not (label := clean_term(edited[columns.TERM])):
            raise InvalidInput("A term cannot be empty. Retire it on the Dictionary page instead.")
        yield Alteration(Aspect.TERM, (now.label,), (label,))
    translations = _translations(edited, now) if now.side is Side.SOURCE else now.translations
    if (translations[:1], set(translations)) != (now.translations[:1], set(now.translations)):
        yield Alteration(Aspect.TRANSLATIONS, now.translations, translations)
    if columns.DEFINITION in edited:
        old, new = (tuple(filter(None, [text])) for text in (now.definition, edited[columns.DEFINITION]))
        yield Alteration(Aspect.DEFINITION, old, new)
    for column, cell in edited.items():
        if (field := FieldColumn.named(column)) and (about := downloading.owners(now.side).get(field.owner)):
            is_of_translation = field.owner == columns.OF_TRANSLATION
            term = next(iter(translations), "") if is_of_translation else now.term_in(about)
            before, after = now.field(field.name, about, term), columns.parted(cell)
            if after and not term and about is not About.CONCEPT:
                raise InvalidInput(f"It has no translation that could have the field “{field.name}”.")
            if set(before) != set(after):
                yield Alteration(Aspect.FIELD, before, after, field.name, about, term)


def _translations(edited: Mapping[str, str], now: ConceptNow) -> Values:
    stored = now.term_in(About.TARGET)
    cell = edited.get(columns.TRANSLATION, stored)
    # A download writes this cell as it is, so a bar that was there already is part of the term.
    first = (cell,) if "|" in stored or "|" not in cell else columns.parted(cell)
    others = columns.parted(edited[columns.OTHERS]) if columns.OTHERS in edited else now.translations[1:]
    return tuple(dict.fromkeys(filter(None, map(clean_term, (*first, *others)))))


def _require_terms(wish: Wish, language: str) -> None:
    """Translators also use the cell for a remark, such as "???"."""
    for aspect, before, after, *_ in wish.alterations:
        for text in after if aspect is Aspect.TRANSLATIONS else ():
            is_remark = (
                is_sign(text)
                or says_do_not_translate(text)
                or Placeholders().holds(text, language, wish.label)
            )
            if is_remark and text not in (*before, wish.label):
                raise InvalidInput(
                    f"{excerpt(text)} looks like a remark, and not like a translation. "
                    "If you mean it, enter it on the term’s page."
                )


def _require_typed(edited: Mapping[str, str], present: Mapping[str, str]) -> None:
    for column, cell in edited.items():
        if column not in (columns.DRAFT, columns.APPROVE) and looks_converted(present.get(column, ""), cell):
            raise InvalidInput(
                f"The spreadsheet program seems to have made {excerpt(cell)} of what was under “{column}”. "
                "If you mean it, make this change in Termloom."
            )
        if len(present.get(column, "")) > MAX_CELL_LENGTH:
            raise InvalidInput(f"“{column}” is too long for a spreadsheet. Change it in Termloom.")


def _is_stale(row: MatchedRow, now: ConceptNow, present: Mapping[str, str], seen: int) -> bool:
    """A cell that is now as the row has it is no conflict, so a file can be uploaded a second time."""
    if row.key is None:
        return now.side is Side.TARGET or now.version > seen
    compared = {*present, *row.cells} - {columns.ID, columns.STATE, columns.DRAFT, columns.APPROVE}
    approved = clean(row.cells.get(columns.TRANSLATION, "")) or row.cells.get(columns.DRAFT, "")
    cells = row.cells | ({columns.TRANSLATION: approved} if approved else {})
    return any(
        not row.key.held(column, present.get(column, ""))
        and (column not in cells or keys.digest(cells[column]) != keys.digest(present.get(column, "")))
        for column in compared
    )

"""Find what a person has changed in a working copy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO

from sqlalchemy.orm import Session

from termloom import projects
from termloom.bulk.changes import downloading, edited_rows, previews, rules, snapshots
from termloom.bulk.changes.wishes import Wish
from termloom.errors import InvalidInput, UserError
from termloom.formats import clean, language_name
from termloom.formats.text import shortened
from termloom.formats.working_copy import columns, matching, reading
from termloom.formats.working_copy.matching import MatchedRow
from termloom.lexicon import lookup
from termloom.projects import termbase
from termloom.store import Project, Side, User
from termloom.store.batches import in_batches
from termloom.store.tables.mass_changes import MassChange, Means


def preview(session: Session, project: Project, user: User, name: str, stream: IO[bytes]) -> MassChange:
    with _on_disk(stream) as path:
        return _preview(session, project, user, name, path)


def is_own(session: Session, project: Project, stream: IO[bytes]) -> bool:
    """Whether the file is a working copy of this termbase. The stream is left at its start."""
    with _on_disk(stream) as path:
        stamp = reading.stamp_of(path, project.languages)
    stream.seek(0)
    # A sibling's counts, and is then refused. As a seed list, it would bring that language's drafts and keys.
    return stamp is not None and any(
        stamp.project in _sides(each) for each in termbase.members(session, project)
    )


@contextmanager
def _on_disk(stream: IO[bytes]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="termloom-") as folder:
        with (path := Path(folder, "file")).open("wb") as file:
            copyfileobj(stream, file)
        yield path


def _sides(project: Project) -> dict[str, Side]:
    return {downloading.stamp_of(project, side).project: side for side in Side}


def _preview(session: Session, project: Project, user: User, name: str, path: Path) -> MassChange:
    projects.require_active(project)
    copy = reading.read(path, project.languages)
    previews.require_few_enough(len(copy.rows))
    sides = {_sides(project).get(stamp.project) for stamp in copy.stamps}
    if len(sides) > 1 or (side := sides.pop()) is None:
        for sibling in termbase.siblings(session, project):
            if all(stamp.project in _sides(sibling) for stamp in copy.stamps):
                language = language_name(sibling.target_language)
                raise InvalidInput(
                    f"This spreadsheet is from another project, the {language} one. Upload it there."
                )
        raise InvalidInput(
            "This spreadsheet has rows from another project or language, or from both lexicons. "
            "Upload each download in the project that it came from."
        )
    rows = matching.matched(copy.rows)
    wishes = _wishes(session, project, side, rows, min(stamp.revision for stamp in copy.stamps))
    notes = []
    if same := len(rows) - len(wishes):
        notes.append(
            f"{same:,} of the file’s {len(rows):,} rows {'asks' if same == 1 else 'ask'} for no change."
        )
    if copy.other_columns:
        notes.append(f"These columns are not read: “{'”, “'.join(copy.other_columns[:10])}”.")
    title = shortened(PureWindowsPath(name).name) or "Spreadsheet"
    return previews.create(
        session, project, user, wishes, means=Means.SPREADSHEET, side=side, title=title, notes=notes
    )


def _wishes(
    session: Session, project: Project, side: Side, rows: Sequence[MatchedRow], revision: int
) -> list[Wish]:
    wishes, by_concept = [], defaultdict(list)
    for row in rows:
        try:
            by_concept[row.key.concept_id if row.key else _concept_named(session, project, side, row)].append(
                row
            )
        except UserError as error:
            wishes.append(_flagged(row, revision, f"{error} Import new terms on the overview."))
    edited = [
        id
        for id, its in by_concept.items()
        if any(row.edited or row.problem or row.has_new_state for row in its)
    ]
    for batch in in_batches(edited):
        found = snapshots.of(session, project, side, batch)
        for id in batch:
            its = by_concept[id]
            if id not in found:
                wishes.append(_flagged(its[0], revision, rules.GONE))
                continue
            asked = [edited_rows.wish_of(row, found[id], revision, project.target_language) for row in its]
            if wish := next(filter(None, asked), None):
                if any(each is None or each.alterations != wish.alterations for each in asked):
                    lines = ", ".join(str(row.line) for row in its[:5])
                    wish = replace(wish, problem=f"Rows {lines} are about this term, and differ. Keep one.")
                wishes.append(wish)
    return sorted(wishes, key=lambda wish: wish.line or 0)


def _concept_named(session: Session, project: Project, side: Side, row: MatchedRow) -> int:
    term, id = (clean(row.cells.get(column, "")) for column in (columns.TERM, columns.ID))
    if side is Side.SOURCE:
        return lookup.one_source(session, project, term, id).id
    return lookup.concept_with_id(session, project, side, id).id


def _flagged(row: MatchedRow, seen: int, problem: str) -> Wish:
    label = row.cells.get(columns.TERM) or next(filter(clean, row.cells.values()), "")
    return Wish(None, shortened(label), (), seen, line=row.line, problem=problem)

"""Put concepts in a working copy: a spreadsheet to edit and upload again."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from termloom.bulk.changes import previews, snapshots
from termloom.bulk.changes.snapshots import ConceptNow
from termloom.candidates import first_offers
from termloom.formats.working_copy import columns, keys, writing
from termloom.formats.working_copy.columns import FieldColumn
from termloom.formats.working_copy.keys import Stamp
from termloom.store import About, Project, Side, State

# A spreadsheet with more columns than `workbook_worker.MAX_COLUMNS` could not be read back.
MAX_FIELD_COLUMNS = 200


def stamp_of(project: Project, side: Side) -> Stamp:
    """Two installations give their projects the same ids, but hardly make them in the same instant."""
    return Stamp(keys.project_tag(f"{project.id} {project.created_at.timestamp()} {side}"), project.revision)


def workbook(
    session: Session, project: Project, side: Side, ids: Sequence[int], *, with_drafts: bool
) -> bytes:
    previews.require_few_enough(len(ids))
    stamp, with_drafts = stamp_of(project, side), with_drafts and side is Side.SOURCE
    rows = {now.id: cells_of(now) for now in snapshots.in_order(session, project, side, ids)}
    if with_drafts:
        open_ids = [id for id, cells in rows.items() if cells[columns.STATE] == State.OPEN]
        for id, text in first_offers.of(session, project, open_ids):
            rows[id][columns.DRAFT] = text
    names = [columns.ID, columns.TERM]
    if side is Side.SOURCE:
        names += [columns.TRANSLATION, *([columns.DRAFT, columns.APPROVE] * with_drafts), columns.OTHERS]
    fields = sorted({name for cells in rows.values() for name in cells if FieldColumn.named(name)})
    names += [columns.STATE, columns.DEFINITION, *fields[:MAX_FIELD_COLUMNS]]
    languages = {columns.TERM: project.language(side), columns.TRANSLATION: project.target_language}
    headings = {name: f"{name} ({languages[name]})" if name in languages else name for name in names}
    return writing.write(stamp, headings, rows.items())


def cells_of(now: ConceptNow) -> dict[str, str]:
    """By column."""
    state = now.state or ("translated" if now.translations else "open")
    cells = {
        columns.ID: now.public_id,
        columns.TERM: now.label,
        columns.STATE: "retired" if now.retired else state,
        columns.DEFINITION: now.definition,
    }
    if now.side is Side.SOURCE:
        cells[columns.TRANSLATION] = now.term_in(About.TARGET)
        cells[columns.OTHERS] = columns.joined(now.translations[1:])
    for owner, about in owners(now.side).items():
        term = now.term_in(about)
        if term or about is About.CONCEPT:
            for name in dict(now.details.fields(about, term)):
                cells[str(FieldColumn(owner, name))] = columns.joined(now.field(name, about, term))
    return cells


def owners(side: Side) -> dict[str, About]:
    """What each kind of field column is about."""
    of_both = {columns.OF_CONCEPT: About.CONCEPT, columns.OF_TERM: About(side.value)}
    return of_both | ({columns.OF_TRANSLATION: About.TARGET} if side is Side.SOURCE else {})

"""The edits that add and remove details. They are logged and carried out like any other edit of a lexicon."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import bindparam, func, insert, literal, select, update
from sqlalchemy.orm import Session

from termloom.details import reading, values
from termloom.details.values import Detail
from termloom.errors import InvalidInput
from termloom.formats import clean_prose, clean_term
from termloom.formats.fields import MAX_NAME_LENGTH
from termloom.store import About, Concept, DetailKind, Edit, Operation, Pair, Project, StoredDetail

_IDENTITY = "concept_id", *Detail._fields
_ADD = insert(StoredDetail)
_REMOVE = (
    update(StoredDetail)
    .filter_by(**{name: bindparam(f"its_{name}") for name in _IDENTITY})
    .where(func.coalesce(StoredDetail.project_id, 0) == bindparam("its_project"), ~StoredDetail.removed)
    .values(removed=True, removed_by=bindparam("remover"))
)


def addition(project: Project, concept_id: int, detail: Detail) -> Edit:
    return Edit(
        operation=Operation.DETAIL_ADDED,
        concept_id=concept_id,
        detail=detail.columns(project.id),
        after=str(detail),
    )


def removal(project: Project, concept_id: int, detail: Detail) -> Edit:
    return Edit(
        operation=Operation.DETAIL_REMOVED,
        concept_id=concept_id,
        detail=detail.columns(project.id),
        before=str(detail),
    )


def reversal(edit: Edit) -> Edit:
    """The edit that undoes an addition or a removal."""
    was_added = edit.operation is Operation.DETAIL_ADDED
    return Edit(
        operation=Operation.DETAIL_REMOVED if was_added else Operation.DETAIL_ADDED,
        concept_id=edit.concept_id,
        detail=edit.detail,
        before=edit.after,
        after=edit.before,
    )


def field_edits(
    session: Session, project: Project, concept_ids: Sequence[int], name: str, text: str
) -> list[Edit]:
    """What gives these concepts this one text in a field of the whole concept. An empty text clears it."""
    wanted = checked(values.field(name, text), may_be_empty=True)
    stored, edits = reading.of_many(session, project, concept_ids), []
    for id in concept_ids:
        present = [values.field(*each) for each in stored[id].fields() if each.name == wanted.name]
        edits += [removal(project, id, each) for each in present if each != wanted]
        edits += [addition(project, id, wanted)] if wanted.text and wanted not in present else []
    return edits


def respelling_edits(
    session: Session, project: Project, respelt: Mapping[tuple[int, str], str]
) -> list[Edit]:
    """What gives each new translation the fields of the one it replaces, named by concept and spelling."""
    stored = reading.with_translations(session, project, {concept_id for concept_id, _ in respelt})
    return [
        addition(project, concept_id, values.field(*each, About.TARGET, new))
        for (concept_id, old), new in respelt.items()
        for each in stored[concept_id].fields(About.TARGET, old)
        if each not in stored[concept_id].fields(About.TARGET, new)
    ]


def checked(detail: Detail, *, may_be_empty: bool = False) -> Detail:
    """As a person gave it, cleaned as a file's would be."""
    term, name = clean_term(detail.term), clean_term(detail.name)
    text = clean_prose(detail.text) if detail.kind is DetailKind.FIELD else clean_term(detail.text)
    if detail.kind is DetailKind.FIELD and not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput(f"A field needs a name, of at most {MAX_NAME_LENGTH} characters.")
    if detail.kind is DetailKind.FIELD and not (text or may_be_empty):
        raise InvalidInput(f"The field “{name}” needs a text.")
    if (detail.kind is DetailKind.FORBIDDEN and not term) or (detail.kind is DetailKind.PARENT and not text):
        raise InvalidInput("A forbidden term or a parent cannot be empty.")
    return detail._replace(term=term, name=name, text=text)


def carry_out(session: Session, edits: Iterable[Edit]) -> None:
    """For `lexicon.edits.carry_out`, which passes it all kinds of edits."""
    added, removed = [], []
    for edit in edits:
        if edit.operation is Operation.CORRECTED:
            _follow_correction(session, edit)
        elif edit.detail:
            row = edit.detail | {"concept_id": edit.concept_id}
            if edit.operation is Operation.DETAIL_ADDED:
                added.append(row)
            else:
                which = {f"its_{name}": row[name] for name in _IDENTITY}
                removed.append(which | {"its_project": row["project_id"] or 0, "remover": edit.import_id})
    for statement, rows in (_REMOVE, removed), (_ADD, added):
        if rows:
            session.connection().execute(statement, rows)


def _follow_correction(session: Session, edit: Edit) -> None:
    """A term keeps its fields under its new spelling."""
    paired = select(Pair.concept_id).filter_by(term_id=edit.term_id)
    own_lexicon = select(Concept.lexicon_id).filter_by(id=edit.concept_id).scalar_subquery()
    # Set if it is a target term, like that of each detail that is about one.
    project_id = select(Project.id).filter_by(target_lexicon_id=own_lexicon).scalar_subquery()
    its_fields = update(StoredDetail).filter_by(kind=DetailKind.FIELD, term=edit.before)
    its_fields = its_fields.where(
        StoredDetail.concept_id.in_(paired.union(select(literal(edit.concept_id)))),
        StoredDetail.project_id.is_not_distinct_from(project_id),
    )
    session.connection().execute(its_fields.values(term=edit.after))

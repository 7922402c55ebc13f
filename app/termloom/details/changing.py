"""The edits that add and remove details. They are logged and carried out like any other edit of a lexicon."""

from collections.abc import Iterable

from sqlalchemy import Integer, Text, bindparam, exists, func, insert, select, update
from sqlalchemy.orm import Session

from termloom.details.values import Detail
from termloom.errors import InvalidInput
from termloom.formats import clean_prose, clean_term
from termloom.formats.fields import MAX_NAME_LENGTH
from termloom.store import Concept, DetailKind, Edit, Operation, Pair, Project, StoredDetail, Term
from termloom_models.text import fold

_IDENTITY = "concept_id", *Detail._fields
_ADD = insert(StoredDetail)
_REMOVE = (
    update(StoredDetail)
    .filter_by(**{name: bindparam(f"its_{name}") for name in _IDENTITY})
    .where(func.coalesce(StoredDetail.project_id, 0) == bindparam("its_project"), ~StoredDetail.removed)
    .values(removed=True, removed_by=bindparam("remover"))
)

_OWNER = bindparam("owner", type_=Integer)
_OLD, _NEW = bindparam("old", type_=Text), bindparam("new", type_=Text)
_ITS_LEXICON = select(Concept.lexicon_id).filter_by(id=_OWNER).correlate(None).scalar_subquery()
# A term keeps its fields under its new spelling. Those of a target term are its project's.
_RESPELL_FIELDS = (
    update(StoredDetail)
    .filter_by(kind=DetailKind.FIELD, term=_OLD)
    .where(
        StoredDetail.concept_id.in_(
            select(Pair.concept_id).filter_by(term_id=bindparam("corrected")).union(select(_OWNER))
        ),
        StoredDetail.project_id.is_not_distinct_from(
            select(Project.id).filter_by(target_lexicon_id=_ITS_LEXICON).scalar_subquery()
        ),
    )
    .values(term=_NEW)
)
# A parent keeps the children that name it by its term, unless that names another concept too.
_RESPELL_LINKS = (
    update(StoredDetail)
    .filter_by(kind=DetailKind.PARENT, search_key=_OLD)
    .where(
        exists().where(Term.id == bindparam("corrected"), Term.preferred),
        exists().where(Concept.id == StoredDetail.concept_id, Concept.lexicon_id + 0 == _ITS_LEXICON),
        ~exists().where(Concept.lexicon_id == _ITS_LEXICON, Concept.own_id == _OLD),
        ~exists().where(
            Term.lexicon_id == _ITS_LEXICON,
            Term.folded == bindparam("folded"),
            Term.text == _OLD,
            Term.preferred,
        ),
    )
    .values(text=_NEW, search_key=_NEW)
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
    added, removed, corrections = [], [], []
    for edit in edits:
        if edit.operation is Operation.CORRECTED:
            spellings = {"old": edit.before, "folded": fold(edit.before or ""), "new": edit.after}
            corrections.append(spellings | {"owner": edit.concept_id, "corrected": edit.term_id})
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
    # The details of the same action name their terms as they were spelt before it.
    for statement in (_RESPELL_FIELDS, _RESPELL_LINKS) if corrections else ():
        session.connection().execute(statement, corrections)

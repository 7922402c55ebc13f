"""Narrow a list of concepts by their details."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, func, select, true
from sqlalchemy.orm import Session

from termloom.details import hierarchy, reading
from termloom.details.reading import in_force
from termloom.formats import clean_prose, clean_term
from termloom.store import Concept, DetailKind, Project, Side, StoredDetail

MAX_CHOICES = 200
_MAX_CHOICE_LENGTH = 80


class DetailMark(StrEnum):
    """The concept has a forbidden term, or is not to be translated."""

    FORBIDDEN = DetailKind.FORBIDDEN.value
    DO_NOT_TRANSLATE = DetailKind.DO_NOT_TRANSLATE.value


@dataclass(frozen=True)
class DetailFilter:
    """All that is set must hold. It is false if nothing is."""

    # The name of a field of the concept, or of any of its terms; and the field's whole text.
    field: str = ""
    value: str = ""
    # The id or preferred term of a concept: that one and all below it.
    branch: str = ""
    mark: DetailMark | None = None

    def __bool__(self) -> bool:
        return bool(self.field or self.branch or self.mark)

    def holds_for(
        self, session: Session, project: Project, side: Side, concept_id: SQLColumnExpression[int]
    ) -> ColumnElement[bool]:
        """Raises `NotFound` if the branch is no concept of that side."""
        having = select(StoredDetail.concept_id).where(in_force(project.id)).correlate(None)
        sets = []
        if self.field:
            with_field = having.filter_by(kind=DetailKind.FIELD, name=clean_term(self.field))
            sets.append(with_field.filter_by(text=clean_prose(self.value)) if self.value else with_field)
        if self.mark:
            sets.append(having.filter_by(kind=DetailKind(self.mark)))
        if self.branch:
            root = hierarchy.meant(session, project, side, self.branch)
            sets.append(hierarchy.branch(root.lexicon_id, root.id))
        return and_(true(), *(concept_id.in_(each) for each in sets))

    def texts_in(
        self, session: Session, project: Project, concept_ids: Sequence[int]
    ) -> dict[int, list[str]]:
        """What these concepts have in the field that is filtered by."""
        name, found = (
            clean_term(self.field),
            reading.of_many(session, project, concept_ids if self.field else ()),
        )
        return {id: [each.text for each in its.all if each.name == name] for id, its in found.items()}


ANY_DETAILS = DetailFilter()


@dataclass(frozen=True)
class FilterMenu:
    """What there is to choose from, beside a filter that is in use."""

    chosen: DetailFilter
    names: list[str]
    texts: list[str]


def menu(session: Session, project: Project, side: Side, chosen: DetailFilter) -> FilterMenu:
    return FilterMenu(
        chosen,
        field_names(session, project, side),
        field_values(session, project, side, clean_term(chosen.field)) if chosen.field else [],
    )


def field_names(session: Session, project: Project, side: Side) -> list[str]:
    """Those in use, the most frequent first."""
    return _most_frequent(session, _fields(project, side, StoredDetail.name))


def field_values(session: Session, project: Project, side: Side, name: str) -> list[str]:
    """The short texts of a field, the most frequent first."""
    is_short = func.length(StoredDetail.text) <= _MAX_CHOICE_LENGTH
    texts = _fields(project, side, StoredDetail.text).where(StoredDetail.name == name, is_short)
    return _most_frequent(session, texts)


def _fields(project: Project, side: Side, column: SQLColumnExpression[str]) -> Select[str]:
    return (
        select(column)
        .join(Concept, Concept.id == StoredDetail.concept_id)
        .where(Concept.lexicon_id + 0 == project.lexicon_id(side), ~Concept.retired)
        .where(StoredDetail.kind == DetailKind.FIELD, in_force(project.id))
        .group_by(column)
        .order_by(func.count().desc(), column)
    )


def _most_frequent(session: Session, texts: Select[str]) -> list[str]:
    return list(session.scalars(texts.limit(MAX_CHOICES)))

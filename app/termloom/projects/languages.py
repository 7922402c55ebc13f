"""Add a target language to a termbase, as a new project on the same source lexicon."""

from sqlalchemy import CompoundSelect, insert, literal, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import applying, log
from termloom.errors import Conflict
from termloom.formats import language_name, language_tag
from termloom.lexicon import shared_source
from termloom.projects import lifecycle, termbase
from termloom.store import Change, Concept, DetailKind, Project, StoredDetail


def add(
    session: Session, project: Project, language: str, slug: str | None = None, name: str | None = None
) -> Project:
    """The new project has every source concept open, the default settings and no members."""
    tag = language_tag(language)
    projects.lock(session, project)
    for each in termbase.members(session, project):
        if each.target_language == tag:
            refusal = f"These source terms already have a project for {language_name(tag)}: “{each.slug}”."
            session.rollback()
            raise Conflict(refusal)
    stem = project.slug.removesuffix(f"-{project.target_language.lower()}")
    title = project.name.removesuffix(f" ({language_name(project.target_language)})")
    sibling = lifecycle.insert(
        session,
        slug or projects.free_slug(session, f"{stem}-{tag}"),
        (project.source_language, tag),
        name or f"{title} ({language_name(tag)})",
        project.source_lexicon_id,
    )
    applying.open_all(session, sibling)
    _copy_history(session, project, sibling)
    applying.apply(session, sibling, filter(None, session.scalars(_with_history(sibling))))
    session.commit()
    return sibling


def _copy_history(session: Session, project: Project, sibling: Project) -> None:
    """Each log holds the source's whole history, which take-backs and releases go by."""
    table = Change.metadata.tables[Change.__tablename__]
    copied = [column for column in table.c if column.name not in ("id", "project_id")]
    entries = select(literal(sibling.id), *copied).where(
        table.c.project_id == project.id, shared_source.is_shared(project), log.stands(Change)
    )
    session.connection().execute(
        insert(table).from_select([table.c.project_id, *copied], entries.order_by(table.c.id))
    )
    sibling.revision = project.revision


def _with_history(project: Project) -> CompoundSelect[int | None]:
    """The ids of the source concepts that may be more than simply open."""
    marked = select(StoredDetail.concept_id).filter_by(kind=DetailKind.DO_NOT_TRANSLATE).join(Concept)
    marked = marked.where(Concept.lexicon_id == project.source_lexicon_id)
    return select(Change.concept_id).filter_by(project_id=project.id).union(marked)

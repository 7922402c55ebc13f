"""What an import means for the other projects on the same source lexicon."""

from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.decisions import applying, log
from termloom.errors import Conflict
from termloom.lexicon import edits, shared_source
from termloom.projects import counts, termbase
from termloom.store import Edit, FileImported, Import, Job, JobKind, JobState, Project
from termloom.store.tables.work import SOURCE_ROLES


def concerned(session: Session, project: Project, upload: Import) -> list[Project]:
    return termbase.siblings(session, project) if upload.role in SOURCE_ROLES else []


def count_shown(session: Session, project: Project, upload: Import) -> None:
    """In the commit that shows the import's own concepts."""
    for sibling in concerned(session, project, upload):
        counts.add(sibling, counts.of_concepts_from(session, sibling, upload))


def follow(
    session: Session,
    project: Project,
    upload: Import,
    concept_ids: Collection[int],
    changes: Sequence[Edit],
    *,
    is_first: bool,
) -> None:
    """Bring them up to date with one batch of an import or of its take-back, in the same commit."""
    siblings = concerned(session, project, upload)
    shared = shared_source.among(session, project, changes) if siblings else []
    for sibling in siblings:
        # An undo names the entry that it takes back, which is another one in each log.
        own = edits.undos_of(session, sibling.id, upload, concept_ids) if upload.taken_back_at else shared
        log.append(session, sibling, [entry_for(session, sibling, upload), *own] if is_first else own)
        applying.apply(session, sibling, {edit.concept_id or 0 for edit in own})


def entry_for(session: Session, project: Project, upload: Import) -> FileImported:
    """What this project's log is to say of the import, or of its take-back."""
    logged = select(FileImported.id).filter_by(project_id=project.id, import_id=upload.id)
    return FileImported(
        import_id=upload.id, undoes_id=session.scalar(logged) if upload.taken_back_at else None
    )


def require_none_under_way(session: Session, project: Project) -> None:
    running = select(Job.id).filter_by(kind=JobKind.IMPORT, state=JobState.RUNNING)
    if session.scalar(running.where(Job.project_id.in_(termbase.ids(project)))):
        raise Conflict("Another import is under way. Try again when it has finished.")


def name_of(upload: Import, project: Project) -> str:
    """To start a message with. The reader may not be a member of the project that has the file."""
    return (
        f"“{upload.file_name}”" if upload.project_id == project.id else "A file of another language's project"
    )

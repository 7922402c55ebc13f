"""Delete a project, and leave its siblings whole."""

from sqlalchemy import delete, exists, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from termloom.errors import Conflict
from termloom.projects import locking, termbase
from termloom.store import Import, Job, JobState, Lexicon, Project, Side
from termloom.store.database import is_deadlock
from termloom.store.tables.work import SOURCE_ROLES, UNFINISHED

ATTEMPTS = 5


def remove(session: Session, project: Project) -> None:
    """Its lexicons go with it, unless another project has them."""
    for _ in range(ATTEMPTS):
        try:
            _remove(session, project)
            return
        except OperationalError as error:
            # The worker writes rows without the lock, and so may hold some that are yet to be deleted.
            if not is_deadlock(error):
                raise
            session.rollback()
    raise Conflict("The project is too busy to be deleted just now. Try again in a moment.")


def _remove(session: Session, project: Project) -> None:
    locking.lock(session, project)
    if siblings := termbase.siblings(session, project):
        _hand_over_imports(session, project, heir=siblings[0])
    lexicon_ids = [project.lexicon_id(side) for side in Side]
    session.execute(delete(Project).filter_by(id=project.id))
    shared = exists().where(Lexicon.id.in_([Project.source_lexicon_id, Project.target_lexicon_id]))
    session.execute(delete(Lexicon).where(Lexicon.id.in_(lexicon_ids), ~shared))
    session.commit()


def _hand_over_imports(session: Session, project: Project, heir: Project) -> None:
    """The siblings' logs name the imports that changed the source, and its hidden rows hide behind them."""
    begun = select(Import).join(Import.job).where(Job.state != JobState.QUEUED)
    uploads = session.scalars(
        begun.where(Import.project_id == project.id, Import.role.in_(SOURCE_ROLES))
    ).all()
    if any(
        each.finished_up_to is not None or (each.job and each.job.state in UNFINISHED) for each in uploads
    ):
        session.rollback()
        raise Conflict(
            "An import is changing the source terms, which other languages share. "
            "Delete the project when it has finished."
        )
    for upload in uploads:
        session.execute(update(Job).filter_by(id=upload.job_id).values(project_id=heir.id))
        upload.project_id = heir.id
        if upload.role.is_bilingual:
            _forget_translations(upload)
    session.flush()


def _forget_translations(upload: Import) -> None:
    """The heir's managers may not have been members of the deleted project."""
    upload.file_name = "a deleted project's seed list"
    if upload.job:
        upload.job.reason, upload.job.error = upload.file_name, upload.job.error and "It failed."
    if upload.report:
        new_terms = {Side.SOURCE.value: upload.report["new_terms"].get(Side.SOURCE, 0)}
        upload.report = {"added": 0, "drafts": 0, "skipped": 0, "release": None, "new_terms": new_terms}

"""The models that a project keeps: their files, and clearing away the old ones."""

from tempfile import TemporaryFile

from sqlalchemy import delete, exists, select, union
from sqlalchemy.orm import Session

import termloom_models
from termloom.store import Decision, Extent, Job, JobKind, Project, Status, TrainedModel, files
from termloom.store.tables.bulk import Bulk
from termloom.store.tables.work import UNFINISHED
from termloom.training import schedule, shortlists

# The live model is one of them, however old it is.
MODELS_KEPT = 5
RUNS_KEPT = 100

# The last model that this process made, with all that it has counted, by its job's `workflow_id`.
_in_memory: dict[str, termloom_models.Model] = {}


def save(session: Session, project: Project, ranker: termloom_models.Model) -> int:
    """Returns the file's id."""
    with TemporaryFile() as file:
        ranker.save(file)
        file.seek(0)
        return files.save(session, project.id, file)


def load(session: Session, model: TrainedModel) -> termloom_models.Model:
    with files.on_disk(session, model.file_id or 0) as path, path.open("rb") as file:
        return termloom_models.load(file)


def remember(job: Job, ranker: termloom_models.Model) -> None:
    release()
    _in_memory[job.workflow_id] = ranker


def recall(session: Session, model: TrainedModel) -> termloom_models.Model:
    """As `load`, but without the wait if this process made the model last."""
    return _in_memory.get(model.job.workflow_id) or load(session, model)


def release() -> None:
    _in_memory.clear()


def prune(session: Session, project: Project) -> None:
    """Keep the shortlists that apply, the newest files, and the figures of the newest runs."""
    awaited = set(session.scalars(select(Job.chosen_model_id).where(Job.state.in_(UNFINISHED))))
    spare = select(TrainedModel).where(
        TrainedModel.project_id == project.id, TrainedModel.file_id.is_not(None)
    )
    spare = spare.where(TrainedModel.id != (project.live_model_id or 0)).order_by(TrainedModel.id.desc())
    models = session.scalars(spare).all()
    kept = [model for model in models if model.kept]
    # Or a few minutes of updates would push out every full run.
    older_updates = [model for model in kept if model.job.is_update][1:]
    newest = [model for model in kept if model not in older_updates][: MODELS_KEPT - 1]
    shortlists.remove_unused(session, project)
    for model in models:
        if model not in newest and model.id not in awaited:
            _remove_file(session, model)
    _forget_old_runs(session, project)


def discard(session: Session, model: TrainedModel) -> None:
    """Remove what an interrupted attempt at a run left."""
    shortlists.remove_unused(session, session.get_one(Project, model.project_id))
    _remove_file(session, model)
    session.delete(model)
    session.commit()


def _forget_old_runs(session: Session, project: Project) -> None:
    """A run stays while its model has a file, or is named by a decision, a bulk accept or a status."""
    runs = schedule.runs(project).with_only_columns(Job.id)
    oldest_kept, oldest_full = (
        session.scalar(each.offset(RUNS_KEPT - 1).limit(1))
        for each in (runs, runs.where(Job.extent == Extent.FULL))
    )
    if oldest_kept is None:
        return
    named = union(
        *(select(table.model_id).filter_by(project_id=project.id) for table in (Decision, Bulk, Status))
    )
    needed = exists().where(
        TrainedModel.job_id == Job.id, TrainedModel.file_id.is_not(None) | TrainedModel.id.in_(named)
    )
    old = select(Job.id).filter_by(project_id=project.id, kind=JobKind.TRAIN).where(Job.id < oldest_kept)
    old = old.where((Job.extent != Extent.FULL) | (Job.id < (oldest_full or 0)))
    # Found first, so that SQLite's one writer is not held while the decisions are read.
    ids = session.scalars(old.where(Job.state.not_in(UNFINISHED), ~needed).limit(RUNS_KEPT)).all()
    session.execute(delete(Job).where(Job.id.in_(ids)))
    session.commit()


def _remove_file(session: Session, model: TrainedModel) -> None:
    if model.file_id:
        model.record = None
        files.remove(session, model.file_id)

"""The ways in which a model goes live: a full run, an update, and a manager's switch to a kept model.

All leave the last step uncommitted, for the caller to commit with the job's end.
"""

from collections.abc import Mapping

from sqlalchemy.orm import Session

import termloom_models
from termloom import projects
from termloom.candidates import unmatched
from termloom.candidates.ranking import Ranked
from termloom.errors import Conflict
from termloom.project_settings import ProjectSettings
from termloom.store import Extent, Job, Project, Side, TrainedModel
from termloom.store.postgres import stop_reading
from termloom.training import (
    comparing,
    doubts,
    memory_usage,
    model_files,
    quick_ranking,
    schedule,
    shortlists,
    snapshot,
    usage,
)
from termloom.training.snapshot import Snapshot
from termloom_models import Task
from termloom_models.garbage_collection import without_garbage_collection
from termloom_models.model import Progress

# The share of the progress bar that fitting takes; ranking the open terms takes the rest.
FITTING = 0.75
UNUSABLE = termloom_models.ModelFormatError, termloom_models.EncoderError


class RunOutdated(Exception):
    """A file or another method came during the run, which should start again."""


def train(session: Session, project: Project, job: Job, progress: Progress) -> None:
    if job.model:
        model_files.discard(session, job.model)
    schedule.require_ready(session, project)
    progress(0.0, "Reading the terms")
    data = snapshot.take(session, project)
    settings = project.settings
    task = data.task_for_drafts if settings.drafts or data.task.memory else data.task
    session.refresh(job)
    if job.is_update and _update(session, project, job, task, data, progress):
        return
    job.extent = Extent.FULL
    model_files.release()
    stop_reading(session)
    if quick_ranking.is_wanted(project, data):
        progress(0.0, "Finding the first candidates")
        quick_ranking.store(session, project, job, data)

    def fitting(done: float, stage: str) -> None:
        progress(done * FITTING, stage)
        # Files tend to come in a row, and nobody wants to wait for a model of the first two.
        if schedule.is_outdated(session, job):
            raise RunOutdated
        stop_reading(session)

    def ranking(done: float, stage: str) -> None:
        progress(FITTING + (1 - FITTING) * done, stage)

    try:
        ranker = termloom_models.fit(task, fitting, method=settings.method, drafts=settings.drafts)
    except termloom_models.TrainingError as error:
        raise Conflict(str(error)) from error
    model = _store(
        session, project, job, settings, ranker, comparing.HeldOutRanks.of_run(ranker.report, data)
    )
    _judge(session, project, model, data, ranking)
    best = {} if model.held_back else shortlists.store(session, model, ranker, data, ranking)
    _store_findings(session, project, ranker, data)
    if not model.held_back:
        _go_live(session, project, model, best)


@without_garbage_collection()
def _update(
    session: Session, project: Project, job: Job, task: Task, data: Snapshot, progress: Progress
) -> bool:
    """Have the live model learn what is new. False, with nothing stored, if that takes a full run."""
    if (live := schedule.model_to_update(session, project)) is None:
        return False
    settings = project.settings
    progress(0.1, "Learning from the latest decisions")
    try:
        before = model_files.recall(session, live)
        stop_reading(session)
        updated = termloom_models.update(before, task, method=settings.method)
    except (*UNUSABLE, termloom_models.TrainingError):
        return False
    if updated is None:
        return False
    measured = comparing.HeldOutRanks.of_run(updated.model.report, data)
    # Only a full run can tell whether suspect pairs do harm, and be held back if they do.
    if comparing.suspect_seeds(measured, live, data):
        return False
    record = comparing.HeldOutRanks.of(live).continued_by(measured)
    model = _store(session, project, job, settings, updated.model, record)
    best = shortlists.store_changed(
        session, model, updated, live.job.revision, data, lambda done, stage: progress((1 + done) / 2, stage)
    )
    _store_findings(session, project, updated.model, data)
    _go_live(session, project, model, best)
    return True


def _store_findings(
    session: Session, project: Project, ranker: termloom_models.Model, data: Snapshot
) -> None:
    doubts.store(session, project, ranker.report)
    for side, terms in (Side.SOURCE, data.task.sources), (Side.TARGET, data.task.targets):
        usage.update(session, project, side, data.texts[side], terms)
    if memory := data.task.memory:
        memory_usage.update(session, project, memory, data.memory_edition, data.task.sources)


def switch(session: Session, project: Project, model_id: int, progress: Progress) -> None:
    if model_id == project.live_model_id:
        return
    model = schedule.kept_model(session, project, model_id)
    progress(0.0, f"Loading model {model.id}")
    data = snapshot.take(session, project)
    try:
        best = shortlists.store(session, model, model_files.load(session, model), data, progress)
    except UNUSABLE as error:
        raise Conflict(str(error)) from error
    if 2 * sum(ranked is None for ranked in best.values()) > len(best):
        raise Conflict("The target lexicon has changed so much that it has no candidates for most terms.")
    _go_live(session, project, model, best)
    # Or the next run would bring back the method that the manager has just turned away from.
    project.settings = project.settings.updated(model.trained_with)


def _store(
    session: Session,
    project: Project,
    job: Job,
    settings: ProjectSettings,
    ranker: termloom_models.Model,
    record: comparing.HeldOutRanks,
) -> TrainedModel:
    report = ranker.report
    model = TrainedModel(
        project_id=project.id,
        job_id=job.id,
        file_id=model_files.save(session, project, ranker),
        method=str(settings.method),
        trained_with=settings.method_values(),
        understated=report.understated,
        seed_pairs=report.seed_pairs,
        calibrated=report.calibrated,
        answerable_share=report.answerable_share,
        draft_top1=report.draft_top1,
        top1=report.top1,
        top10=report.top10,
        record=vars(record),
    )
    session.add(model)
    session.commit()
    model_files.remember(job, ranker)
    return model


def _judge(
    session: Session, project: Project, model: TrainedModel, data: Snapshot, progress: Progress
) -> None:
    """Hold a clearly worse model back, provided that the live one can carry on."""
    live = session.get(TrainedModel, project.live_model_id or 0)
    if live is None:
        if fault := comparing.suspect_seeds(comparing.HeldOutRanks.of(model), None, data):
            model.remark = f"{fault} It went live all the same, because there is no other model."
        session.commit()
        return
    comparison = comparing.compare(model, live)
    decline = str(comparison) if comparison and comparison.clearly_worse else None
    if fault := comparing.suspect_seeds(comparing.HeldOutRanks.of(model), live, data) or decline:
        excuse = (
            _change_of_method(live, model)
            or comparing.out_of_date(live, model, data)
            or _carry_on(session, live, data, progress)
        )
        model.held_back = excuse is None
        model.remark = f"{fault} It went live all the same, because {excuse}." if excuse else fault
    else:
        comparing.pass_on_yardstick(model, live)
    model.comparison = vars(comparison) if comparison else None
    session.commit()


def _change_of_method(live: TrainedModel, model: TrainedModel) -> str | None:
    return None if live.has_method(model.trained_with) else "a manager changed the method"


def _carry_on(session: Session, live: TrainedModel, data: Snapshot, progress: Progress) -> str | None:
    """Have the live model rank today's open terms, or say why it cannot."""
    try:
        shortlists.store(session, live, model_files.load(session, live), data, progress)
    except UNUSABLE:
        return f"model {live.id} can no longer be loaded"
    projects.lock(session, session.get_one(Project, live.project_id))
    shortlists.adopt(session, live)
    return None


def _go_live(
    session: Session, project: Project, model: TrainedModel, best: Mapping[int, Ranked | None]
) -> None:
    projects.lock(session, project)
    project.live_model_id = model.id
    shortlists.adopt(session, model)
    unmatched.bring_back(session, project, {id: ranked for id, ranked in best.items() if ranked})

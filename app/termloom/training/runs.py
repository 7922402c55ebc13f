"""A training run: fit a model, store its shortlists, make it live, and clear away what it replaces."""

from collections.abc import Callable
from tempfile import TemporaryFile

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

import termloom_models
from termloom.curation import comebacks, projects
from termloom.curation.candidates import Ranked
from termloom.errors import Conflict
from termloom.store import Job, Model, Project, Shortlist, Side, files
from termloom.training import doubts, schedule, serving, snapshot, usage
from termloom.training.precedents import Precedents
from termloom.training.snapshot import Snapshot
from termloom_models.corpora.concordance import SharedContext

BATCH = 500
MODEL_FILES_KEPT = 3
# The share of the progress bar that fitting takes; ranking the open terms takes the rest.
FITTING = 0.75

Progress = Callable[[float, str], None]


class Outdated(Exception):
    """A file or another method came during the run, which should start again."""


def train(session: Session, project: Project, job: Job, progress: Progress) -> None:
    """Leaves the switch to the new model uncommitted, for the caller to commit with the job's end."""
    if job.model:
        _discard(session, job.model)
    schedule.require_ready(session, project)
    progress(0.0, "Reading the terms")
    data = snapshot.take(session, project)

    def fitting(done: float, stage: str) -> None:
        progress(done * FITTING, stage)
        # Files tend to come in a row, and nobody wants to wait for a model of the first two.
        if schedule.is_outdated(session, job):
            raise Outdated

    try:
        ranker = termloom_models.fit(data.task, fitting, method=projects.method_of(project))
    except termloom_models.TrainingError as error:
        raise Conflict(str(error)) from error
    model = _store(session, project, job, ranker)
    best = _store_shortlists(session, model, ranker, data, progress)
    doubts.store(session, project, ranker.report, data)
    for side, terms in (Side.SOURCE, data.task.sources), (Side.TARGET, data.task.targets):
        usage.update(session, project, side, data.texts[side], terms)
    projects.lock(session, project)
    project.live_model_id = model.id
    comebacks.bring_back(session, project, best)


def prune(session: Session, project: Project) -> None:
    """Keep the live model's shortlists and the newest files. Every run keeps its figures."""
    spare = select(Model).where(Model.project_id == project.id, Model.file_id.is_not(None))
    spare = spare.where(Model.id != (project.live_model_id or 0)).order_by(Model.id.desc())
    for age, model in enumerate(session.scalars(spare).all(), 1):
        _delete_shortlists(session, model)
        if age >= MODEL_FILES_KEPT and model.file_id:
            files.remove(session, model.file_id)


def _store(session: Session, project: Project, job: Job, ranker: termloom_models.Model) -> Model:
    with TemporaryFile() as file:
        ranker.save(file)
        file.seek(0)
        file_id = files.save(session, project.id, file)
    report = ranker.report
    model = Model(
        project_id=project.id,
        job_id=job.id,
        file_id=file_id,
        method=str(projects.method_of(project)),
        understated=report.understated,
        seed_pairs=report.seed_pairs,
        calibrated=report.calibrated,
        top1=report.top1,
        top10=report.top10,
    )
    session.add(model)
    session.commit()
    return model


def _store_shortlists(
    session: Session, model: Model, ranker: termloom_models.Model, data: Snapshot, progress: Progress
) -> dict[int, Ranked]:
    """Returns the best candidate of each term, by concept id."""
    precedents = Precedents(data.translated_terms)
    terms = list((data.open_terms | data.unmatched_terms).items())
    context = SharedContext(data.task, [text for _, text in terms]).of if data.task.corpora else None
    best: dict[int, Ranked] = {}
    for start in range(0, len(terms), BATCH):
        progress(FITTING + (1 - FITTING) * start / len(terms), f"Ranking {len(terms):,} open terms")
        batch = dict(terms[start : start + BATCH])
        rankings = serving.rank(
            ranker, list(batch.values()), serving.SHORTLIST, lambda _: data.target_ids, context
        )
        rows = [
            {
                "model_id": model.id,
                "concept_id": concept_id,
                "source_text": text,
                "best_score": ranking[0].score if ranking else 0.0,
                "candidates": ranking,
                "similar": precedents.of(text),
            }
            for (concept_id, text), ranking in zip(batch.items(), rankings, strict=True)
        ]
        session.execute(insert(Shortlist), rows)
        session.commit()
        best |= {
            concept_id: ranking[0] for concept_id, ranking in zip(batch, rankings, strict=True) if ranking
        }
    return best


def _discard(session: Session, model: Model) -> None:
    """Remove what an interrupted attempt at the same job left."""
    _delete_shortlists(session, model)
    if model.file_id:
        files.remove(session, model.file_id)
    session.delete(model)
    session.commit()


def _delete_shortlists(session: Session, model: Model) -> None:
    some = select(Shortlist.concept_id).filter_by(model_id=model.id).limit(BATCH)
    while ids := session.scalars(some).all():
        session.execute(
            delete(Shortlist).where(Shortlist.model_id == model.id, Shortlist.concept_id.in_(ids))
        )
        session.commit()

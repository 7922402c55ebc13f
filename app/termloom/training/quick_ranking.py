"""Candidates to start on while a large project's first model trains.

They belong to a model that has no file and never goes live, so only the annotation screen shows them.
"""

from itertools import islice

from sqlalchemy.orm import Session

from termloom import projects
from termloom.candidates.ranking import Ranked
from termloom.store import Extent, Job, JobKind, JobState, Project, TrainedModel, now
from termloom.training import shortlists
from termloom.training.precedents import PrecedentFinder
from termloom.training.snapshot import Snapshot
from termloom_models.methods.default.quick import rank_quickly

# With fewer terms on both sides together, the model itself is soon there.
LARGE = 4000
# The first ones of the file. That is more than a team decides while a model trains.
TERMS_RANKED = 1000


def is_wanted(project: Project, data: Snapshot) -> bool:
    return project.live_model_id is None and len(data.task.sources) + len(data.task.targets) >= LARGE


def store(session: Session, project: Project, run: Job, data: Snapshot) -> None:
    terms = dict(islice(data.open_terms.items(), TERMS_RANKED))
    suggested = rank_quickly(data.task, list(terms.values()), shortlists.LENGTH)
    rankings = {
        concept_id: [
            Ranked(text, round(score, 4), data.target_terms[text][1], data.target_terms[text][0])
            for text, score in candidates
            if text in data.target_terms
        ]
        for concept_id, candidates in zip(terms, suggested, strict=True)
    }
    if not any(rankings.values()):
        return
    job = Job(project_id=project.id, kind=JobKind.TRAIN, extent=Extent.QUICK, revision=run.revision)
    job.state, job.finished_at = JobState.DONE, now()
    model = TrainedModel(project_id=project.id, job=job, method="quick", seed_pairs=len(data.task.seeds))
    model.calibrated = model.understated = False
    precedents = PrecedentFinder(data.translated_terms)
    rows = [shortlists.row(id, terms[id], ranking, precedents) for id, ranking in rankings.items()]
    projects.lock(session, project)
    session.add(model)
    session.flush()
    shortlists.write(session, model, rows)
    shortlists.adopt(session, model)
    session.commit()

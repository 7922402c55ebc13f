"""Candidates to start on while a large project's first model trains.

They belong to a model that has no file and never goes live, so only the annotation screen shows them.
"""

from itertools import islice

from sqlalchemy.orm import Session

import termloom_models
from termloom import projects
from termloom.candidates.ranking import Ranked
from termloom.store import Extent, Job, JobKind, JobState, Project, TrainedModel, now
from termloom.training import shortlists
from termloom.training.precedents import PrecedentFinder
from termloom.training.snapshot import Snapshot
from termloom_models.drafting.model import DraftingModel
from termloom_models.methods.default.quick import rank_quickly
from termloom_models.numerics.arrays import even_sample

# With fewer terms on both sides together, the model itself is soon there.
LARGE = 4000
# The first ones of the file. That is more than a team decides while a model trains.
TERMS_RANKED = 1000
# Drafts are slower to make, and to decide on.
TERMS_DRAFTED = 400
PAIRS_FOR_DRAFTS = 1500
# For each open term. With fewer, the lexicon lacks most answers, and drafts are the better start.
FEWEST_FREE_TARGETS = 0.25


def is_wanted(project: Project, data: Snapshot) -> bool:
    is_large = len(data.task.sources) + len(data.task.targets) >= LARGE
    return is_large and bool(data.open_terms) and project.live_model_id is None


def store(session: Session, project: Project, run: Job, data: Snapshot) -> None:
    can_draft = project.settings.drafts and data.task.seeds
    rankings = _drafted(data) if can_draft and _lacks_free_targets(data) else _from_lexicon(data)
    if not any(rankings.values()):
        return
    job = Job(project_id=project.id, kind=JobKind.TRAIN, extent=Extent.QUICK, revision=run.revision)
    job.state, job.finished_at = JobState.DONE, now()
    model = TrainedModel(project_id=project.id, job=job, method="quick", seed_pairs=len(data.task.seeds))
    model.calibrated = model.understated = False
    precedents = PrecedentFinder(data.translated_terms)
    rows = [shortlists.row(id, data.open_terms[id], ranking, precedents) for id, ranking in rankings.items()]
    projects.lock(session, project)
    session.add(model)
    session.flush()
    shortlists.write(session, model, rows)
    shortlists.adopt(session, model)
    session.commit()


def _lacks_free_targets(data: Snapshot) -> bool:
    task = data.task
    free = set(task.targets).difference(target for _, target in [*task.seeds, *task.taken])
    return len(free) < FEWEST_FREE_TARGETS * len(data.open_terms)


def _from_lexicon(data: Snapshot) -> dict[int, list[Ranked]]:
    terms = dict(islice(data.open_terms.items(), TERMS_RANKED))
    suggested = rank_quickly(data.task, list(terms.values()), shortlists.LENGTH)
    return {
        concept_id: [
            Ranked(text, round(score, 4), data.target_terms[text][1], data.target_terms[text][0])
            for text, score in candidates
            if text in data.target_terms
        ]
        for concept_id, candidates in zip(terms, suggested, strict=True)
    }


def _drafted(data: Snapshot) -> dict[int, list[Ranked]]:
    terms, task = dict(islice(data.open_terms.items(), TERMS_DRAFTED)), data.task
    seeds = [task.seeds[row] for row in even_sample(len(task.seeds), PAIRS_FOR_DRAFTS).tolist()]
    sample = termloom_models.Task(task.languages, list(terms.values()), [], seeds, task.rejected)
    drafter = DraftingModel.quick(sample)
    suggested = drafter.suggest(sample.sources, shortlists.LENGTH)
    return {
        concept_id: shortlists.lines(drafter, text, drafts, data.target_terms, ())
        for (concept_id, text), drafts in zip(terms.items(), suggested, strict=True)
    }

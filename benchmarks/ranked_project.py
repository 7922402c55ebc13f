"""A throwaway project whose live model has the given first choices, with no training."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert
from sqlalchemy.orm import Session

from termloom import projects
from termloom.accounts import users
from termloom.candidates.ranking import Ranked
from termloom.formats import clean_term, write_tsv
from termloom.imports import uploads
from termloom.imports.choices import ImportChoices
from termloom.jobs import running
from termloom.lexicon import lookup
from termloom.settings import Settings
from termloom.store import (
    Database,
    FileRole,
    Job,
    JobKind,
    JobState,
    Origin,
    Project,
    Shortlist,
    Side,
    Term,
    TrainedModel,
    User,
)
from termloom.training import shortlists
from termloom_models import Task

# By source term: the top candidate and its score.
FirstChoices = Mapping[str, tuple[str, float]]


@contextmanager
def ranked_project(task: Task, first_choices: FirstChoices) -> Iterator[tuple[Session, Project, User]]:
    with TemporaryDirectory() as folder:
        database = Database(Settings(data_dir=Path(folder), database_url=None))
        database.migrate()
        with database.session() as session:
            project = projects.create(session, "benchmark", task.languages)

            def load(role: FileRole, header: list[str], rows: Iterable[Sequence[str]]) -> None:
                content = io.BytesIO("".join(write_tsv(header, rows)).encode())
                upload = uploads.receive(session, project, role, "terms.tsv", content, ImportChoices())
                uploads.start(session, project, upload)
                running.run(database, upload.job_id or 0)
                session.expire_all()

            load(FileRole.SOURCE, ["id", "term"], ((str(n), term) for n, term in enumerate(task.sources)))
            load(FileRole.TARGET, ["id", "term"], ((str(n), term) for n, term in enumerate(task.targets)))
            if task.seeds:
                load(FileRole.SEED, ["source", "target"], task.seeds)
            _go_live(session, project, first_choices)
            yield session, project, users.create(session, "reviewer", None, is_admin=True)
        database.engine.dispose()


def _go_live(session: Session, project: Project, first_choices: FirstChoices) -> None:
    job = Job(project_id=project.id, kind=JobKind.TRAIN, state=JobState.DONE)
    model = TrainedModel(
        project_id=project.id, job=job, method="default", seed_pairs=0, calibrated=True, understated=False
    )
    session.add(model)
    session.flush()
    sources = dict(
        session.execute(lookup.columns_in_use(project, Side.SOURCE, Term.text, Term.concept_id)).all()
    )
    targets = dict(session.execute(lookup.columns_in_use(project, Side.TARGET, Term.text, Term.id)).all())
    rows = [
        {
            "model_id": model.id,
            "concept_id": sources[clean_term(source)],
            "source_text": clean_term(source),
            "best_score": score,
            "candidates": [Ranked(clean_term(target), score, Origin.LEXICON, targets[clean_term(target)])],
            "similar": [],
        }
        for source, (target, score) in first_choices.items()
    ]
    session.execute(insert(Shortlist), rows)
    project.live_model_id = model.id
    shortlists.adopt(session, model)
    session.commit()

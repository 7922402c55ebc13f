"""Release 0.1.0 kept each setting in a column, and of a model's method only a label."""

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from termloom import projects
from termloom.folders import MIGRATIONS
from termloom.settings import Settings
from termloom.store import Database, TrainedModel, now

CHOSEN = {
    "candidates_shown": 4,
    "retrain_after_decisions": 0,
    "retrain_after_minutes": 90,
    "queue_order": "file",
    "needs_review": True,
    "blind_percent": 15,
    "method": "lsa+ica",
    "encoder": "some/modèle",
    "reduction": "nmf",
    "gram_schmidt": False,
    "features": "context",
    "association": "odds",
    "window": 11,
    "dimensions": 40,
}
BOLLEGALA = {"method": "bollegala", "reduction": "svd"}
LABELS = {
    "default": {"method": "default", "encoder": ""},
    "default (/models/a (new), b)": {"method": "default", "encoder": "/models/a (new), b"},
    "encoder (some/model)": {"method": "encoder", "encoder": "some/model"},
    "spelling": {"method": "spelling"},
    "bollegala (svd)": BOLLEGALA | {"features": "characters", "gram_schmidt": True},
    "bollegala (svd, context, no Gram–Schmidt)": BOLLEGALA | {"features": "context", "gram_schmidt": False},
    "word-spaces (some/model)": {"method": "word-spaces"},
    "lsa": {"method": "lsa", "association": ""},
    "standard+ica (pmi)": {"method": "standard+ica", "association": "pmi"},
}


def fill(connection):
    def insert(table, **values):
        connection.execute(sa.Table(table, sa.MetaData(), autoload_with=connection).insert().values(values))

    names = {"slug": "med", "name": "Med", "source_language": "en", "target_language": "fr"}
    insert(
        "projects", id=1, archived=False, created_at=now(), revision=0, major_revision=0, **names, **CHOSEN
    )
    for id, label in enumerate(LABELS, 1):
        job = {"workflow_id": str(id), "kind": "train", "reason": "", "state": "done", "stage": "Done"}
        insert(
            "jobs", id=id, project_id=1, progress=1, created_at=now(), revision=0, last_decision_id=0, **job
        )
        flags = dict.fromkeys(("calibrated", "understated", "held_back"), False)
        insert("models", id=id, project_id=1, job_id=id, method=label, seed_pairs=0, **flags)


@pytest.mark.on("sqlite", "postgres")
def test_settings_and_the_methods_of_models_are_kept(backend, settings, tmp_path, request):
    url = request.getfixturevalue("postgres").new_database() if backend == "postgres" else None
    database = Database(Settings(data_dir=tmp_path, database_url=url))
    with database.engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0004")
        fill(connection)
    database.migrate()
    with database.session() as session:
        assert projects.named(session, "med").settings.values().items() >= CHOSEN.items()
        models = session.scalars(sa.select(TrainedModel))
        assert {model.method: model.trained_with for model in models} == LABELS
    database.engine.dispose()

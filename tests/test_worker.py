"""A real worker, and its records in DBOS."""

from copy import copy
from itertools import pairwise

from sqlalchemy import create_engine, text

from termloom import projects
from termloom.training import schedule
from tests.support.background import afresh
from tests.support.installation import eventually, has_ended


def test_a_worker_keeps_order_frees_its_queue_forgets_old_records_and_ends_with_its_parent(
    installation, small
):
    dbos = create_engine(f"{small.database.url}.jobs", isolation_level="AUTOCOMMIT")

    def sql(statement, **parameters):
        with dbos.connect() as connection:
            result = connection.execute(text(statement), parameters)
            return result.scalar() if result.returns_rows else result.rowcount

    projects.change(small.session, small.project, projects.Changes(retrain_after_decisions=2))
    elsewhere = copy(small)
    elsewhere.project = projects.create(small.session, "other", ("en", "fr"))
    imports = [elsewhere.queue_import("source", f"term {number}\n").job for number in range(8)]
    installation.server = installation.start("worker")
    afresh(small, lambda: small.project.live_model_id == 1 and all(job.finished for job in imports))
    assert all(earlier.finished_at <= later.started_at for earlier, later in pairwise(imports))

    # As if the disk had been full just when DBOS wanted to record the end of that run.
    stranded = "UPDATE workflow_status SET status = 'PENDING' WHERE name = 'job' AND status = 'SUCCESS'"
    afresh(small, lambda: sql(stranded))
    small.decide("fever", "accept", "fièvre")
    small.decide("cough", "accept", "toux")
    afresh(small, lambda: small.project.live_model_id == 2)
    assert schedule.latest_run(small.session, small.project).model.seed_pairs == 2

    assert "Model 3 is live" in installation.call("train", "med")
    last = schedule.latest_run(small.session, small.project).workflow_id
    aged = "UPDATE workflow_status SET completed_at = completed_at - 3600000 WHERE workflow_uuid = :id"
    afresh(small, lambda: sql(f"{aged} AND status = 'SUCCESS'", id=last))
    for table in "workflow_status", "operation_outputs", "workflow_input":
        left = f"SELECT count(*) FROM {table} WHERE workflow_uuid = :id"
        afresh(small, lambda left=left: sql(left, id=last) == 0)
    dbos.dispose()

    worker = installation.worker()
    installation.server.kill()
    eventually(lambda: has_ended(worker))

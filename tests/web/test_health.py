from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from termloom.jobs import presence
from termloom.store import now

pytestmark = pytest.mark.on("sqlite", "postgres")


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/api/v1/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(sample.value for sample in samples if (sample.name, sample.labels) == (name, labels))


def test_readiness_follows_the_worker(client_of, database):
    def readiness():
        answer = client_of(None).get("/readyz")
        return answer.status_code, answer.json()

    with presence.lock_as_worker(database):
        assert readiness() == (200, {"database": True, "worker": True})
    assert readiness() == (503, {"database": True, "worker": False})
    assert client_of(None).get("/healthz").status_code == 200


def test_metrics_count_requests_jobs_and_workers_and_name_nothing(client, small):
    asked = {"route": "api.decisions.list_decisions", "status": "200"}
    before = metric(client, "termloom_request_seconds_count", **asked)
    client.get("/api/v1/projects/med/decisions")
    client.get("/api/v1/projects/confidential/decisions")
    assert metric(client, "termloom_request_seconds_count", **asked) == before + 1
    assert "confidential" not in client.get("/api/v1/metrics").text
    assert [metric(client, "termloom_jobs", state=state) for state in ("done", "queued")] == [2, 1]
    assert metric(client, "termloom_worker_alive") == 0
    with presence.lock_as_worker(small.database):
        assert metric(client, "termloom_worker_alive") == 1


def test_admins_are_told_of_a_missing_worker_once_it_has_had_time_to_start(app, client_of, shop):
    def is_told(user):
        return "No worker is running" in client_of(user).get("/projects/med/dictionary").text

    app.state.started_at = now()
    assert not is_told(shop.admin)
    app.state.started_at -= timedelta(minutes=1)
    assert (is_told(shop.admin), is_told(shop.annotator)) == (True, False)
    with presence.lock_as_worker(shop.database):
        assert not is_told(shop.admin)

import random

from termloom import projects
from termloom.store import TrainedModel
from termloom.training import quick_ranking, schedule
from termloom.web.pages import charts

API = "/api/v1/projects/med"


def test_an_empty_project_says_what_to_do(client):
    assert "No terms yet" in client.get("/projects/med/progress").text
    assert client.get(f"{API}/progress").json()["agreement"]["beyond_chance"] is None
    assert client.get(f"{API}/models/switch").json() is None
    assert "Retrain now" not in client.get("/projects/med/models").text


def test_the_page_and_the_api_give_the_same_figures(client, small):
    assert "No term has two blind answers" in client.get("/projects/med/progress").text
    projects.change(small.session, small.project, projects.Changes(blind_percent=100, method="spelling"))
    for user in small.admin, small.annotator:
        small.decide("fever", "accept", "fièvre", rank=1, by=user)
        small.decide("cough", "accept", "toux", rank=2, by=user)
    model = small.train().model
    model.top1, model.top10, model.understated = 0.625, 0.9, True
    small.session.commit()
    figures, page = client.get(f"{API}/progress").json(), client.get("/projects/med/progress").text
    assert (figures["done"], figures["timeline"]["periods"][-1]["one_by_one"]) == (2, 2)
    assert (figures["places"]["share_first"], figures["agreement"]["beyond_chance"]) == (0.5, 1)
    assert ([person["annotated"] for person in figures["work"]], figures["models"][0]["top1"]) == (
        [2, 2],
        0.625,
    )
    for text in "2 decided one by one", "50.0% <small>of 2 terms", "<dd>1.00</dd>", "≥ 62.5%":
        assert text in page


def test_the_quick_ranking_accounts_for_the_first_number(client, small, monkeypatch):
    monkeypatch.setattr(quick_ranking, "LARGE", 1)
    small.set(method="spelling")
    small.train()
    page = client.get("/projects/med/models").text
    assert page.index("Model 2") < page.index("Model 1") < page.index("A quick ranking")


def test_a_manager_switches_models_on_the_page_and_over_rest(client, small):
    projects.change(small.session, small.project, projects.Changes(method="spelling"))
    first, second = small.train().model, small.train().model
    second.held_back, second.remark = True, "It lost first place."
    first.comparison = {"with_model_id": 9, "shared": 500, "lost": 12, "gained": 18}
    small.session.commit()

    assert client.post(f"/projects/med/models/{first.id}/live", data={"csrf": "x"}).status_code == 303
    assert f"Switching to model {first.id}" in client.get("/projects/med/models").text
    small.run(schedule.latest_switch(small.session, small.project))
    page = client.get("/projects/med/models").text
    assert f"was held back, and model {first.id} is live" in page
    assert "It lost first place." in page
    assert "gained first place on 18" in page
    assert "Retrain now" in page

    assert client.post(f"{API}/models/switch", json={"model_id": 999}).status_code == 404
    assert client.post(f"{API}/models/switch", json={"model_id": second.id}).status_code == 202
    small.run(schedule.latest_switch(small.session, small.project))
    assert client.get(f"{API}/models/switch").json()["state"] == "done"
    assert "Held back at first" in client.get("/projects/med/models").text
    runs = client.get(f"{API}/models").json()["items"]
    assert [(run["live"], run["model"]["kept"]) for run in runs] == [(True, True), (False, True)]


def test_accuracy_stays_inside_its_chart_and_its_axis_within_0_and_100():
    chance = random.Random(1)
    for _ in range(300):
        shares = [sorted(chance.choices([0, 1, chance.random()], k=2)) for _ in range(chance.randint(1, 3))]
        plot = charts.accuracy(
            [TrainedModel(id=n, top1=low, top10=high) for n, (low, high) in enumerate(shares)]
        )
        assert all(0 <= place <= 100 for line in plot.series.values() for point in line for place in point)
        assert all(0 <= int(label.rstrip("%")) <= 100 for _, label in plot.y_ticks)


def test_done_terms_in_review_are_mentioned_only_if_there_are_any(client, small):
    small.decide("fever", "accept", "fièvre")
    small.decide("cough", "unsure", by=small.annotator)
    assert "<dt>In review</dt><dd>1</dd>" in client.get("/projects/med/progress").text
    small.set(needs_review=True)
    small.decide("fever", "accept", "pyrexie", by=small.annotator)
    assert "<dd>2 <small>including 1 done term<" in client.get("/projects/med/progress").text

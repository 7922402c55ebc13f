import re

from tests.support.ranked import go_live, numbered

API = "/api/v1/projects/med/bulk"
PAGES = "/projects/med"


def ticked_form(page):
    """What a browser would send from the sheet on this page."""
    [form] = re.findall(r'<form class="card sheet".*?</form>', page, re.DOTALL)
    values = {}
    for name, value in re.findall(r'<input [^>]*name="(\w+)" value="([^"]*)"', form):
        values.setdefault(name, []).append(value)
    return re.search(r'action="(.*?)"', form)[1], values


def test_a_bulk_accept_over_rest(client, shop):
    assert client.get(f"{API}/coverage").status_code == 409
    numbered(shop, 30)
    found = client.get(f"{API}/coverage", params={"threshold": 0.971}).json()
    assert found == {"threshold": 0.971, "covered": 20, "left_out": {}, "calibrated": True}
    for bad in {"threshold": 95}, {"threshold": 0.9, "sample_size": 1}:
        assert client.post(API, json=bad).status_code == 422

    drawn = client.post(API, json={"threshold": 0.971, "sample_size": 10}).json()
    address = f"{API}/{drawn['id']}"
    assert [client.post(f"{address}/{action}").status_code for action in ("accept", "undo")] == [409, 409]
    checks = [
        {"concept": each["concept"], "term": each["term"], "right": True} for each in drawn["unchecked"]
    ]
    estimate = client.post(f"{address}/checks", json={"checks": checks}).json()["estimate"]
    assert estimate == {"precision": 1, "low": 0.8, "high": 1, "fewest_wrong_left": 0, "most_wrong_left": 4}
    assert (client.post(f"{address}/accept").json()["accepted"], len(shop.exported())) == (10, 20)
    assert client.delete(address).status_code == 409
    assert (client.post(f"{address}/undo").json()["state"], len(shop.exported())) == ("undone", 10)
    assert client.get(API).json()["items"] == [client.get(address).json()]


def test_the_pages_lead_from_a_threshold_to_a_reopening(client, shop):
    for path in "/bulk", "/sheet":
        assert "No model yet" in client.get(PAGES + path).text
    model = numbered(shop, 23)
    assert 'id="covered">20<' in client.get(f"{PAGES}/bulk?percent=97.1").text
    client.post(f"{PAGES}/bulk", data={"csrf": "x", "percent": 97.1, "sample_size": 10})
    action, form = ticked_form(client.get(f"{PAGES}/bulk").text)
    client.post(action, data=form | {"right": form["right"][1:]})
    page = client.get(f"{PAGES}/bulk").text
    assert ('id="precision">90.0%' in page, 'id="interval">65.0% to 95.0%' in page) == (True, True)
    client.post(action.replace("checks", "accept"), data={"csrf": "x"})
    assert "Accepted 10 terms in bulk" in client.get(f"{PAGES}/bulk").text

    action, form = ticked_form(client.get(f"{PAGES}/sheet").text)
    assert client.post(action, data=form | {"term": form["term"][1:]}).status_code == 422
    assert client.post(action, data=form | {"concept": [*form["concept"][:-1], 999]}).status_code == 404
    assert len(shop.exported()) == 19
    for _ in range(2):
        assert client.post(action, data=form).status_code == 303
    assert len(shop.exported()) == 22

    filters = {"annotator": "", "since": "0001-01-01", "until": "9999-12-31", "model": model.id}
    page = client.get(f"{PAGES}/decisions", params=filters).text
    assert ("23 standing decisions" in page, "Reopen these 23 terms" in page) == (True, True)
    version = re.search(r'name="version" value="(\d+)"', page)[1]
    client.post(f"{PAGES}/decisions/reopen", data=filters | {"csrf": "x", "version": version})
    assert shop.exported() == []
    [undo] = re.findall(r'action="(.*?/undo)"', client.get(f"{PAGES}/decisions").text)
    client.post(undo, data={"csrf": "x"})
    assert (len(shop.exported()), "Undo the reopening" in client.get(f"{PAGES}/decisions").text) == (
        22,
        False,
    )


def test_an_uncalibrated_model_is_said_to_be_so(client, small):
    go_live(small, {"fever": ("fièvre", 0.95)}, calibrated=False)
    page = client.get(f"{PAGES}/bulk").text
    assert ("scores are not probabilities" in page, "The model expects" in page) == (True, False)

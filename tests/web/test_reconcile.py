import json

from termloom.web.api.candidates import MAX_BATCH

SERVICE = "/api/v1/projects/med/reconcile"


def batch(*texts, **options):
    return {"queries": json.dumps({f"q{n}": {"query": text, **options} for n, text in enumerate(texts)})}


def reconcile(client, *texts, **options):
    answers = client.post(SERVICE, data=batch(*texts, **options)).raise_for_status().json()
    return [answers[f"q{n}"]["result"] for n in range(len(texts))]


def verdicts(results):
    return [(each["name"], each["match"]) for each in results]


def test_the_manifest_needs_no_token_and_gives_nothing_away(client_of, shop):
    stranger = client_of(None)
    manifest = stranger.get(SERVICE).json()
    assert manifest["versions"] == ["0.2"]
    assert manifest["authentication"] == {"type": "apiKey", "name": "token", "in": "query"}
    assert stranger.get(SERVICE.replace("med", "other")).text == stranger.get(SERVICE).text.replace(
        "med", "other"
    )
    assert stranger.get(SERVICE, params=batch("fever")).status_code == 401
    assert stranger.get(SERVICE, params={"token": "mistyped"}).status_code == 401


def test_a_token_in_the_address_works_here_alone(client, small):
    small.decide("fever", "accept", "fièvre")
    token = {"token": client.headers.pop("Authorization").removeprefix("Bearer ")}
    posted = client.post(SERVICE, params=token, data=batch("fever")).json()
    assert verdicts(posted["q0"]["result"]) == [("fièvre", True)]
    assert client.get(SERVICE, params=token | batch("fever")).json() == posted
    assert client.post(SERVICE, data=batch("fever")).status_code == 401
    assert client.get("/api/v1/projects/med/export", params=token).status_code == 401


def test_only_the_service_is_open_to_other_sites(client, client_of):
    stranger = client_of(None)
    for response in stranger.options(SERVICE), stranger.get(SERVICE), stranger.post(SERVICE):
        assert response.headers["access-control-allow-origin"] == "*"
    assert stranger.options(SERVICE).status_code == 204
    assert "access-control-allow-origin" not in client.get("/api/v1/projects/med/export").headers


def test_only_the_preferred_translation_of_an_unambiguous_term_is_a_match(client, small):
    small.decide("fever", "accept", "pyrexie")
    small.decide("fever", "prefer", "fièvre")
    small.decide("S3", "accept", "rhume")
    small.load("seed", "source,target\ncough,toux\n", drafts=True)
    assert list(map(verdicts, reconcile(client, " fever ", "cold", "cough", "gout"))) == [
        [("fièvre", True), ("pyrexie", False)],
        [("rhume", False)],
        [("toux", False)],
        [],
    ]
    assert list(map(verdicts, reconcile(client, "fever", limit=1))) == [[("fièvre", True)]]


def test_the_model_ranks_open_and_unknown_terms_but_never_matches_them(client, small):
    small.train()
    term, right = "acute bronchitis", "bronchite aiguë"
    for results in reconcile(client, term, "bronchitis", limit=3, type="term"):
        scores = [each["score"] for each in results]
        assert (len(results), results[0]["name"]) == (3, right)
        assert 100 >= scores[0] > scores[1] >= scores[2] >= 0
        assert not any(each["match"] for each in results)
    small.decide(term, "reject", right)
    assert right not in [each["name"] for each in reconcile(client, term)[0]]


def test_a_candidates_link_leads_to_its_concept(client, small):
    small.load("target", "id\tterm\tdefinition\nhttp://example.org/7\tgoutte\tUne arthrite.\n")
    small.decide("fever", "accept", "fièvre")
    small.decide("cough", "accept", "goutte")
    view = client.get(SERVICE).json()["view"]["url"]
    [fever], [cough] = reconcile(client, "fever", "cough")
    assert (cough["id"], cough["description"]) == ("http://example.org/7", "Une arthrite.")
    for match in fever, cough:
        assert match["name"] in client.get(view.replace("{{id}}", match["id"]), follow_redirects=True).text


def test_a_cell_that_is_no_term_does_not_fail_its_batch(client, small):
    small.decide("fever", "accept", "fièvre")
    assert [len(results) for results in reconcile(client, "", "x" * 600, "a\0b", "fever")] == [0, 0, 0, 1]
    assert reconcile(client) == []


def test_a_bad_batch_is_refused_with_its_cause(client):
    for form, status, cause in (
        ({}, 422, "queries"),
        ({"queries": "{"}, 422, "Invalid JSON"),
        ({"queries": "[]"}, 422, "object"),
        (batch("fever", limit=-1), 422, "queries.q0.limit"),
        (batch(*["fever"] * (MAX_BATCH + 1)), 413, f"{MAX_BATCH} queries"),
    ):
        response = client.post(SERVICE, data=form)
        assert response.status_code == status, cause
        assert cause in response.json()["error"]["message"]

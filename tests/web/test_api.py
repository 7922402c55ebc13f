import pytest

from termloom.imports import uploads
from termloom.training import schedule

MED = "/api/v1/projects/med"


def failure(response, status):
    assert response.status_code == status, response.text
    [(name, error)] = response.json().items()
    assert name == "error"
    assert error["code"]
    return error


def test_projects_are_created_changed_listed_and_deleted(client):
    body = {"slug": "ja", "languages": ["English", "jpn"]}
    assert client.post("/api/v1/projects", json=body).json()["languages"] == ["en", "ja"]
    failure(client.post("/api/v1/projects", json=body), 409)
    assert client.patch("/api/v1/projects/ja", json={"name": "Zoology"}).json()["name"] == "Zoology"
    page = client.get("/api/v1/projects?offset=1&limit=1").json()
    assert (page["total"], [project["slug"] for project in page["items"]]) == (2, ["ja"])
    assert client.delete("/api/v1/projects/ja").status_code == 204
    failure(client.get("/api/v1/projects/ja"), 404)


def test_an_import_is_previewed_started_and_reported(client, shop):
    file = {"file": ("terms.csv", b"code;label\n1;fever\n")}
    data = {"role": "source", "preview": True, "roles": ["id", "term:en"]}
    upload = client.post(f"{MED}/imports", files=file, data=data).json()
    assert (upload["job"], upload["layout"]["delimiter"]) == (None, "semicolon")
    assert client.post(f"{MED}/imports/{upload['id']}/start").json()["job"]["state"] == "queued"
    shop.run(schedule.current_job(shop.session, shop.project))
    assert client.get(f"{MED}/imports/{upload['id']}").json()["report"]["added"] == 1
    assert client.get(f"{MED}/terms/1").json()["term"] == "fever"


def test_an_upload_takes_the_format_that_a_preview_names_and_no_side(client):
    def preview(**choices):
        data = {"role": "source", "preview": True} | choices
        return client.post(f"{MED}/imports", files={"file": ("terms", b"id;term\n1;fever\n")}, data=data)

    found = preview().json()["layout"]
    assert preview(format=found["format"]).json()["layout"] == found
    assert preview(format="list").json()["layout"]["rows"][-1] == ["1;fever"]
    assert "side" in failure(preview(side="target"), 422)["message"]


def test_a_refused_upload_leaves_nothing_behind(client):
    file = {"file": ("terms.pdf", b"%PDF-1.7")}
    failure(client.post(f"{MED}/imports", files=file, data={"role": "source"}), 422)
    assert client.get(f"{MED}/imports").json()["total"] == 0


def test_candidates_for_stored_and_new_terms(client, small):
    failure(client.get(f"{MED}/candidates?term=fever"), 409)
    small.train()
    stored = client.get(f"{MED}/candidates", params={"term": "acute bronchitis", "limit": 2}).json()
    assert [candidate["term"] for candidate in stored["candidates"]] == [
        "bronchite aiguë",
        "bronchiolite aiguë",
    ]
    assert (stored["id"], stored["calibrated"]) == ("S5", False)
    batch = client.post(f"{MED}/candidates", json={"terms": ["pyrexia"], "ids": ["S5"], "limit": 2}).json()
    new, by_id = batch["results"]
    assert (new["id"], new["candidates"][0]["term"]) == (None, "pyrexie")
    assert by_id == stored


def test_an_approved_pair_comes_first(client, small):
    small.train()
    small.decide("cough", "accept", "toux")
    first = client.get(f"{MED}/candidates?term=cough").json()["candidates"][0]
    assert (first["term"], first["score"], first["approved"]) == ("toux", 1, True)


def test_decisions(client, small):
    def decide(**body):
        return client.post(f"{MED}/decisions", json={"verdict": "accept"} | body)

    assert failure(decide(source="cold", target="rhume"), 409)["ids"] == ["S3", "S4"]
    failure(decide(source="unheard of", target="rhume"), 404)
    failure(decide(id="S4", source="fever", target="rhume"), 409)
    failure(decide(source="cough", target="Toux", verdict="reject"), 404)
    assert decide(id="S4", target="rhume").status_code == 201
    typed = decide(source="fever", target="état fébrile").json()
    assert decide(source="fever", target="état fébrile").json() == typed
    assert [line.split("\t")[:4] for line in client.get(f"{MED}/export").text.splitlines()[1:]] == [
        ["fever", "état fébrile", "S1", "preferred"],
        ["cold", "rhume", "S4", "preferred"],
    ]
    client.post(f"{MED}/decisions/{typed['id']}/undo")
    assert [d["verdict"] for d in client.get(f"{MED}/decisions").json()["items"]] == [
        "accept",
        "accept",
        "undo",
    ]
    assert [t["id"] for t in client.get(f"{MED}/terms?state=translated").json()["items"]] == ["S4"]


def test_ids_with_slashes_and_generated_ids_name_concepts(client, small):
    for body in {"term": "rash", "id": "http://example.org/a/1"}, {"term": "itch"}:
        added = client.post(f"{MED}/terms", json=body).json()
        assert client.get(f"{MED}/terms/{added['id']}").json() == added


def test_models_are_requested_and_listed(client, small):
    assert client.post(f"{MED}/models").status_code == 202
    small.train()
    [run] = client.get(f"{MED}/models").json()["items"]
    assert (run["live"], run["state"], run["model"]["seed_pairs"]) == (True, "done", 0)


@pytest.mark.parametrize(
    ("method", "path", "content", "status"),
    [
        ("GET", "/nowhere", None, 404),
        ("PUT", "/terms", None, 405),
        ("GET", "/candidates", None, 422),
        ("GET", "/candidates?term=a&limit=0", None, 422),
        ("GET", "/terms?q=%00", None, 422),
        ("GET", "/imports/99999999999999999999", None, 422),
        ("POST", "/decisions", "{", 422),
        ("POST", "/decisions", '{"source": "fever", "target": "\\ud800", "verdict": "accept"}', 422),
        ("POST", "/decisions", '{"source": "fever", "traget": "x", "verdict": "none"}', 422),
        pytest.param("POST", "/decisions", " " * 2_000_000, 413, id="too-large"),
    ],
)
def test_every_failure_has_one_shape(client, small, method, path, content, status):
    response = client.request(
        method, MED + path, content=content, headers={"Content-Type": "application/json"}
    )
    assert failure(response, status)["message"]


def test_an_upload_past_the_limit_is_refused(client):
    response = client.post(
        f"{MED}/imports", files={"file": ("big.txt", b"a\n" * 2**21)}, data={"role": "source"}
    )
    assert "2 MB" in failure(response, 413)["message"]


def test_a_corpus_is_uploaded_mined_and_removed(client, shop):
    def work():
        while job := schedule.current_job(shop.session, shop.project):
            shop.run(job)

    client.post(
        f"{MED}/imports",
        files={"file": ("a.txt", b"Heart failure, heart failure.")},
        data={"role": "source-corpus"},
    )
    work()
    failure(client.get(f"{MED}/extractions/source"), 409)
    client.post(f"{MED}/extractions/source")
    work()
    assert client.get(f"{MED}/extractions/source").json()["items"][0]["term"] == "heart failure"
    client.post(f"{MED}/extractions/source/add", json={"top": 1})
    work()
    assert [term["extracted"] for term in client.get(f"{MED}/terms").json()["items"]] == [True]
    [file] = client.get(f"{MED}/corpora").json()["items"]
    assert (file["size"], client.delete(f"{MED}/corpora/{file['id']}").status_code) == (4, 204)
    assert client.get(f"{MED}/corpora").json()["total"] == 0


def test_only_a_corpus_comes_as_several_files(client, shop):
    files = [("file", (name, b"fever and cough")) for name in ("one.txt", "two.txt")]
    failure(client.post(f"{MED}/imports", data={"role": "source"}, files=files), 422)
    last = client.post(f"{MED}/imports", data={"role": "source-corpus"}, files=files).json()
    [first] = last["sent_with"]
    assert (client.get(f"{MED}/imports/{first}").json()["file_name"], last["file_name"]) == (
        "one.txt",
        "two.txt",
    )


def test_an_upload_with_two_readings_is_refused_with_the_choice_to_pass(client):
    def upload(**choices):
        file = {"file": ("terms.csv", b"en,fr,status\ngift,poison,B\n")}
        return client.post(f"{MED}/imports", files=file, data={"role": "seed"} | choices)

    assert "statuses=B=deprecated" in failure(upload(), 422)["message"]
    assert client.get(f"{MED}/imports").json()["total"] == 0
    answer = upload(preview=True).json()["question"]["answers"][-1]
    [odd] = upload(**answer["choices"]).json()["layout"]["odd_rows"]
    assert (odd["kind"], odd["count"]) == ("forbidden", 1)


def test_a_release_says_how_many_concepts_it_retires_and_which_rows_it_joins(client, shop):
    shop.load("source", "id,term\nA,avocado\nB,lawyer\n")
    file = {"file": ("all.csv", b"id,term\nB,lawyer\nB,attorney\n")}
    sent = client.post(f"{MED}/imports", files=file, data={"role": "source", "release": "true"}).json()
    shop.run(shop.session.scalar(uploads.listing(shop.project)).job)
    report = client.get(f"{MED}/imports/{sent['id']}").json()["report"]
    assert [(each["release"]["removed"], each["release"]["retires"]) for each in (sent, report)] == [
        (1, True)
    ] * 2
    assert (report["merged"]["count"], report["merged"]["rows"][0]["text"]) == (1, "attorney")
    assert "line 3: it has the id “B”" in client.get(f"/projects/med/imports/{sent['id']}").text


def test_part_of_a_lexicon_retires_nothing_and_a_namesake_is_chosen_by_id(client, shop):
    shop.load("source", "id,term\nA,avocado\nB,lawyer\n")
    shop.load("target", "id,term,definition\nT1,avocat,Juriste.\nT2,avocat,Fruit.\n")
    file = {"file": ("part.csv", b"id,term\nB,lawyer\n")}
    release = client.post(f"{MED}/imports", files=file, data={"role": "source"}).json()["release"]
    assert (release["removed"], release["retires"]) == (1, False)
    shop.run(shop.session.scalar(uploads.listing(shop.project)).job)
    client.post(
        f"{MED}/decisions", json={"id": "A", "target_id": "T2", "verdict": "accept"}
    ).raise_for_status()
    assert shop.entry("A").exact[0].term.concept.definition == "Fruit."

"""Corrections and batches of decisions over REST."""

import pytest

from termloom.decisions.review_rules import Voice

MED = "/api/v1/projects/med"
BATCH = f"{MED}/decisions/batch"


def accept(id, target, **more):
    return {"id": id, "target": target, "verdict": "accept", **more}


def test_a_corrected_term_keeps_its_pairs_on_either_side(client, small):
    small.decide("fever", "accept", "fièvre")
    changes = {"term": "pyrexia", "new_synonym": "feever", "definition": "Too hot."}
    assert client.patch(f"{MED}/terms/S1", json=changes).json()["translations"] == ["fièvre"]
    concept = client.patch(f"{MED}/terms/S1", json={"corrections": {"feever": "fever"}}).json()
    assert (concept["synonyms"], concept["definition"], concept["proposed"]) == (["fever"], "Too hot.", False)
    assert (
        client.patch(f"{MED}/terms/S1", json={"retired_synonyms": {"fever": True}}).json()["synonyms"] == []
    )

    target = small.target("fièvre").concept.public_id
    assert client.patch(f"{MED}/terms/{target}?side=target", json={"term": "Fièvre"}).status_code == 200
    assert small.exported() == [("pyrexia", "Fièvre")]


def test_a_retired_concept_leaves_the_dictionary_until_it_is_restored(client, small):
    small.decide("fever", "accept", "fièvre")
    assert client.delete(f"{MED}/terms/S1").json()["retired"] is True
    assert small.exported() == []
    assert client.patch(f"{MED}/terms/S1", json={"retired": False}).json()["retired"] is False
    assert small.exported() == [("fever", "fièvre")]


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"corrections": {"feever": "fever"}}, 409),
        ({"term": " "}, 422),
        ({"term": "a", "corrections": {"fever": "b"}}, 422),
        ({"retired_synonyms": {"fever": True}}, 422),
    ],
)
def test_a_faulty_correction_changes_nothing(client, small, changes, status):
    before = client.get(f"{MED}/terms/S1").json()
    assert client.patch(f"{MED}/terms/S1", json=changes | {"definition": "Hot."}).status_code == status
    assert client.get(f"{MED}/terms/S1").json() == before


def test_an_annotator_only_proposes_to_retire_what_a_reviewer_settled(client_of, small):
    small.decide("fever", "accept", "fièvre", voice=Voice.RULING)
    answer = client_of(small.annotator).delete(f"{MED}/terms/S1").json()
    assert (answer["proposed"], answer["retired"]) == (True, False)


@pytest.mark.on("sqlite", "postgres")
def test_a_batch_is_saved_whole_or_not_at_all(client, small):
    good = [accept("S1", "fièvre"), accept("S2", "tussis"), accept("S1", "pyrexie", verdict="synonym")]
    for bad, status in (accept("S9", "toux"), 404), (accept("S3", "nez", verdict="reject"), 404):
        response = client.post(BATCH, json={"decisions": [*good, bad]})
        assert (response.status_code, response.json()["error"]["index"]) == (status, 3)
        assert (small.exported(), "tussis" in small.terms("target")) == ([], False)

    saved = client.post(BATCH, json={"decisions": good}).json()["items"]
    assert [each["target"] for each in saved] == ["fièvre", "tussis", "pyrexie"]
    client.post(f"{MED}/decisions/{saved[1]['id']}/undo")
    assert small.exported() == [("fever", "fièvre"), ("fever", "pyrexie")]


def test_a_batch_sent_again_with_its_key_changes_nothing(client, small):
    def send():
        body = {"decisions": [accept("S1", "fièvre"), accept("S2", "toux")]}
        return client.post(BATCH, json=body, headers={"Idempotency-Key": "k"}).json()["items"]

    first = send()
    client.post(f"{MED}/decisions/{first[0]['id']}/undo")
    assert (send(), small.exported()) == (first, [("cough", "toux")])


def test_a_batch_past_the_limit_is_refused(client, small):
    assert client.post(BATCH, json={"decisions": [accept("S1", "fièvre")] * 201}).status_code == 422

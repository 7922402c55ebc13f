import pytest

MED = "/api/v1/projects/med"


def looked_up(client, term, side="source"):
    return [
        item["id"]
        for item in client.get(f"{MED}/lookup", params={"term": term, "side": side}).json()["items"]
    ]


def spotted(client, text, **side):
    matches = client.post(f"{MED}/spot", json={"text": text, **side}).json()["matches"]
    return [(each["id"], text[each["start"] : each["end"]], each["status"]) for each in matches]


@pytest.mark.on("sqlite", "postgres")
def test_lookup_finds_approved_pairs_from_either_side(client, small):
    small.decide("S3", "accept", "rhume")
    small.decide("S4", "accept", "Rhume")
    small.decide("fever", "close", "pyrexie")
    small.decide("fever", "reject", "toux")
    small.decide("cough", "keep")
    small.decide("S5", "accept", "bronchite aiguë")
    small.revise(small.concept("S5"), new_synonym="chest cold")
    assert (looked_up(client, " COLD "), looked_up(client, "chest cold")) == (["S3", "S4"], ["S5"])
    assert looked_up(client, "Rhume", "target") == ["S4", "S3"]
    assert looked_up(client, "cough", "target") == ["S2"]
    for term, side in ("fever", "source"), ("cold", "target"), ("pyrexie", "target"), ("toux", "target"):
        assert looked_up(client, term, side) == []
    assert looked_up(client, "bronchite aigue", "target") == []
    assert client.get(f"{MED}/lookup?term=+").status_code == 422


@pytest.mark.on("sqlite", "postgres")
def test_spot_finds_inflected_terms_and_follows_the_dictionary(client, small):
    english, french = "🙂 Fevers, coughs and Acute\nbronchitis.", "Des bronchites aigue\u0308s, sans fièvre."
    assert spotted(client, english) == []
    small.decide("fever", "accept", "fièvre")
    small.decide("S5", "accept", "bronchite aiguë")
    assert spotted(client, english) == [
        ("S1", "Fevers", "preferred"),
        ("S5", "Acute\nbronchitis", "preferred"),
    ]
    small.retire(small.target("fièvre"))
    assert spotted(client, french, side="target") == [("S5", "bronchites aigue\u0308s", "preferred")]


def test_neither_shows_a_blind_answer(client, small):
    small.set(blind_percent=100)
    assert small.decide("fever", "accept", "fièvre", by=small.annotator).blind
    assert looked_up(client, "fièvre", "target") == spotted(client, "fièvre", side="target") == []


def test_a_text_past_the_limit_is_refused(client, small):
    assert client.post(f"{MED}/spot", json={"text": "a" * 100_001}).status_code == 422


def test_spot_names_what_to_use_for_a_forbidden_term(client, shop):
    shop.load("seed", "id\ten\tfr\tforbidden (fr terms)\nA\tstroke\tAVC\tattaque cérébrale\n")
    body = {"text": "Deux attaques cérébrales", "side": "target"}
    [match] = client.post(f"{MED}/spot", json=body).json()["matches"]
    assert (match["status"], match["start"], match["translations"]) == ("forbidden", 5, ["AVC"])

from termloom.accounts import members
from termloom.store import ProjectRole

API = "/api/v1/projects/med"


def slugs(client):
    return [each["slug"] for each in client.get(f"{API}/languages").json()["items"]]


def test_a_language_is_added_in_one_request(small, client, client_of):
    added = client.post(f"{API}/languages", json={"language": "Spanish"})
    assert (added.status_code, added.json()["source_terms"]["open"]) == (201, 5)
    page = client.post("/projects/med/languages", data={"csrf": "x", "language": "de"})
    assert page.headers["location"] == "/projects/med-de"
    assert client.post(f"{API}/languages", json={"language": "es"}).status_code == 409
    assert client.post(f"{API}/languages", json={"language": "Elvish!"}).status_code == 422
    assert (slugs(client), slugs(client_of(small.annotator))) == (["med", "med-es", "med-de"], ["med"])


def test_pages_tell_nothing_of_a_language_to_those_outside_it(small, client_of):
    spanish, annotator = small.add_language("es"), client_of(small.annotator)
    spanish.load("seed", "en\tes\nrash\terupción\n", "secret.tsv")
    id = small.concept("rash").id

    def pages():
        paths = "", f"/annotate?concept={id}", f"/concepts/{id}", "/dictionary"
        return [annotator.get(f"/projects/med{path}").raise_for_status().text for path in paths]

    assert not any(word in page for page in pages() for word in ("erupción", "secret", "Spanish", "med-es"))
    members.set_role(small.session, spanish.project, small.annotator, ProjectRole.VIEWER)
    assert ["erupción" in page for page in pages()] == [False, True, True, False]

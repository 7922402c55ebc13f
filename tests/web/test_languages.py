from sqlalchemy import select

from termloom.accounts import members
from termloom.store import Job, JobState, ProjectRole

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


MULTILINGUAL = (
    "id\tEnglish\tFrench\tes-ES\tGerman\nM1\trash\téruption\terupción\tAusschlag\nM2\tgout\t\tgota\t\n"
)


def send(client, role, content, **choices):
    return client.post(f"{API}/imports", data={"role": role, **choices}, files={"file": ("a.tsv", content)})


def run_imports(shop):
    shop.session.expire_all()
    for job in shop.session.scalars(select(Job).filter_by(state=JobState.QUEUED).order_by(Job.id)).all():
        shop.run(job)


def test_a_multilingual_file_starts_all_its_languages_at_once(shop, client):
    spanish = shop.add_language("es")
    preview = send(client, "seed", MULTILINGUAL, preview="true").json()
    assert preview["other_languages"] == ["es-ES", "de"]
    page = f"/projects/med/imports/{preview['id']}"
    assert "Also import Spanish (Spain), German" in client.get(page).text
    for _ in range(2):
        client.post(f"{page}/start", data={"csrf": "x", "all_languages": "true"})
    run_imports(shop)
    assert slugs(client) == ["med", "med-es", "med-de"]
    assert spanish.exported() == [("rash", "erupción"), ("gout", "gota")]
    assert client.get(f"{API}/export?all_languages=true").text.splitlines() == [
        "id\tEnglish\tFrench\tSpanish\tGerman",
        "M1\trash\téruption\terupción\tAusschlag",
        "M2\tgout\t\tgota\t",
    ]


def test_only_an_admin_adds_languages_from_a_file(shop, client_of):
    manager = client_of(shop.member("manager", "manager"))
    assert send(manager, "seed", MULTILINGUAL, all_languages="true").status_code == 403
    assert (slugs(manager), manager.get(f"{API}/imports").json()["items"]) == (["med"], [])


def test_an_export_holds_only_the_languages_that_the_person_may_see(small, client_of):
    spanish, annotator = small.add_language("es"), client_of(small.annotator)
    spanish.decide("fever", "accept", "fiebre")
    address = f"{API}/export?format=tbx&all_languages=true"
    assert "fiebre" not in annotator.get(address).text
    members.set_role(small.session, spanish.project, small.annotator, ProjectRole.VIEWER)
    assert "fiebre" in annotator.get(address).text
    assert "several target languages" in annotator.get(address.replace("tbx", "deepl")).text
    page = annotator.get("/projects/med/export?all_languages=true&counted=true").text
    assert ("/export/tbx?all_languages=true" in page, "DeepL" in page) == (True, False)


def test_a_file_changes_the_source_only_for_a_manager_of_every_language(small, client_of):
    user = small.member("manager", "manager")
    lexicon = small.load("source", "id\tterm\nS9\trash\n")
    spanish, manager = small.add_language("es"), client_of(user)

    def statuses():
        return [
            send(manager, "seed", "en\tfr\nfever\tfièvre\n").status_code,
            send(manager, "seed", "id\ten\tfr\nS1\tpyrexia\tfièvre\n", release="true").status_code,
            send(manager, "source", "id\tterm\nS1\tpyrexia\n").status_code,
            manager.post(f"{API}/imports/{lexicon.id}/take-back").status_code,
        ]

    assert statuses() == [202, 403, 403, 403]
    members.set_role(small.session, spanish.project, user, ProjectRole.MANAGER)
    assert statuses() == [202, 202, 202, 200]

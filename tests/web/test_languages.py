import json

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
    for api in API, f"{API}-es":
        assert client.get(f"{api}/imports").json()["items"][0]["report"]["left_out"] == []
    assert client.get(f"{API}/export?all_languages=true").text.splitlines() == [
        "id\tEnglish\tFrench\tSpanish\tGerman",
        "M1\trash\téruption\terupción\tAusschlag",
        "M2\tgout\t\tgota\t",
    ]


def test_a_multilingual_file_is_taken_back_in_one_action_or_not_at_all(shop, client):
    spanish = shop.add_language("es")
    upload = send(client, "seed", MULTILINGUAL, all_languages="true").json()
    address = f"{API}/imports/{upload['id']}/take-back?all_languages=true"
    assert client.post(address).status_code == 409
    run_imports(shop)
    later = shop.load("source", "id,term,definition\nM1,rash,Red skin.\n", release=False)
    assert "Take that one back first" in client.post(address).text
    assert len(spanish.exported()) == 2

    client.post(f"{API}/imports/{later.id}/take-back").raise_for_status()
    page = f"/projects/med/imports/{upload['id']}"
    assert "Take back all languages" in client.get(page).text
    client.post(f"{page}/take-back", data={"csrf": "x", "all_languages": "true"})
    assert "Take back all languages" not in client.get(page).text
    assert client.post(address).json()["report"]["kept"] == []
    assert (shop.terms("source"), spanish.terms("target"), spanish.exported()) == ([], [], [])


def test_what_was_said_of_the_ids_and_the_statuses_holds_in_every_language(shop, client):
    spanish = shop.add_language("es")
    content = (
        "id,en,fr,es,Note\n1,rash,éruption,erupción,See p. 3\n1,gout,goutte,gota,\n2,flu,flux,flujo,wrong\n"
    )
    roles = ["ignore", "auto", "auto", "auto", "status"]
    send(client, "seed", content, all_languages="true", roles=roles).raise_for_status()
    run_imports(shop)
    assert spanish.exported() == [("rash", "erupción"), ("gout", "gota")]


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

    def is_offered_as_release():
        preview = send(manager, "seed", "id\ten\tfr\nS1\tfever\tpyrexie\n", preview="true").json()
        return 'name="release"' in manager.get(f"/projects/med/imports/{preview['id']}").text

    assert (statuses(), is_offered_as_release()) == ([202, 403, 403, 403], False)
    members.set_role(small.session, spanish.project, user, ProjectRole.MANAGER)
    assert (statuses(), is_offered_as_release()) == ([202, 202, 202, 200], True)


def test_the_seed_list_of_one_languages_manager_changes_no_shared_concept(small, client_of):
    small.load("source", "id\tterm\tsynonyms\nS9\tgout\tpodagra\n")
    manager, spanish = client_of(small.member("manager", "manager")), small.add_language("es")
    shared = f"{API}-es/export?format=jsonl&open_terms=true"
    admin = client_of(small.admin)
    before = admin.get(shared).text.splitlines()
    rows = (
        "en\tfr\tEnglish synonyms\tforbidden (source terms)\tdefinition\tparent\tdo not translate\t"
        "gender (target term)",
        "cough\t\t\t\t\t\tyes\t",
        "gout\tgoutte\turic arthritis\tpodagra\tA sore toe.\tfever\t\tfeminine",
        "Doppler\t\t\t\t\t\tyes\t",
    )
    id = send(manager, "seed", "\n".join(rows)).json()["id"]
    run_imports(small)
    *stored, new = admin.get(shared).text.splitlines()
    assert (stored, "Doppler" in new) == (before, True)
    assert spanish.exported() == [("Doppler", "Doppler")]
    assert "feminine" in manager.get(f"{API}/lookup?term=goutte&side=target").text
    [left_out] = manager.get(f"{API}/imports/{id}").json()["report"]["left_out"]
    assert "marks: 2. Other languages share them" in left_out
    assert manager.post(f"{API}/imports/{id}/take-back").status_code == 200
    assert admin.get(shared).text.splitlines() == before


def test_one_languages_manager_takes_back_no_seed_list_that_changed_the_source(small, client_of):
    manager = client_of(small.member("manager", "manager"))
    small.add_language("es")
    files = (
        "en\tfr\ncough\ttoux\n",
        "en\tfr\ngout\tgoutte\n",
        "en\tfr\tsubject field\nfever\tfièvre\tsigns\n",
        "en\tfr\tEnglish definition\nacute bronchitis\tbronchite aiguë\tOf the airways.\n",
    )
    ids = [small.load("seed", content).id for content in files]
    assert [manager.post(f"{API}/imports/{id}/take-back").status_code for id in ids] == [200, 403, 403, 403]


def test_the_reports_of_a_multilingual_file_name_only_what_no_language_took(shop, client):
    entries = [{"en": "rash", "fr": "éruption", "de": "Ausschlag"}, {"zu": "inkanyezi", "de": "Stern"}]
    lines = [json.dumps({"terms": [{"language": k, "text": v} for k, v in each.items()]}) for each in entries]
    upload = send(client, "seed", "\n".join(lines), all_languages="true").json()
    page = f"/projects/med/imports/{upload['id']}"
    assert (upload["other_languages"], slugs(client)) == (["de"], ["med", "med-de"])
    assert "Waiting for the worker" in client.get(page).text.partition("Its other languages")[2]
    run_imports(shop)
    assert "1 pair added" in client.get(page).text.partition("Its other languages")[2]
    reports = [client.get(f"{api}/imports").json()["items"][0]["report"] for api in (API, f"{API}-de")]
    lost = [f"Terms in {tag} (1): their entries have no source term." for tag in ("de", "zu")]
    assert [each["left_out"] for each in reports] == [lost, lost[1:]]


def test_an_archived_language_stops_a_multilingual_file_before_any_is_added(shop, client):
    shop.add_language("de")
    client.patch(f"{API}-de", json={"archived": True}).raise_for_status()
    assert send(client, "seed", MULTILINGUAL, all_languages="true").status_code == 409
    assert slugs(client) == ["med", "med-de"]


def test_do_not_translate_in_one_languages_cell_leaves_the_others_their_translations(shop, client):
    send(
        client,
        "seed",
        "English\tFrench\tGerman\nstent\tdo not translate\tGefäßstütze\n",
        all_languages="true",
    )
    run_imports(shop)
    assert client.get(f"{API}/export?all_languages=true").text.splitlines()[1:] == [
        "\tstent\tstent\tGefäßstütze"
    ]

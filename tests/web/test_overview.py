import errno

import pytest

from termloom import projects
from termloom.store import Import, Job, files
from termloom.store.files import File
from termloom.training import schedule
from tests.support.background import rows

PAGE = "/projects/med"


def test_the_overview_leads_from_an_empty_project_to_the_export(shop, client, client_of):
    def page(reader=client):
        return reader.get(PAGE).text

    projects.change(shop.session, shop.project, projects.Changes(method="spelling"))
    assert "Next: add the terms to translate" in page()
    assert "A manager can upload them" in page(client_of(shop.annotator))
    shop.load("source", "fever\ncough\ncold\n")
    assert "You can start at once, by typing" in page()
    shop.load("target-corpus", "Une toux sèche et une fièvre.", "notes.txt")
    assert "Next: extract the target terms" in page()
    assert "You can start at once, by typing" in page(client_of(shop.annotator))
    shop.load("seed", "source,target\nfever,fièvre\n")
    assert "Training a model" in page()
    shop.train()
    assert "2 terms to translate" in page()
    assert "Next: upload a target lexicon" not in page()
    shop.set(drafts=False)
    assert "Next: upload a target lexicon" in page()
    shop.train()
    shop.decide("cough", "accept", "toux")
    assert schedule.request(shop.session, shop.project, "on demand").is_update
    assert "1 term to translate" in page()
    unsure = shop.decide("cold", "unsure")
    assert "1 term to review" in page() and f'primary" href="{PAGE}/review/all"' in page()
    assert 'class="button primary" href="/projects/med/review' not in page(client_of(shop.annotator))
    shop.undo(unsure)
    shop.decide("cold", "accept", "rhume")
    assert "Every term is done" in page()
    assert "Next:" not in page()


def test_the_overview_says_why_a_training_failed(small, client):
    projects.change(small.session, small.project, projects.Changes(method="lsa"))
    small.train()
    assert "needs a corpus in each language" in client.get(PAGE).text


def test_a_file_left_at_its_preview_is_the_next_step_for_managers(shop, client, client_of):
    file = {"file": ("glossary.csv", b"en,fr\nfever,\n")}
    preview = client.post(f"{PAGE}/imports", data={"csrf": "x"}, files=file).headers["location"]
    assert "Next: check <bdi>glossary.csv" in client.get(PAGE).text
    assert f'primary" href="{preview}"' in client.get(PAGE).text
    assert "glossary.csv" not in client_of(shop.annotator).get(PAGE).text
    client.post(f"{preview}/discard", data={"csrf": "x"})
    assert "Next: add the terms to translate" in client.get(PAGE).text


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize(("address", "form"), [(PAGE, {"csrf": "x"}), (f"/api/v1{PAGE}", {})])
def test_no_document_is_queued_if_a_later_one_finds_no_room(shop, client, monkeypatch, address, form):
    def save_only_one(*arguments, save=files.save):
        if rows(shop, File):
            raise OSError(errno.ENOSPC, "No space left on device")
        return save(*arguments)

    monkeypatch.setattr(files, "save", save_only_one)
    documents = [("file", (name, b"fever and cough")) for name in ("one.txt", "two.txt")]
    response = client.post(f"{address}/imports", data=form | {"role": "source-corpus"}, files=documents)
    assert response.status_code == 507
    assert [rows(shop, table) for table in (Job, Import, File)] == [0, 0, 0]


def test_a_reviewer_with_nothing_left_is_led_to_the_export(shop, client):
    shop.load("source", "fever\n")
    assert "Accept sure suggestions" in client.get(f"{PAGE}/review/all").text
    shop.decide("fever", "accept", "fièvre")
    page = client.get(f"{PAGE}/review/all").text
    assert ("Accept sure suggestions" in page, "Export the dictionary" in page) == (False, True)


def test_an_overview_opened_between_an_import_and_its_training_keeps_looking(shop, client, monkeypatch):
    shop.set(method="spelling")
    with monkeypatch.context() as patch:
        patch.setattr(schedule, "request_if_due", lambda *_: None)
        shop.load("source", "fever\n")
        shop.load("target", "fièvre\n")
    assert 'id="next-step" hx-get' in client.get(PAGE).text
    shop.train()
    assert 'id="next-step" hx-get' not in client.get(PAGE).text

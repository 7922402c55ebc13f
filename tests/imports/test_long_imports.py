"""A file is parsed once, and no transaction of its import or its take-back grows with it."""

import io

import pytest
from sqlalchemy import func, select

from termloom import formats, projects
from termloom.decisions import applying
from termloom.imports import finishing, importer, previews, taking_back, uploads
from termloom.imports.choices import ImportChoices
from termloom.projects import counts
from termloom.store import FileRole, State
from termloom.store.files import File

pytestmark = pytest.mark.on("sqlite", "postgres")

NUMBERS = range(10)


def seeds(source, target):
    return "id,source,target\n" + "".join(f"X:{n},{source} {n},{target} {n}\n" for n in NUMBERS)


def pairs(source, target):
    return [(f"{source} {n}", f"{target} {n}") for n in NUMBERS]


@pytest.fixture
def replays(shop, monkeypatch):
    """Seeds a project. Notes the transaction and size of each later replay, and can make one fail."""
    shop.load("seed", seeds("old", "ancien"))
    monkeypatch.setattr(finishing, "CONCEPTS_IN_BATCH", 3)
    apply, calls = applying.apply, []

    def watched(session, project, ids, pending=False):
        if not pending:
            calls.append((session.get_transaction(), len(ids)))
            if len(calls) == watched.fail_at:
                raise KeyboardInterrupt
        return apply(session, project, ids, pending=pending)

    watched.calls, watched.fail_at = calls, None
    monkeypatch.setattr(applying, "apply", watched)
    return watched


def test_a_file_is_parsed_once_for_each_way_of_reading_it(shop, monkeypatch):
    read, calls = formats.read, []
    monkeypatch.setattr(formats, "read", lambda *given: calls.append(1) or read(*given))
    content = io.BytesIO(b"en,fr,status\nfever|pyrexia,fievre,draft\ncough,toux,\nrash,-,\n")
    upload = uploads.receive(shop.session, shop.project, FileRole.SEED, "a.csv", content, ImportChoices())
    shown = [
        previews.of_upload(shop.session, shop.project, upload, chosen)
        for chosen in (
            ImportChoices(encoding="cp1252"),
            ImportChoices(),
            ImportChoices(languages=("en", "fr"), release=False),
        )
    ]
    shop.run(uploads.start(shop.session, shop.project, upload, ImportChoices(retire=0)))
    assert (len(calls), shown[1].layout) == (2, shown[2].layout)
    assert (shop.exported(), upload.report["drafts"]) == ([("cough", "toux")], 1)
    assert shop.session.scalar(select(func.count(File.id))) == 0


def test_stored_concepts_are_updated_in_short_transactions(shop, replays):
    upload = shop.load("seed", seeds("old", "autre"))
    assert len(shop.exported()) == 20
    taking_back.take_back(shop.session, shop.project, upload)
    assert shop.exported() == pairs("old", "ancien")
    assert [size for _, size in replays.calls] == [3, 3, 3, 1] * 2
    assert len({transaction for transaction, _ in replays.calls}) == 8


def test_an_interrupted_release_is_finished_when_its_job_runs_again(shop, replays):
    upload = shop.queue_import("seed", seeds("new", "nouveau"), release=True)
    replays.fail_at = 3
    with pytest.raises(KeyboardInterrupt):
        importer.run(shop.session, shop.project, upload, lambda *_: None)
    shop.session.rollback()
    assert shop.run(upload.job).error is None
    assert shop.exported() == pairs("new", "nouveau")
    assert counts.of(projects.named(shop.session, "med")).named(State.TRANSLATED) == 10
    assert shop.session.scalar(select(func.count(File.id))) == 0


def test_an_interrupted_take_back_is_finished_by_the_next_job(shop, replays):
    upload = shop.load("seed", seeds("new", "nouveau"), release=True)
    replays.fail_at = len(replays.calls) + 2
    with pytest.raises(KeyboardInterrupt):
        taking_back.take_back(shop.session, shop.project, upload)
    shop.session.rollback()
    shop.load("target", "toux\n")
    assert shop.exported() == pairs("old", "ancien")

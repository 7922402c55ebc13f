import pytest
from sqlalchemy import select

from termloom import projects
from termloom.errors import Conflict
from termloom.imports import importer, taking_back, uploads
from termloom.store import JobState, Lexicon
from tests.support.replayed import assert_replayed


@pytest.mark.on("sqlite", "postgres")
def test_a_deleted_project_leaves_its_siblings_whole(small, spanish):
    session = small.session
    spanish.decide("fever", "accept", "fiebre")
    spanish.decide("cough", "accept", "tos")
    small.load("seed", "en\tfr\nrash\téruption\n\tsecret\n", "secret.tsv")
    release = small.load("source", "id\tterm\nS1\thigh fever\nS2\tcough\n", release=True, retire=0)
    taking_back.take_back(session, small.project, small.load("source", "mistake\n"))
    terms, counts = spanish.terms("source"), spanish.project.counts

    projects.remove(session, small.project)
    assert (spanish.terms("source"), spanish.project.counts) == (terms, counts)
    importer.erase_pending_rows(session, spanish.project)
    assert_replayed(spanish)
    assert spanish.exported() == [("cough", "tos")]
    inherited = session.scalars(uploads.listing(spanish.project)).all()
    assert "secret" not in str([(each.file_name, each.job.reason, each.report) for each in inherited])

    taking_back.take_back(session, spanish.project, release)
    assert spanish.exported() == [("fever", "fiebre"), ("cough", "tos")]
    projects.remove(session, spanish.project)
    assert session.scalars(select(Lexicon)).all() == []


def test_a_project_stays_while_it_imports_what_its_siblings_share(small, spanish):
    upload = small.queue_import("source", "asthma\n")
    upload.job.state = JobState.RUNNING
    small.session.commit()
    with pytest.raises(Conflict, match="when it has finished"):
        projects.remove(small.session, small.project)
    small.run(upload.job)
    projects.remove(small.session, small.project)
    assert spanish.state("asthma") == "open"

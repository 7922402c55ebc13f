import pytest
from sqlalchemy import func, select

from termloom import projects
from termloom.imports import entries, importer, uploads
from termloom.lexicon import lookup
from termloom.projects.counts import of as counts_of
from termloom.store import Concept, Job, JobState, Side, State, Term
from termloom.store.files import File
from termloom.store.visibility import WITH_PENDING

LEXICON = "id,term,definition,synonyms\nA,fever,High temperature.,pyrexia|febrile state\nB,cough,,\n"
MANY = "".join(f"term {number}\n" for number in range(3 * entries.BATCH))

pytestmark = pytest.mark.on("sqlite", "postgres")


def counts(upload):
    return tuple(upload.report[name] for name in ("added", "updated", "already_there", "skipped"))


def test_a_lexicon_keeps_ids_definitions_and_synonyms(shop):
    assert counts(shop.load("source", LEXICON)) == (2, 0, 0, 0)
    fever = shop.concept("A")
    assert (fever.label, fever.definition) == ("fever", "High temperature.")
    assert fever.synonyms == ["pyrexia", "febrile state"]


@pytest.mark.parametrize(
    ("role", "content"),
    [("source", LEXICON), ("target", "fièvre\ntoux\n"), ("seed", "source,target\na,b\na,c\n")],
)
def test_uploading_twice_adds_nothing(shop, role, content):
    shop.load(role, content)
    before = shop.terms("source"), shop.terms("target"), shop.exported()
    assert counts(shop.load(role, content)) == (0, 0, 2, 0)
    assert (shop.terms("source"), shop.terms("target"), shop.exported()) == before


def test_case_and_accents_tell_terms_apart(shop):
    assert counts(shop.load("target", "charge\nchargé\nCharge\ncharge\ncharge\u0301\n")) == (3, 0, 2, 0)


def test_repeats_are_found_across_batches(shop):
    assert counts(shop.load("source", MANY + MANY)) == (3 * entries.BATCH, 0, 3 * entries.BATCH, 0)


def test_many_synonyms_make_batches_shorter(shop, monkeypatch):
    monkeypatch.setattr(entries, "TERMS_IN_BATCH", 6)
    rows = "".join(f"{letter},{letter}1,{letter}2|{letter}3\n" for letter in "abcde")
    upload, stages = shop.queue_import("source", "id,term,synonyms\n" + rows), []
    importer.run(shop.session, shop.project, upload, lambda _, stage: stages.append(stage))
    assert stages[1:4] == ["0 of 5 entries", "2 of 5 entries", "4 of 5 entries"]
    assert (counts(upload), upload.report["new_terms"]) == ((5, 0, 0, 0), {"source": 15})


def test_rows_that_repeat_an_id_are_synonyms(shop):
    shop.load("source", "id,term\nA,fever\nA,pyrexia\n")
    assert shop.concept("A").synonyms == ["pyrexia"]


def test_the_order_of_the_three_files_does_not_matter(shop):
    shop.load("seed", "source,target\nfever,fièvre\n")
    assert counts(shop.load("source", LEXICON)) == (1, 1, 0, 0)
    assert shop.terms("source") == ["cough", "fever"]
    assert shop.translations("A") == ["fièvre"]


def test_skipped_rows_say_where_and_why(small):
    small.decide("cough", "reject", "rhume")
    upload = small.load("seed", "source,target\nfever,fièvre\ncold,rhume\ncough,rhume\n,toux\nrash,\n")
    reasons = {skip["location"]: skip["reason"] for skip in upload.report["skips"]}
    assert "S3, S4" in reasons["line 3"]
    assert "turned down" in reasons["line 4"]
    assert "no source term" in reasons["line 5"]
    assert (upload.report["skipped"], upload.report["untranslated"]) == (3, 1)
    assert small.state("rash") is State.OPEN
    assert small.exported() == [("fever", "fièvre")]


def test_a_seed_names_a_homonym_by_its_id(small):
    small.load("seed", "id,source,target\nS4,cold,rhume\n")
    assert (small.translations("S3"), small.translations("S4")) == ([], ["rhume"])


def test_a_seed_settles_a_term_that_had_no_match(small):
    small.decide("fever", "none")
    small.load("seed", "source,target\nfever,fièvre\n")
    assert small.state("fever") is State.TRANSLATED


def test_a_seed_does_not_displace_the_preferred_translation(small):
    small.decide("fever", "accept", "pyrexie")
    small.load("seed", "source,target\nfever,fièvre\n")
    assert small.translations("fever") == ["pyrexie", "fièvre"]


def test_a_bad_line_is_named_and_nothing_changes(shop):
    upload = shop.load("source", MANY + "x" * 600 + "\n")
    assert upload.job.state is JobState.FAILED
    assert str(MANY.count("\n") + 1) in upload.job.error.replace(",", "")
    assert "600 characters" in upload.job.error
    assert shop.terms("source") == []
    assert shop.session.scalar(select(func.count(File.id))) == 0


def test_rows_are_hidden_until_the_last_commit_and_an_interrupted_import_can_run_again(shop, database):
    shop.load("source", "id,term\nA,fever\n")
    upload = shop.queue_import(
        "source", "id,term,synonyms\nA,fever,pyrexia\n" + MANY.replace("term", ",term")
    )

    def crash_late(done, _stage):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        importer.run(shop.session, shop.project, upload, crash_late)
    with database.session() as other:
        assert other.scalar(select(func.count(Term.id)), execution_options=WITH_PENDING) > entries.BATCH
        assert lookup.size(other, shop.project, Side.SOURCE) == 1
        assert counts_of(projects.named(other, "med")).total == 1
        assert [concept.synonyms for concept in other.scalars(select(Concept))] == [[]]
    assert shop.terms("source") == ["fever"]

    shop.run(upload.job)
    assert counts(upload) == (3 * entries.BATCH, 1, 0, 0)
    assert shop.concept("A").synonyms == ["pyrexia"]


def test_confirming_twice_queues_one_job(shop):
    upload = shop.queue_import("source", LEXICON)
    uploads.start(shop.session, shop.project, upload)
    assert shop.session.scalar(select(func.count(Job.id))) == 1

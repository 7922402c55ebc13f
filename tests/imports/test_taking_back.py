import pytest
from sqlalchemy import func, select

from termloom.decisions import timeline
from termloom.errors import Conflict
from termloom.imports import importer, taking_back
from termloom.lexicon import dictionary, lookup
from termloom.store import Decision, State

pytestmark = pytest.mark.on("sqlite", "postgres")


def take_back(shop, upload):
    taking_back.take_back(shop.session, shop.project, upload)
    # The next job erases the hidden rows.
    assert not shop.load("target", "fièvre\n").job.error


def test_all_that_it_added_goes_and_it_can_be_imported_again(small):
    before = small.terms("source"), small.terms("target")
    seeds = "source,target\nfever,fièvre\ngout,goutte\n"
    take_back(small, small.load("seed", seeds))
    assert (small.terms("source"), small.terms("target")) == before
    assert (small.exported(), small.state("fever")) == ([], State.OPEN)
    assert small.load("seed", seeds).report["added"] == 2


def test_its_synonyms_are_hidden_before_they_are_erased(small, database):
    small.decide("fever", "accept", "fièvre")
    upload = small.load("source", "id,term,synonyms\nS1,fever,pyrexia\n", release=False)
    fever = small.concept("fever")
    assert fever.synonyms == ["pyrexia"]
    taking_back.take_back(small.session, small.project, upload)
    with database.session() as session:
        concept = lookup.concept(session, small.project, fever.id)
        assert concept.synonyms == []
        session.expire(concept)
        assert (concept.own_id, concept.synonyms) == ("S1", [])
    with database.session() as session:
        [pair] = dictionary.preferred_pairs(session, small.project, [fever.id])
        assert (pair.concept.label, pair.concept.synonyms) == ("fever", [])


def test_a_pair_that_is_accepted_before_the_worker_erases_its_file_stays(small):
    taking_back.take_back(small.session, small.project, small.load("seed", "source,target\nfever,fièvre\n"))
    small.decide("fever", "accept", "fièvre")
    importer.erase_pending_rows(small.session, small.project)
    assert small.exported() == [("fever", "fièvre")]


def test_the_history_keeps_what_a_file_said_and_its_take_back(small):
    take_back(small, small.load("seed", "id,source,target\nS1,chills,frissons\n", "wrong.csv", release=True))
    told = timeline.of(small.session, small.project, small.concept("fever"))
    files = [each for each in told if each.change.kind == "import" and each.translations]
    assert [(each.translations, each.undone) for each in files] == [
        (["frissons"], False),
        (["frissons"], True),
    ]
    relabellings = [each for each in told if getattr(each.change, "operation", None) == "relabelled"]
    assert [(each.change.after, each.undone) for each in relabellings] == [
        ("chills", False),
        ("chills", True),
    ]


def test_taking_back_a_file_that_another_repeats_does_not_renew_its_pairs(small):
    first = small.load("seed", "source,target\nfever,toux\ncough,toux\n")
    small.decide("fever", "reopen")
    small.decide("cough", "accept", "rhume")
    small.load("seed", "source,target\nfever,toux\ncough,toux\n")
    take_back(small, first)
    assert small.exported() == [("cough", "toux"), ("cough", "rhume")]


def test_decisions_stay_with_their_terms(small):
    upload = small.load("seed", "source,target\ngout,goutte\nacne,acné\nrash,éruption\ncough,tousser\n")
    small.decide("gout", "prefer", "goutte")
    small.decide("fever", "reject", "acné")
    small.decide("cough", "synonym", "toux")
    take_back(small, upload)
    assert small.exported() == [("cough", "toux"), ("gout", "goutte")]
    assert small.session.scalar(select(func.count(Decision.id))) == 3
    assert not {"acne", "rash"} & set(small.terms("source"))
    assert not {"acné", "éruption", "tousser"} & set(small.terms("target"))


def test_terms_that_a_later_file_pairs_stay(shop):
    upload = shop.load("source", "fever\ncough\n")
    shop.load("seed", "source,target\nfever,fièvre\n")
    take_back(shop, upload)
    assert (shop.terms("source"), shop.exported()) == (["fever"], [("fever", "fièvre")])


def test_a_release_is_reversed(small):
    small.decide("fever", "accept", "fièvre")
    small.decide("cough", "accept", "toux")
    before = small.terms("source"), small.exported()
    release = small.load(
        "source", "id,term,definition\nS1,chills,\nS3,cold,Low heat.\nS9,gout,\n", release=True
    )
    assert small.exported() == []
    take_back(small, release)
    assert (small.terms("source"), small.exported()) == before
    assert (small.concept("S1").synonyms, small.concept("S3").definition) == ([], None)


def test_releases_of_one_concept_go_back_in_order(small):
    first = small.load("source", "id,term\nS1,chills\n", release=True)
    small.load("source", "id,term\nS1,shivers\n", "second.csv", release=True)
    with pytest.raises(Conflict, match=r"second\.csv"):
        take_back(small, first)


def test_a_later_files_translation_does_not_pass_to_the_old_term(small):
    release = small.load("source", "id,term\nS1,chills\n", release=True)
    seeds = small.load("seed", "source,target\nchills,frissons\n", "seeds.csv")
    with pytest.raises(Conflict, match=r"seeds\.csv"):
        take_back(small, release)
    take_back(small, seeds)
    take_back(small, release)
    assert (small.concept("S1").label, small.exported()) == ("fever", [])


def test_what_a_mended_file_repeats_stays_until_that_is_taken_back_too(shop):
    first = shop.load("seed", "source,target\nfever,toux\nfever,fièvre\ncuogh,toux\ngout,goutte\n")
    mended = shop.load("seed", "source,target\nfever,fièvre\ncough,toux\ngout,goutte\n")
    take_back(shop, first)
    assert sorted(shop.exported()) == [("cough", "toux"), ("fever", "fièvre"), ("gout", "goutte")]
    assert shop.terms("source") == ["cough", "fever", "gout"]
    take_back(shop, mended)
    assert (shop.exported(), shop.terms("source")) == ([], [])


def test_a_decision_on_a_changed_term_does_not_pass_to_the_old_one(small):
    small.decide("S1", "accept", "fièvre")
    release = small.load("source", "id,term\nS1,chills\n", release=True)
    small.decide("S1", "accept", "frissons")
    take_back(small, release)
    assert small.exported() == [("fever", "fièvre")]
    assert small.session.scalar(select(func.count(Decision.id))) == 2
    small.decide("S1", "accept", "frissons")
    assert small.translations("S1") == ["fièvre", "frissons"]


def test_it_says_what_it_kept_and_why(shop):
    first = shop.load("seed", "source,target\nfever,fièvre\ngout,goutte\nacne,acné\nrash,éruption\n")
    shop.load("seed", "source,target\nfever,fièvre\n")
    shop.decide("gout", "prefer", "goutte")
    kept = taking_back.take_back(shop.session, shop.project, first)
    assert list(map(str, kept)) == [
        "Kept 2 terms that another file holds too: “fever”, “fièvre”.",
        "Kept 2 terms that people have worked on: “gout”, “goutte”.",
        "Kept 1 pair that a person approved: “gout → goutte”.",
        "Kept 1 pair that another file holds too: “fever → fièvre”.",
    ]
    assert taking_back.take_back(shop.session, shop.project, first) == kept

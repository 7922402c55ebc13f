"""A file's correction replaces what files have said. What a person approved goes to review."""

import pytest

from termloom.decisions.review_rules import Voice
from termloom.exports import exporting
from termloom.imports import taking_back
from termloom.store import Review, State

pytestmark = pytest.mark.on("sqlite", "postgres")

HEADER = "id,source,target,status\n"
WRONG, RIGHT = HEADER + "C:1,left kidney,rein droit,\n", HEADER + "C:1,left kidney,rein gauche,\n"
BAN = HEADER + "C:1,left kidney,rein droit,deprecated\n"


@pytest.fixture
def seeded(shop):
    shop.load("seed", WRONG)
    return shop


def test_a_release_replaces_an_imported_translation_and_can_be_taken_back(seeded):
    upload = seeded.load("seed", RIGHT, release=True)
    assert (upload.report["release"]["changed"], upload.report["withdrawn"]) == (1, 1)
    assert (
        b"".join(exporting.export(seeded.session, seeded.project, "deepl").content)
        == b"left kidney\trein gauche\n"
    )
    assert seeded.load("seed", RIGHT, release=True).report["release"]["changed"] == 0
    taking_back.take_back(seeded.session, seeded.project, upload)
    assert seeded.translations("C:1") == ["rein droit", "rein gauche"]


def test_a_list_that_is_no_release_adds_a_translation(seeded):
    seeded.load("seed", RIGHT)
    assert seeded.translations("C:1") == ["rein droit", "rein gauche"]


@pytest.mark.parametrize("release", [None, True])
def test_a_deprecated_translation_is_withdrawn_and_not_offered_again(seeded, release):
    seeded.load("seed", BAN, release=release)
    assert (seeded.exported(), seeded.state("C:1")) == ([], State.OPEN)
    assert list(seeded.history("C:1").outcome().result.rejected) == [seeded.target("rein droit").id]


@pytest.mark.parametrize(("correction", "reason"), [(RIGHT, "withdrew"), (BAN, "is forbidden")])
def test_only_a_release_brings_a_withdrawn_translation_back(seeded, correction, reason):
    seeded.load("seed", correction, release=True)
    assert reason in seeded.load("seed", WRONG).report["skips"][0]["reason"]
    assert "rein droit" not in seeded.translations("C:1")
    seeded.load("seed", WRONG, release=True)
    assert seeded.translations("C:1") == ["rein droit"]


@pytest.mark.parametrize(
    ("ruling", "left"), [("rein gauche", ["rein gauche"]), ("rein droit", ["rein droit", "rein gauche"])]
)
def test_a_translation_that_a_person_approved_goes_to_review(seeded, ruling, left):
    seeded.decide("C:1", "accept", "rein droit", by=seeded.annotator)
    seeded.load("seed", RIGHT, release=True)
    assert seeded.status("C:1").review is Review.CORRECTION
    assert seeded.translations("C:1") == ["rein droit", "rein gauche"]
    seeded.decide("C:1", "accept", ruling, voice=Voice.RULING)
    assert (seeded.status("C:1").review, seeded.translations("C:1")) == (None, left)
    seeded.load("seed", RIGHT, release=True)
    assert (seeded.status("C:1").review, seeded.translations("C:1")) == (None, left)


def test_a_correction_retires_the_concepts_that_it_lacks_only_by_their_count(seeded):
    seeded.load("seed", HEADER + "C:2,fever,fièvre,\n")
    assert not seeded.load("seed", RIGHT, release=True).report["release"]["retires"]
    assert seeded.exported() == [("left kidney", "rein gauche"), ("fever", "fièvre")]
    seeded.load("seed", RIGHT, release=True, retire=1)
    assert seeded.exported() == [("left kidney", "rein gauche")]


def test_a_release_leaves_alone_what_only_a_person_gave(seeded):
    seeded.decide("C:1", "synonym", "rein senestre")
    seeded.load("seed", RIGHT, release=True)
    assert (seeded.status("C:1").review, seeded.translations("C:1")) == (
        None,
        ["rein gauche", "rein senestre"],
    )


def test_a_release_can_prefer_another_of_its_translations(seeded):
    seeded.load("seed", RIGHT + "C:1,left kidney,rein droit,admitted\n", release=True)
    assert seeded.translations("C:1") == ["rein gauche", "rein droit"]


def test_a_release_of_labels_keeps_the_synonyms_of_another_file(seeded):
    seeded.load("seed", HEADER + "C:1,left kidney,rein senestre,admitted\n")
    seeded.load("seed", RIGHT, release=True)
    assert seeded.translations("C:1") == ["rein gauche", "rein senestre"]

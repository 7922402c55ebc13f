import io

import pytest

from termloom.candidates import offers
from termloom.candidates.ranking import Ranking
from termloom.folders import SAMPLE
from termloom.imports import previews, uploads
from termloom.imports.choices import ImportChoices
from termloom.store import FileRole, State
from tests.support.workshop import table

FIRST = "id,term\nA,fever\nB,anti-Jo-1 antibody\nC,cough\nD,rash\nE,gout\n"
SECOND = "id,term\nA,fever\nB,anti-Ro antibody\nD,rash\nE,gout\nF,acne\n"


@pytest.fixture
def released(shop):
    shop.load("source", FIRST)
    shop.load("target", "fièvre\ntoux\nanticorps anti-Jo-1\nanticorps anti-Ro\n")
    return shop


def previewed(shop, content, role="source", **chosen):
    upload = uploads.receive(
        shop.session, shop.project, FileRole(role), "new.csv", io.BytesIO(content.encode()), ImportChoices()
    )
    return previews.of_upload(shop.session, shop.project, upload, ImportChoices(**chosen))


def counted(release):
    return release["new"], release["changed"], release["removed"]


def test_the_preview_counts_the_differences_and_changes_nothing(released):
    preview = previewed(released, SECOND)
    assert counted(preview.release.model_dump()) == (1, 1, 1)
    assert preview.is_release
    assert released.concept("B").label == "anti-Jo-1 antibody"


@pytest.mark.parametrize("imported", [False, True])
def test_a_changed_term_is_reopened_with_its_old_text_and_translation(released, imported):
    if imported:
        released.load("seed", "id,source,target\nB,anti-Jo-1 antibody,anticorps anti-Jo-1\n")
    else:
        released.decide("B", "accept", "anticorps anti-Jo-1")
    assert counted(released.load("source", SECOND).report["release"]) == (1, 1, 1)

    concept = released.concept("B")
    assert (concept.label, concept.synonyms, released.state("B")) == ("anti-Ro antibody", [], State.OPEN)
    assert released.exported() == []
    assert released.history("B").relabelling.before == "anti-Jo-1 antibody"
    [former] = offers.offer(released.session, released.project, [concept], Ranking(), 9)
    assert (former.text, former.former) == ("anticorps anti-Jo-1", True)

    released.decide("B", "accept", "anticorps anti-Jo-1")
    assert released.translations("B") == ["anticorps anti-Jo-1"]


def test_a_removed_term_is_retired_with_its_decisions_and_can_return(released):
    decision = released.decide("C", "accept", "toux")
    released.load("source", SECOND, release=True)
    assert released.concept("C").retired
    assert decision in released.timeline("C")
    released.load("source", FIRST)
    assert released.exported() == [("cough", "toux")]
    assert (released.concept("B").label, released.concept("B").synonyms) == ("anti-Jo-1 antibody", [])


def test_the_same_release_twice_changes_nothing(released):
    released.load("source", SECOND, release=True)
    released.decide("B", "accept", "anticorps anti-Ro")
    assert counted(released.load("source", SECOND).report["release"]) == (0, 0, 0)
    assert released.translations("B") == ["anticorps anti-Ro"]


def test_a_small_part_is_no_release_unless_the_admin_says_so(released):
    part = "id,term\nA,fever\nB,anti-Ro antibody\n"
    assert "new release" in released.load("source", part).report["skips"][0]["reason"]
    assert len(released.terms("source")) == 5
    released.load("source", part, release=True)
    assert released.terms("source") == ["anti-Ro antibody", "fever"]


def test_a_release_leaves_other_vocabularies_and_peoples_edits_alone(shop):
    shop.load("source", "id,term\nHP:1,fevr\nHP:2,cough\nHP:3,rash\nMONDO:1,gout\n")
    shop.correct(shop.concept("HP:1").terms[0], "fever")
    shop.retire(shop.concept("HP:2").terms[0], True)
    shop.load("source", "id,term\nHP:1,fevr\nHP:2,cough\n", release=True)
    assert shop.terms("source") == ["fever", "gout"]


def test_a_bilingual_release_does_not_vouch_for_a_translation_that_stayed_the_same(shop):
    shop.load("seed", "id,source,target\nA,anti-Jo-1,anti-Jo-1\nB,fever,fièvre\n")
    shop.load("seed", "id,source,target\nA,anti-Ro,anti-Jo-1\nB,high fever,forte fièvre\n", release=True)
    assert shop.exported() == [("high fever", "forte fièvre")]


def test_a_target_that_a_release_removes_reopens_what_it_translated(shop):
    shop.load("source", "fever\n")
    shop.load("target", "id,term\n1,fièvre\n2,toux\n")
    shop.decide("fever", "accept", "fièvre")
    shop.load("target", "id,term\n2,toux\n", release=True)
    assert shop.state("fever") is State.OPEN


def test_a_release_replaces_imported_definitions_and_not_a_persons(shop):
    shop.load("source", "id,term,definition\nA,fever,Hot.\nB,cough,Loud.\n")
    shop.revise(shop.concept("A"), definition="Above 38 °C.")
    shop.load("source", "id,term,definition\nA,fever,Hot.\nB,cough,A reflex.\n")
    assert [shop.concept(id).definition for id in "AB"] == ["Above 38 °C.", "A reflex."]


def test_a_concept_that_returns_counts_as_new_and_one_that_arrives_obsolete_does_not(released):
    released.load("source", SECOND, release=True)
    assert counted(released.load("source", SECOND + "C,cough\n").report["release"]) == (1, 0, 0)
    obsolete = SECOND.replace("id,term", "id,term,status") + "C,cough\nZ,ague,obsolete\n"
    assert counted(released.load("source", obsolete).report["release"]) == (0, 0, 0)


def test_the_preview_says_when_a_file_cannot_be_the_release_that_was_asked_for(released):
    preview = previewed(released, "term\nflu\n", release=True)
    assert not preview.is_release
    assert "not taken as a new release" in preview.layout.warnings[0]


@pytest.mark.parametrize("stored", ["id,term\nA,fever\nB,coff\n", None])
def test_a_concepts_preferred_row_need_not_be_its_first(shop, stored):
    if stored:
        shop.load("source", stored)
    shop.load("source", "id,term,status\nA,ague,deprecated\nB,tussis,admitted\nA,fever,\nB,cough,preferred\n")
    assert shop.terms("source") == ["cough", "fever"]
    assert [shop.concept(id).synonyms for id in "AB"] == [[], ["tussis"]]


TEN = "id,term\n" + "".join(f"X:{n},term {n}\n" for n in range(10))


def test_half_of_the_ids_retire_nothing_unless_someone_chose_that(shop):
    shop.load("source", TEN)
    half = TEN[: TEN.index("X:5")].replace("term 1", "other term")
    release = shop.load("source", half).report["release"]
    assert (counted(release), release["retires"]) == ((0, 1, 5), False)
    assert len(shop.terms("source")) == 10
    assert shop.concept("X:1").label == "other term"
    assert "would retire 5 concepts" in shop.load("source", half, release=True, retire=4).job.error
    assert len(shop.terms("source")) == 10
    shop.load("source", half, release=True, retire=5)
    assert len(shop.terms("source")) == 5


def test_changed_definitions_and_synonyms_are_counted(shop):
    header = "id,term,definition,synonyms\n"
    shop.load("source", header + "A,fever,Hot.,ague\nB,cough,Loud.,\nC,rash,,\nD,gout,,\nE,acne,,spots\n")
    newer = header + "A,fever,Hot.,\nB,cough,A reflex.,\nC,rash,,eruption\nD,gout,Painful.,\nE,acne,,spots\n"
    release = previewed(shop, newer).release
    assert (release.changed, release.changed_definitions, release.changed_synonyms) == (4, 2, 2)
    report = shop.load("source", newer).report
    assert (report["updated"], report["already_there"]) == (4, 1)
    assert previewed(shop, newer).release.changed == 0


def test_a_list_without_ids_can_be_compared_by_spelling(shop):
    shop.load("target", "term,definition\nfièvre,Chaud.\ntoux,\ngoutte,\n")
    shop.load("seed", "source,target\nrash,éruption\n")
    newer = "term,definition\nfièvre,Très chaud.\ntoux,\nacné,\n"
    preview = previewed(shop, newer, "target")
    assert (preview.release.by, counted(preview.release.model_dump())) == ("spelling", (1, 1, 1))
    assert not preview.is_release
    shop.load("target", newer, release=True)
    assert shop.terms("target") == ["acné", "éruption", "fièvre", "toux"]
    assert shop.target("fièvre").concept.definition == "Très chaud."


def test_a_line_that_cannot_be_read_retires_nothing(released):
    report = released.load("source", FIRST.replace("cough", "co\x01ugh"), release=True).report
    assert (counted(report["release"]), report["skipped"]) == ((0, 0, 0), 1)
    assert "control character" in report["skips"][0]["reason"]


def test_the_preview_warns_of_translations_that_have_slipped_by_a_row(shop):
    rows = table((SAMPLE / "seed.tsv").read_text("utf-8"))
    sources, targets = ([row[side] for row in rows] for side in ("source", "target"))

    def warnings(targets):
        content = "source\ttarget\n" + "".join(f"{s}\t{t}\n" for s, t in zip(sources, targets, strict=False))
        return " ".join(previewed(shop, content, "seed").layout.warnings)

    assert warnings(targets) == ""
    assert "slipped by a row" in warnings(targets[:100] + targets[101:])
    assert "each fits the term below it" in warnings(targets[:100] + targets[101:])

import pytest

from termloom import projects
from termloom.accounts import members, permissions
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict, Forbidden, UserError
from termloom.imports import taking_back
from termloom.lexicon import editing
from termloom.projects import counts, languages
from termloom.store import ProjectRole, Side
from tests.support.replayed import assert_replayed

RELEASE = "id\tterm\nS1\thigh fever\nS2\tcough\nS3\tcold\nS4\tcold\nS6\tasthma\n"


def take_back(shop, upload):
    taking_back.take_back(shop.session, shop.project, upload)


def assert_sound(*shops):
    for shop in shops:
        assert_replayed(shop)


def test_a_new_language_has_every_source_term_open(small):
    small.decide("fever", "accept", "fièvre")
    small.retire(small.concept("cough").terms[0])
    spanish = small.add_language("Spanish")
    assert (spanish.project.slug, spanish.project.name) == ("med-es", "med (Spanish)")
    assert spanish.project.counts == {"open": 4}
    assert (spanish.exported(), spanish.terms("target")) == ([], [])
    assert spanish.add_language("de").project.slug == "med-de"
    assert_sound(small, spanish)


@pytest.mark.parametrize("language", ["fr", "es", "en"])
def test_a_termbase_has_each_language_once(small, spanish, language):
    with pytest.raises(UserError, match=r"already|Both languages"):
        languages.add(small.session, small.project, language)


def test_a_person_sees_only_the_siblings_that_they_are_a_member_of(small, spanish):
    def seen(user):
        return [each.slug for each in permissions.visible_termbase(small.session, user, small.project)]

    assert (seen(small.admin), seen(small.annotator)) == (["med", "med-es"], ["med"])


@pytest.mark.on("sqlite", "postgres")
def test_edits_of_the_source_reach_every_language(small, spanish):
    spanish.decide("fever", "accept", "fiebre")
    spanish.decide("cough", "accept", "tos")
    projects.change(small.session, spanish.project, projects.Changes(archived=True))
    small.correct(small.concept("fever").terms[0], "Fever")
    small.retire(small.concept("cough").terms[0])
    editing.add_concept(small.session, small.project, small.admin, Side.SOURCE, "asthma")
    assert spanish.exported() == [("Fever", "fiebre")]
    assert spanish.project.counts == {"open": 4, "translated": 1}
    assert spanish.timeline("Fever")[0].after == "Fever"
    assert_sound(small, spanish)


def test_to_edit_the_source_takes_the_right_in_every_language(small, spanish):
    with pytest.raises(Forbidden, match="Other languages share"):
        small.correct(small.concept("fever").terms[0], "Fever", by=small.annotator)
    small.session.rollback()
    assert small.concept("S1").label == "fever"
    small.correct(small.target("toux"), "Toux", by=small.annotator)
    members.set_role(small.session, spanish.project, small.annotator, ProjectRole.ANNOTATOR)
    small.correct(small.concept("fever").terms[0], "Fever", by=small.annotator)
    assert spanish.concept("S1").label == "Fever"


@pytest.mark.on("sqlite", "postgres")
def test_a_release_and_its_take_back_reach_every_language(small, spanish):
    spanish.decide("fever", "accept", "fiebre")
    spanish.decide("cough", "accept", "tos")
    release = small.load("source", RELEASE, release=True)
    assert spanish.exported() == [("cough", "tos")]
    assert (spanish.state("S1"), spanish.state("S6"), spanish.status("S5").retired) == ("open", "open", True)
    german = small.add_language("de")
    german.decide("high fever", "accept", "hohes Fieber")
    assert_sound(small, spanish, german)

    take_back(small, release)
    assert spanish.exported() == [("fever", "fiebre"), ("cough", "tos")]
    assert (german.exported(), german.project.counts) == ([], {"open": 5})
    assert_sound(small, spanish, german)


def test_a_seed_list_brings_its_new_source_terms_to_all_and_its_pairs_to_one(small, spanish):
    seeds = spanish.load("seed", "en\tes\nasthma\tasma\nrash\terupción\nfever\tfiebre\n")
    assert (small.exported(), small.project.counts) == ([], {"open": 7})
    small.decide("asthma", "accept", "asthme")
    take_back(spanish, seeds)
    assert small.exported() == [("asthma", "asthme")]
    assert [counts.of(each.project).total for each in (small, spanish)] == [6, 6]
    assert_sound(small, spanish)


def test_a_release_stays_while_a_siblings_file_has_translated_its_new_terms(small, spanish):
    release = small.load("source", RELEASE, release=True)
    seeds = spanish.load("seed", "en\tes\nhigh fever\tfiebre alta\n", "secret.tsv")
    with pytest.raises(Conflict, match=r"^A file of another language's project has since translated"):
        take_back(small, release)
    take_back(spanish, seeds)
    take_back(small, release)
    assert spanish.concept("S1").label == "fever"


def test_an_annotator_cannot_get_round_a_siblings_reviewer(small, spanish):
    members.set_role(small.session, spanish.project, small.annotator, ProjectRole.ANNOTATOR)
    spanish.decide("fever", "accept", "fiebre", voice=Voice.RULING)
    with pytest.raises(Forbidden, match="Spanish translation"):
        small.retire(small.concept("fever").terms[0], by=small.annotator)
    small.session.rollback()
    assert spanish.exported() == [("fever", "fiebre")]

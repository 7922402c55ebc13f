from termloom.accounts import members
from termloom.lexicon import other_languages
from termloom.store import ProjectRole
from termloom.training import snapshot


def seen(shop, user, source):
    found = other_languages.of(shop.session, shop.project, user, shop.concept(source))
    return {each.project.target_language: [t.term.text for t in each.translations] for each in found}


def test_a_person_sees_the_translations_of_the_languages_that_they_may_see(small, spanish):
    small.decide("fever", "accept", "fièvre")
    spanish.decide("fever", "accept", "fiebre")
    spanish.decide("fever", "synonym", "pirexia")
    small.add_language("de").decide("fever", "accept", "Fieber")
    assert seen(small, small.annotator, "fever") == {}
    members.set_role(small.session, spanish.project, small.annotator, ProjectRole.VIEWER)
    assert seen(small, small.annotator, "fever") == {"es": ["fiebre", "pirexia"]}
    assert list(seen(small, small.admin, "fever")) == ["es", "de"]


def test_only_approved_translations_are_shown_and_learnt_from(small, spanish):
    ana = spanish.member("ana")
    spanish.decide("fever", "accept", "fiebre")
    spanish.decide("fever", "reject", "tos")
    spanish.decide("acute bronchitis", "broader", "bronquitis")
    spanish.load("seed", "en\tes\nacute bronchitis\tborrador\n", drafts=True)
    spanish.decide("S3", "accept", "resfriado")
    spanish.set(blind_percent=100)
    assert spanish.decide("cough", "accept", "tos", by=ana).blind
    assert [seen(small, small.admin, each) for each in ("cough", "acute bronchitis")] == [{}, {}]
    assert seen(small, small.admin, "S3") == {"es": ["resfriado"]}
    # The model goes by spelling, and "cold" has two meanings.
    assert snapshot.take(small.session, small.project).task.other_languages == {"es": [("fever", "fiebre")]}

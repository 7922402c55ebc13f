from termloom.candidates import offers
from termloom.candidates.ranking import Ranking
from termloom.imports import importer
from termloom.store import State
from termloom.training import snapshot
from tests.support.ranked import ranked

BABELON = (
    "subject_id\tpredicate_id\tsource_language\ttranslation_language\t"
    "source_value\ttranslation_value\ttranslation_status\n"
    "X:1\trdfs:label\ten\tfr\tfever\tfièvre\tOFFICIAL\n"
    "X:2\trdfs:label\ten\tfr\tcough\ttousser\tCANDIDATE\n"
    "X:3\trdfs:label\ten\tfr\trash\t\tNOT_TRANSLATED\n"
)


def offered(shop, source, ranking, limit):
    lines = Ranking([ranked(shop, text, 0.5) for text in ranking])
    offer = offers.offer(shop.session, shop.project, [shop.concept(source)], lines, limit)
    return [(candidate.text, candidate.draft) for candidate in offer]


def test_one_file_gives_seeds_drafts_and_work(shop):
    report = shop.load("seed", BABELON).report
    assert (report["added"], report["drafts"], report["untranslated"], report["skipped"]) == (1, 1, 1, 0)
    data = snapshot.take(shop.session, shop.project)
    assert data.task.seeds == [("fever", "fièvre")]
    assert sorted(data.open_terms.values()) == ["cough", "rash"]
    assert shop.load("seed", BABELON).report["already_there"] == 2


def test_a_draft_is_ranked_with_the_rest_and_only_for_its_own_term(small):
    small.load("seed", "source,target\ncough,tousser\n", drafts=True)
    assert small.state("cough") is State.OPEN
    assert "tousser" not in small.terms("target")
    assert offered(small, "cough", ["tousser", "toux"], 9) == [("tousser", True), ("toux", False)]
    assert offered(small, "cough", ["toux", "rhume", "froid"], 2) == [("toux", False), ("tousser", True)]
    assert offered(small, "fever", ["tousser", "fièvre"], 9) == [("fièvre", False)]
    small.decide("cough", "reject", "tousser")
    assert offered(small, "cough", ["toux"], 9) == [("toux", False)]


def test_a_draft_becomes_a_term_with_its_definition_when_it_is_accepted(small):
    small.load("seed", "en,fr,definition (fr)\ncough,tousser,Expirer fort.\n", drafts=True)
    small.decide("cough", "accept", "tousser")
    assert small.terms("target", "touss") == ["tousser"]
    assert small.target("tousser").concept.definition == "Expirer fort."


def test_a_later_file_can_confirm_a_draft(shop):
    shop.load("seed", BABELON)
    shop.load("seed", BABELON.replace("CANDIDATE", "OFFICIAL"))
    assert shop.translations("cough") == ["tousser"]


def test_a_synonym_template_adds_translations_by_id(shop):
    shop.load("seed", BABELON)
    template = (
        "subject_id\ttranslation_value\nID\tAL oboInOwl:hasExactSynonym@fr\nX:1\tpyrexie\nX:9\tgoutte\n"
    )
    assert shop.load("seed", template).report["skipped"] == 1
    assert shop.translations("fever") == ["fièvre", "pyrexie"]


def test_a_deprecated_term_is_no_seed_but_may_serve_another_concept(shop):
    rows = "cold,froid,deprecated\ncold,frimas,deprecated\ncold,rhume,\nchill,froid,\n"
    shop.load("seed", "source,target,status\n" + rows)
    assert shop.exported() == [("cold", "rhume"), ("chill", "froid")]
    assert shop.terms("target") == ["froid", "rhume"]


def test_the_admin_can_say_which_of_the_files_languages_to_take(shop):
    line = '{"terms": [{"language": "en", "text": "fever"}, {"language": "frc", "text": "fièvre"}]}\n'
    shop.load("seed", line, "terms.jsonl", languages=("en", "frc"))
    assert shop.exported() == [("fever", "fièvre")]


def test_a_lexicon_past_the_limit_is_refused_whole(small, monkeypatch):
    monkeypatch.setattr(importer, "MAX_TERMS_A_SIDE", 6)
    assert "at most 6 terms" in small.load("source", "gout\nacne\n").job.error
    assert len(small.terms("source")) == 5

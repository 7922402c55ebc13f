import pytest

from termloom.checks import contradictions, listing, rules
from termloom.checks.findings import CheckedPair, Kind
from termloom.training import doubts
from termloom_models import Report
from termloom_models.contradictions import ContradictionFinder
from termloom_models.model import Doubt

SEEDS = """source\ttarget
Ovarian cyst\tKyste ovarien
Hemorrhagic ovarian cyst\tkyste ovarien
Low CD4 count\tCD8 bas
Macular edema\tOedème maculaire
Edema\tŒdème
Long ulna\tFibula longue
Hypotonia\tHypertonie
"""
DOUBT = Doubt("Long ulna", "Fibula longue", 0.01, "Ulna long", 0.9)


def found(*pairs, doubts=(), languages=("en", "fr")):
    entries = [CheckedPair(*pair.split("="), number, number) for number, pair in enumerate(pairs)]
    return rules.check(
        ContradictionFinder(languages, pairs=[entry[:2] for entry in entries]), entries, doubts
    )


def parts(*pairs):
    return [(each.contradiction.source_parts, each.contradiction.target_parts) for each in found(*pairs)]


def variants(*pairs):
    return [
        {spelling.word for spelling in finding.spellings} for finding in found(*pairs) if finding.spellings
    ]


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        ("edema=oedème", "swelling=œdème", "oedème œdème"),
        ("renal artery=artère rénale", "artery=Artere", "artère artere"),
        ("acute pain=douleur aiguë", "acute cough=toux aigüe", "aiguë aigüe"),
        ("aneurysm=anévrisme", "aortic aneurysm=anévrysme aortique", "anévrisme anévrysme"),
        ("tumor marker=腫瘍マーカー", "marker=マーカ", "マーカー マーカ"),
        ("hemorrhage=saignement", "nasal haemorrhage=saignement de nez", "hemorrhage haemorrhage"),
    ],
)
def test_spelling_variants(one, other, words):
    assert variants(one, other) == [set(words.split())]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("load=charge", "with a load=chargé"),
        ("rib=côtes", "side=côtés"),
        ("fasting=jeûnes", "young=jeunes"),
        ("renal cyst=kyste rénal", "renal pain=douleur rénale"),
        ("created cells=cellules procréées", "created men=hommes procréés"),
        ("urethral=urétrale", "ureteral=urétérale"),
        ("macrostomia=macrostomie", "microstomia=microstomie"),
        ("wide mouth=macrostomie", "narrow mouth=microstomie"),
        ("abducted thumb=abduction", "adducted thumb=adduction"),
        ("mother=Mutter", "mothers=Mütter"),
    ],
)
def test_other_words_and_inflections_are_no_variants(one, other):
    assert variants(one, other) == []


def test_a_word_that_stands_for_a_number_raises_no_alarm():
    doubtful = "distal phalanx of the 2nd finger=troisième phalange de l'index"
    usual = [f"{word} 2nd finger=index {word}" for word in ("long", "court", "large", "absent")]
    assert parts(doubtful) == [(["2nd"], ["troisième"])]
    assert found(doubtful, *usual) == []
    assert parts("2nd finger=index 3", *usual) == [(["2nd"], ["3"])]


def test_a_doubt_is_listed_once_and_moves_its_finding_up():
    doubt = Doubt("d", "y", 0.0, "z", 0.9)
    first, second = found("a=x", "b=x", "c=y", "d=y", doubts=[doubt])
    assert [entry.source for entry in first.entries] == ["c", "d"]
    assert (list(first.doubts.values()), second.doubts) == ([doubt], {})


@pytest.fixture
def flawed(shop):
    shop.load("seed", SEEDS)
    retrain(shop, DOUBT)
    return shop


def retrain(shop, *found):
    doubts.store(shop.session, shop.project, Report(6, True, doubts=found))


def open_kinds(shop):
    return [finding.kind for finding in listing.of(shop.session, shop.project).chosen()]


def correct(shop, text, to):
    shop.correct(shop.target(text), to)


def test_findings_vanish_once_mended(flawed):
    assert open_kinds(flawed) == list(Kind)
    correct(flawed, "CD8 bas", "CD4 bas")
    correct(flawed, "Oedème maculaire", "Œdème maculaire")
    correct(flawed, "Hypertonie", "Hypotonie")
    flawed.decide("Long ulna", "reject", "Fibula longue")
    assert open_kinds(flawed) == [Kind.SHARED]
    flawed.retire(flawed.concept("Ovarian cyst").terms[0])
    assert open_kinds(flawed) == []


def test_a_dismissal_survives_retraining_and_lapses_with_the_texts(flawed):
    for finding in listing.of(flawed.session, flawed.project).all:
        listing.set_dismissed(flawed.session, flawed.project, flawed.admin, finding.id, True)
    retrain(flawed)
    retrain(flawed, DOUBT._replace(rival="Cubitus long", probability=0.1))
    flawed.load("seed", "source\ttarget\nLung edema\tŒdème pulmonaire\n")
    assert open_kinds(flawed) == []
    correct(flawed, "CD8 bas", "CD3 bas")
    flawed.load("seed", "source\ttarget\nOvarian mass\tKyste ovarien\n")
    assert open_kinds(flawed) == [Kind.CODES, Kind.SHARED]


def test_a_digit_that_is_newer_than_pythons_unicode_stops_no_check():
    assert parts("type 2 \U00011f51=type 3 \U00011f51") == [(["2"], ["3"])]


def test_the_last_finder_serves_while_another_request_learns_from_a_grown_dictionary(small, monkeypatch):
    first = contradictions.finder_of(small.session, small.project)
    monkeypatch.setattr(contradictions, "SMALL_DICTIONARY", 500)
    with contradictions._learning:
        assert contradictions.finder_of(small.session, small.project) is first
    assert contradictions.finder_of(small.session, small.project) is not first

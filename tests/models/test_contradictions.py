import io
import random

import pytest

from termloom_models import Task, fit, load
from termloom_models.contradictions import ContradictionFinder, Difference

ORGANS = {"kidney": "почка", "lung": "лёгкое", "hand": "кисть", "foot": "стопа", "eye": "глаз", "ear": "ухо"}
ORGANS |= {"hip": "бедро", "knee": "колено", "wrist": "запястье", "ovary": "яичник"}
KINDS = {"left": "левый", "right": "правый"}, {"acute": "острый", "chronic": "хронический"}
PAIRS = [
    (f"{word} {organ}{ending}", f"{translation} {ORGANS[organ]}{translated_ending}")
    for kinds, ending, translated_ending in ((KINDS[0], "", ""), (KINDS[1], " pain", " боль"))
    for word, translation in kinds.items()
    for organ in ORGANS
]
PAIRS += [(f"non-{organ} cyst", f"не {ORGANS[organ]} киста") for organ in ("kidney", "lung", "eye")]
PAIRS += [(f"{organ} cyst", f"{ORGANS[organ]} киста") for organ in ("kidney", "hand", "foot", "hip")]
PAIRS += [(f"hypo{organ}s", f"снижение {ORGANS[organ]}") for organ in ("lung", "hand", "foot")]
PAIRS += [("LDL level", "уровень LDL"), ("HDL level", "уровень HDL"), ("DNA level", "уровень ДНК")]
LEARNT = ContradictionFinder(("en", "ru"), pairs=PAIRS)
BUILT_IN = ContradictionFinder(("en", "und"))


def parts(finder, source, target):
    found = finder.find(source, target)
    return found and " ".join([*found.source_parts, "|", *found.target_parts])


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("severe hyperkalemia", "hipopotasemia grave", "hyperkalemia | hipopotasemia"),
        ("Bradycardia", "тахикардия", "Bradycardia | тахикардия"),
        ("microglossia", "μακρογλωσσία", "microglossia | μακρογλωσσία"),
        ("post-natal care", "cura prenatale", "post-natal | prenatale"),
        ("hip abduction", "Adduktion der Hüfte", "abduction | Adduktion"),
        ("hyperchloremic hypokalemia", "hyperkaliémie hypochlorémique", "hyperchloremic | hypochlorémique"),
        ("Gram-positive", "gramo negativo", "positive | negativo"),
        ("postoperative", "präoperativ", "postoperative | präoperativ"),
        ("intracellular", "extrazellulär", "intracellular | extrazellulär"),
        ("renal hyperplasia", "Nierenhypoplasie", "hyperplasia | Nierenhypoplasie"),
        ("epicardial", "perikardial", "epicardial | perikardial"),
        ("renal hypoplasia", "Nierenhypoplasie", None),
        ("epidural anesthesia", "Periduralanästhesie", None),
        ("hyperchloremic hypokalemia", "hypokaliémie hyperchlorémique", None),
        ("microcytosis or macrocytosis", "macrocytose ou microcytose", None),
        ("polyarthritis", "poliartrite", None),
        ("hypothalamus", "ipotalamo", None),
    ],
)
def test_greek_and_latin_prefixes_need_no_pairs(source, target, expected):
    assert parts(BUILT_IN, source, target) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("left atrium", "правый предсердие", "left | правый"),
        ("chronic otitis", "острый отит", "chronic | острый"),
        ("non-ovary cyst", "яичник киста", "non-ovary | яичник"),
        ("ovary cyst", "не яичник киста", "ovary | не яичник"),
        ("hypertonia", "снижение тонуса", "hypertonia | снижение"),
        ("hypotonia", "снижение тонуса", None),
        ("high LDL", "высокий HDL", "LDL | HDL"),
        ("left atrium", "левый предсердие", None),
        ("left and right atrium", "правый и левый предсердие", None),
        ("left atrium", "предсердие слева", None),
        ("non-ovary cyst", "не яичник киста", None),
        ("high DNA", "высокий ДНК", None),
    ],
)
def test_contrasts_are_learnt_from_the_pairs(source, target, expected):
    assert parts(LEARNT, source, target) == expected
    assert parts(BUILT_IN, source, target) is None


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("-5", "5", "-5 | 5"),
        ("score 0.5", "score (−0,5)", "0.5 | −0,5"),
        ("-5 °C", "moins 5 °C", None),
        ("negative 5", "-5", None),
        ("-5 °C", "– 5 °C", None),
        ("interleukin 6", "interleukine-6", None),
        ("5 -10 mg", "5 à 10 mg", None),
        ("type 1 grade 2", "type 2 grade 1", "1 | 2"),
        ("1-minute score of 5", "score de 1 à 5 minutes", "1 | 5"),
        ("t(9;22)", "t(22;9)", "9;22 | 22;9"),
        ("5-10 mg", "10–5 mg", "5-10 | 10–5"),
        ("type 1 grade 2", "grade 2 de type 1", None),
        ("1-minute score of 5", "score de 5 à 1 minute", None),
        ("2nd and 3rd metacarpals", "métacarpiens 2 et 3", None),
        ("toes 2-3-4", "orteils 4-3-2", None),
    ],
)
def test_the_same_numbers_with_another_sign_or_in_another_place(source, target, expected):
    assert parts(ContradictionFinder(("en", "fr")), source, target) == expected


def test_a_wrong_pair_among_those_learnt_from_is_found():
    pairs = [*PAIRS, ("left elbow", "правый локоть")]
    finder = ContradictionFinder(("en", "ru"), pairs=pairs)
    assert [pair for pair in pairs if finder.find(*pair)] == pairs[-1:]


def test_words_that_translators_often_swap_are_synonyms():
    swapped = [
        (f"acute {word}", f"хронический {number}") for number, word in enumerate(("cough", "rash", "flu"))
    ]
    assert not ContradictionFinder(("en", "ru"), pairs=PAIRS + swapped).find(
        "acute otitis", "хронический отит"
    )


def test_the_parts_can_be_marked_in_the_terms():
    found = LEARNT.find("the left atrium", "правый предсердие")
    assert found.kind is Difference.OPPOSITES
    assert found.marked_source == [("the ", False), ("left", True), (" atrium", False)]
    assert found.marked_target == [("правый", True), (" предсердие", False)]


def test_any_text_agrees_with_itself_and_marking_keeps_it_whole():
    draw = random.Random(0)
    pieces = [*" -+/<5Ⅷ左é\u0301ﬁ㎎", "non", "hyper", "hypo", "tonia", "left ", "правый ", " mg", "LDL", "XY"]
    for _ in range(500):
        one, other = ("".join(draw.choices(pieces, k=draw.randint(0, 7))) for _ in range(2))
        assert BUILT_IN.find(one, one) is None, one
        if found := LEARNT.find(one, other):
            assert "".join(text for text, _ in found.marked_source) == one
            assert "".join(text for text, _ in found.marked_target) == other


def test_a_model_is_never_sure_of_a_contradiction_and_prefers_the_answer():
    sources = ["left atrium", "severe hyperkalemia", "heparin 5 mg"]
    wrong = ["правый атриум", "северная гипокалемия", "гепарин 5 г"]
    right = ["левый атриум", "северная гиперкалемия", "гепарин 5 мг"]
    fit(Task(("en", "ru"), sources[:2], wrong, PAIRS)).save(file := io.BytesIO())
    file.seek(0)
    model = load(file)
    for (first,), source, target in zip(model.suggest(sources, 1), sources, wrong, strict=True):
        assert first.score < (0.06 if "mg" in source else 0.5)
        assert model.contradiction(source, target)
    model = fit(Task(("en", "ru"), sources, wrong + right, PAIRS))
    assert [first.term for (first,) in model.suggest(sources, 1)] == right

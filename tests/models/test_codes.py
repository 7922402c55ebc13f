import random

import pytest

from termloom_models.contradictions import codes


def mismatch(source, target, languages=(None, None)):
    found = codes.mismatch(source, target, languages)
    return found and (found.source_parts, found.target_parts)


@pytest.mark.parametrize(
    ("source", "target", "in_source", "in_target"),
    [
        ("Low CD4 count", "CD8 bas", "CD4", "CD8"),
        ("vitamin B12", "ビタミンＢ６欠乏", "B12", "Ｂ６"),
        ("vitamin K2", "vitamine D2", "K2", "D2"),
        ("type II", "type IV", "II", "IV"),
        ("type I", "тип 2", "I", "2"),
        ("factor VIII", "第Ⅸ因子", "VIII", "Ⅸ"),
        ("factor X", "facteur V", "X", "V"),
        ("type 1a", "type Ib", "1a", "Ib"),
        ("17q21 deletion", "délétion 17p21", "17q", "17p"),
        ("2nd finger", "第三指", "2nd", "三"),
        ("trisomy 21", "تثلث الصبغي ١٨", "21", "١٨"),
        ("0.5 mg", "5 mg", "0.5", "5"),
        ("1.25 mg", "12,5 mg", "1.25", "12,5"),
        ("1,000 mg", "1 mg", "1,000", "1"),
        ("2,500 mg", "2,5 mg", "2,500", "2,5"),
        ("10 ribs", "100 côtes", "10", "100"),
        ("Hepatitis B", "C型肝炎", "B", "C"),
        ("hepatitis B", "гепатит С", "B", "С"),
        ("vitamin D", "витамин К", "D", "К"),
        ("hepatitis C", "ηπατίτιδα Β", "C", "Β"),
        ("hepatitis B", "丙型肝炎", "B", "丙"),
        ("alpha thalassemia", "Beta-Thalassämie", "alpha", "Beta"),
        ("interferon γ", "интерферон альфа", "γ", "альфа"),
        ("10,000 units", "10万単位", "10,000", "10"),
        ("IgA deficiency", "Déficit en IgG", "IgA", "IgG"),
        ("α-thalassemia", "β-thalassémie", "α", "β"),
        ("1-minute score of 1", "score de 5 à 1 minute", "1", "5"),
        ("2-3 toe syndactyly", "syndactylie 2-3-4", "", "4"),
        ("CD4 and CD8 cells", "cellules CD4", "CD8", ""),
    ],
)
def test_differences_are_named(source, target, in_source, in_target):
    assert mismatch(source, target) == (in_source.split(), in_target.split())
    assert mismatch(target, source) == (in_target.split(), in_source.split())


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("type II", "type 2"),
        ("type 2", "tipo ii"),
        ("type IIa", "２Ａ型"),
        ("vitamin B12", "витамин В₁₂"),
        ("1,25-dihydroxyvitamin D3", "1.25 dihydroxyvitamine D 3"),
        ("1,000 units", "1 000 unités"),
        ("1,000.5 g", "1000,50 g"),
        ("3 LogMAR", "3.0 LogMAR"),
        (".5 mg", "٠٫٥ ملغ"),
        ("toes 2,3", "orteils 2 et 3"),
        ("2nd toe", "deuxième orteil"),
        ("2nd toe", "2e orteil"),
        ("2nd and 3rd toes", "deuxième et 3e orteils"),
        ("12th rib", "第十二肋骨"),
        ("duodenum", "十二指腸"),
        ("hepatitis B", "гепатит В"),
        ("hepatitis B", "гепатит Б"),
        ("hepatitis C", "гепатит С"),
        ("hepatitis B", "乙型肝炎"),
        ("vitamin D", "витамин Д"),
        ("alpha thalassemia", "α-Thalassämie"),
        ("beta blocker", "ο βήτα αναστολέας"),
        ("interferon alfa 5 mcg", "インターフェロンアルファ 5 μg"),
        ("15,000 units", "1.5万単位"),
        ("FEV1", "VEMS1"),
        ("DNA", "ADN"),
        ("A rash", "O exantema"),
        ("X-ray of the second toe", "radio du 2e orteil"),
        ("U.S.A.", "E.U."),
        ("", "B12"),
    ],
)
def test_other_ways_of_writing_are_no_difference(source, target):
    assert mismatch(source, target) is None
    assert mismatch(target, source) is None


@pytest.mark.parametrize(
    ("language", "right", "wrong"),
    [("fr", "deuxième", "troisième"), ("ru", "второй", "третий"), ("de", "zweite", "dritte")],
)
def test_number_words_count_when_the_languages_are_known(language, right, wrong):
    assert mismatch("2nd", right, ("en", language)) is None
    assert mismatch("2nd", wrong, ("en", language)) == (["2nd"], [wrong])


@pytest.mark.parametrize("language", ["eu", "gl", "ur", "mr"])
def test_english_number_words_do_not_stand_in_for_a_language_without_any(language):
    assert mismatch("2nd", "third", ("en", "en-GB"))
    assert mismatch("2nd", "third", ("en", language)) is None


@pytest.mark.parametrize(
    ("source", "target", "described"),
    [
        ("heparin 2 mg", "eparina 2 g", "Units differ: 2 mg ↔ 2 g"),
        ("25 mcg", "25 мг", "Units differ: 25 mcg ↔ 25 мг"),
        ("1 mmol/L", "１ μmol/L", "Units differ: 1 mmol/L ↔ １ μmol/L"),
        ("level in mg/dL", "Wert in g/dl", "Units differ: mg/dL ↔ g/dl"),
        ("20 mg/2 mL", "2 mg/20 mL", "Units differ: 20 mg, 2 mL ↔ 2 mg, 20 mL"),
        ("38 °C", "38°F", "Units differ: 38 °C ↔ 38°F"),
        ("titre 1:40", "título 40:1", "Numbers or codes differ: 1:40 ↔ 40:1"),
        ("CD8+ cell", "CD8-細胞", "Signs differ: CD8+ ↔ CD8-"),
        ("Rh(+)", "Rh−", "Signs differ: Rh(+) ↔ Rh−"),
        ("height -2 SD", "taille +2 DS", "Signs differ: -2 ↔ +2"),
        ("-0.5 SD", "+0,5 DS", "Signs differ: -0.5 ↔ +0,5"),
        ("age >= 65", "65歳≦", "Signs differ: >= ↔ ≦"),
        ("48,XXYY", "48,XXXY", "Numbers or codes differ: XXYY ↔ XXXY"),
    ],
)
def test_units_signs_and_order(source, target, described):
    assert str(codes.mismatch(source, target)) == described


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("50 mcg", "50 µg"),
        ("5 mL", "5 мл"),
        ("120 mmHg", "120 mm Hg"),
        ("120 mmHg", "120 мм рт. ст."),
        ("2 Gy", "2 Гр"),
        ("2 g", "2 гр"),
        ("10 IU", "10 UI"),
        ("5 mg", "5 milligrammes"),
        ("CD4-positive", "CD4+"),
        ("1:10", "1/10"),
        (">= 2", "≧2"),
        ("46,XY", "46,ΧΥ"),
    ],
)
def test_other_notations_are_no_difference(source, target):
    assert mismatch(source, target) is None


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong"),
    [
        ("de", "5 mg", "5 Milligramm", "5 Gramm"),
        ("es", "3 weeks", "3 semanas", "3 meses"),
        ("ru", "2 milliliters", "2 мл", "2 литра"),
        ("ja", "5 mg", "5ミリグラム", "5グラム"),
        ("zh", "5 mg", "5毫克", "5毫升"),
    ],
)
def test_names_of_units_count_when_the_languages_are_known(language, source, right, wrong):
    assert mismatch(source, right, ("en", language)) is None
    assert mismatch(source, wrong, ("en", language)) == ([source], [wrong])


def test_any_text_agrees_with_itself_and_differences_are_mutual():
    draw = random.Random(0)
    pieces = [
        *"0123,. -'/·٫٣३９²½IVXAbaiv十二αβⅧ",
        *"+<:XY",
        "mg",
        "g",
        "Ig",
        "CD",
        "000",
        *"ВС乙型万μ",
        "beta",
    ]
    for _ in range(1000):
        one, other = ("".join(draw.choices(pieces, k=draw.randint(0, 8))) for _ in range(2))
        assert mismatch(one, one) is None, one
        there, back = mismatch(one, other), mismatch(other, one)
        assert there == (back and back[::-1]), (one, other)

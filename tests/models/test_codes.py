import random

import pytest

from termloom_models.contradictions.codes import mismatch, mismatch_in


@pytest.mark.parametrize(
    ("source", "target", "in_source", "in_target"),
    [
        ("Low CD4 count", "CD8 bas", "CD4", "CD8"),
        ("vitamin B12", "ビタミンＢ６欠乏", "B12", "B6"),
        ("vitamin K2", "vitamine D2", "K2", "D2"),
        ("type II", "type IV", "II", "IV"),
        ("type I", "тип 2", "I", "2"),
        ("factor VIII", "第Ⅸ因子", "VIII", "IX"),
        ("factor X", "facteur V", "X", "V"),
        ("type 1a", "type Ib", "1a", "Ib"),
        ("17q21 deletion", "délétion 17p21", "17q", "17p"),
        ("2nd finger", "第三指", "2nd", "三"),
        ("trisomy 21", "تثلث الصبغي ١٨", "21", "١٨"),
        ("0.5 mg", "5 mg", "0.5", "5"),
        ("1.25 mg", "12,5 mg", "1.25", "12,5"),
        ("10 ribs", "100 côtes", "10", "100"),
        ("Hepatitis B", "C型肝炎", "B", "C"),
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
    assert mismatch_in(("en", language), "2nd", right) is None
    assert mismatch_in(("en", language), "2nd", wrong) == (["2nd"], [wrong])


def test_any_text_agrees_with_itself_and_differences_are_mutual():
    draw = random.Random(0)
    pieces = [*"0123,. -'/·٫٣३９²½IVXAbaiv十二αβⅧ", "Ig", "CD", "000"]
    for _ in range(1000):
        one, other = ("".join(draw.choices(pieces, k=draw.randint(0, 8))) for _ in range(2))
        assert mismatch(one, one) is None, one
        there, back = mismatch(one, other), mismatch(other, one)
        assert there == (back and back[::-1]), (one, other)

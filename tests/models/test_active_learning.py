from termloom_models.active_learning import teaching_order


def ordered(chances, known=()):
    terms = list(chances)
    return [terms[index] for index in teaching_order(terms, [[chances[term]] for term in terms], known)]


def test_a_doubtful_term_with_a_word_that_others_share_comes_first():
    chances = {"fever": 0.3, "hepatitis": 0.99, "short toe": 0.3, "short thumb": 0.5, "short neck": 0.5}
    first, *_, last = ordered(chances)
    assert (first, last) == ("short toe", "hepatitis")


def test_a_word_that_pairs_have_shown_is_worth_less():
    assert ordered({"short toe": 0.4, "broad toe": 0.5}, known=["short neck"])[0] == "broad toe"


def test_near_twins_do_not_come_in_a_run():
    twins = {f"short phalanx of finger {number}": 0.3 for number in range(1, 6)}
    others = {f"{kind} {organ}": 0.4 for kind in ("renal", "hepatic") for organ in ("cyst", "failure")}
    order = ordered(twins | others)
    assert sorted(order) == sorted(twins | others)
    assert not set(order[:3]) <= twins.keys()

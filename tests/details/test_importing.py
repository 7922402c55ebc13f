from termloom.details import values
from termloom.details.by_hand import DetailChanges
from termloom.imports import taking_back
from termloom.store import State

TABLE = "id\ten\tfr\tnote\tparent\nS1\tfever\tfièvre\thot\tS2\nS2\tsign\tsigne\t\t\n"


def test_the_report_names_what_a_person_has_removed_and_the_file_does_not_bring_back(shop, details):
    first = shop.load("seed", TABLE).report
    assert (first["details"], first["left_out"]) == ({"field": 1, "parent": 1}, [])
    shop.revise(shop.concept("S1"), details=DetailChanges(removed=[values.parent("S2")]))
    [sentence] = shop.load("seed", TABLE).report["left_out"]
    assert sentence.endswith("someone has removed here: 1.")
    assert details("S1").parents == []


def test_a_take_back_removes_the_files_details_and_leaves_a_persons(small, details):
    upload = small.load("source", "id\tterm\tnote\tdo not translate\nS1\tfever\thot\tyes\nS2\tcough\t\tno\n")
    small.revise(small.concept("S1"), details=DetailChanges([values.field("ward", "A")]))
    assert small.state("S1") is State.UNTRANSLATED
    taking_back.take_back(small.session, small.project, upload)
    assert (small.state("S1"), details("S1").fields()) == (State.OPEN, (("ward", "A"),))


def test_no_file_overrules_a_persons_ban_or_mark(small):
    small.revise(small.concept("S1"), details=DetailChanges([values.forbidden("Fièvre")]))
    small.revise(small.concept("S2"), details=DetailChanges(do_not_translate=True))
    report = small.load("seed", "id\ten\tfr\nS1\tfever\tfièvre\nS2\tcough\ttoux\n", release=True).report
    assert [skip["reason"] for skip in report["skips"]] == [
        "“fièvre” is forbidden for this term",
        "“cough” is marked “do not translate”",
    ]
    assert small.translations("S1") + small.translations("S2") == []

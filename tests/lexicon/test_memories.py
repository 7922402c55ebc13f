import pytest

from termloom.errors import InvalidInput
from termloom.formats import memories
from termloom.imports import taking_back
from termloom.lexicon import corpora, extracted_terms, extraction
from termloom.lexicon.extracted_terms import Marks, Mend
from termloom.store import ExtractionKind, State
from termloom.store.paging import Window
from termloom_models.memories import memory
from tests.support.memories import MEMORY, SEGMENTS, tmx


@pytest.fixture
def remembering(shop):
    shop.load("source", "crutch\nsplint\nzebra")
    shop.upload = shop.load("memory", MEMORY)
    return shop


def listed(shop):
    arguments = shop.session, shop.project, ExtractionKind.MEMORY
    if job := extraction.request(*arguments):
        shop.run(job)
    return {each.extracted: each for each in extracted_terms.page(*arguments, Window(0, 100)).items}


def add(shop, marks, approve=False):
    upload = extracted_terms.add(shop.session, shop.project, ExtractionKind.MEMORY, 100, marks, approve)
    assert shop.run(upload.job).error is None
    return upload


def test_candidates_need_no_lexicon_and_no_seeds_and_no_second_alignment(remembering, monkeypatch):
    monkeypatch.delattr(memory, "align")
    assert remembering.train().error is None
    best = remembering.candidates("crutch")[0]
    assert (best.text, best.producer) == ("béquille", "memory")
    assert remembering.terms("target") == []
    remembering.decide("crutch", "accept", "béquille")
    assert remembering.train().error is None
    assert remembering.exported() == [("crutch", "béquille")]
    assert remembering.candidates("splint")[0].text == "attelle"


def test_a_memory_that_is_taken_back_is_quoted_no_more(remembering):
    session, project = remembering.session, remembering.project
    remembering.train()
    listed(remembering)
    assert corpora.memory_usage(session, project, "splint").frequency == 5
    remembering.decide("crutch", "accept", "béquille")
    for _ in range(2):
        taking_back.take_back(session, project, remembering.upload)
    assert corpora.listing(session, project) == []
    assert corpora.memory_usage(session, project, "splint") is None
    assert extraction.current(session, project, ExtractionKind.MEMORY) is None
    assert "attelle" not in [each.text for each in remembering.candidates("splint")]
    assert remembering.translations("crutch") == ["béquille"]
    assert remembering.load("memory", MEMORY).report["added"] == len(SEGMENTS)


def test_the_same_segments_in_another_format_add_nothing(remembering):
    report = remembering.load("memory", tmx([*SEGMENTS, ("Untranslated.", "")]), "past.tmx").report
    assert (report["added"], report["already_there"], report["skipped"]) == (0, len(SEGMENTS), 1)


def test_the_limit_holds_for_all_memories_together(remembering, monkeypatch):
    monkeypatch.setattr(memories, "MAX_SEGMENTS", len(SEGMENTS) + 1)
    assert "pass the limit" in remembering.load("memory", tmx(SEGMENTS[:2]), "more.tmx").job.error
    assert len(corpora.listing(remembering.session, remembering.project)) == 1


def test_a_broken_memory_leaves_nothing(shop):
    assert shop.load("memory", tmx(SEGMENTS)[:-200], "cut.tmx").job.error
    assert corpora.listing(shop.session, shop.project) == []


def test_a_tmx_of_terms_is_a_seed_list(shop):
    shop.load("seed", tmx([("fever", "fièvre")]), "terms.tmx")
    assert shop.exported() == [("fever", "fièvre")]


def test_approved_pairs_are_added_as_mended_and_can_be_taken_back(remembering):
    left_out = sorted(listed(remembering).keys() - {"blood test", "discharge letter"})
    marks = Marks(left_out, mended={"blood test": Mend("blood  sample", "prélèvement")})
    upload = add(remembering, marks, approve=True)
    assert dict(remembering.exported()) == {
        "blood sample": "prélèvement",
        "discharge letter": "lettre de sortie",
    }
    taking_back.take_back(remembering.session, remembering.project, upload)
    assert remembering.exported() == []


def test_unapproved_pairs_wait_for_annotators_and_marks_outlast_the_list(remembering):
    listed(remembering)
    add(remembering, Marks(["discharge letter"], mended={"blood test": Mend(None, "analyse de sang")}))
    assert (remembering.state("blood test"), remembering.exported()) == (State.OPEN, [])
    assert "discharge letter" not in remembering.terms("source")
    remembering.train()
    assert {"analyse de sang", "prise de sang"} <= {
        each.text for each in remembering.candidates("blood test")
    }
    assert remembering.candidates("walking frame")[0].text == "déambulateur"

    remembering.load("memory", tmx([("Sign the discharge letter.", "Signez la lettre de sortie.")]), "b.tmx")
    assert listed(remembering)["discharge letter"].left_out
    add(remembering, Marks(brought_back=["discharge letter"]))
    assert "discharge letter" in remembering.terms("source")


def test_queued_terms_can_be_approved_later_but_not_answered_ones_or_namesakes(shop):
    shop.load("source", "id,term\nA,Blood Test\nB,hearing aid\nC,walking frame\nD,walking frame")
    shop.load("memory", MEMORY)
    shop.decide("hearing aid", "accept", "audioprothèse")
    wanted = {"blood test", "hearing aid", "walking frame", "discharge letter"}
    add(shop, Marks(sorted(listed(shop).keys() - wanted)))
    assert shop.exported() == [("hearing aid", "audioprothèse")]
    add(shop, Marks(mended={"discharge letter": Mend(None, "courrier de sortie")}), approve=True)
    assert sorted(shop.exported()) == [
        ("Blood Test", "prise de sang"),
        ("discharge letter", "courrier de sortie"),
        ("hearing aid", "audioprothèse"),
    ]
    assert len(shop.terms("source")) == 5


@pytest.mark.parametrize(
    "mended",
    [
        {"blood test": Mend(" ")},
        {"zebra": Mend("horse")},
        {"blood test": Mend("a" * 2000)},
        {"blood test": Mend("a\0")},
    ],
)
def test_a_bad_mend_changes_nothing(remembering, mended):
    before = listed(remembering)
    with pytest.raises(InvalidInput):
        add(remembering, Marks(["discharge letter"], mended=mended))
    remembering.session.rollback()
    assert listed(remembering) == before


def test_commands_lead_from_a_memory_to_a_dictionary(installation, shop, tmp_path):
    (tmp_path / "past.tmx").write_text(tmx(SEGMENTS), "utf-8")
    assert "64 added" in installation.call("import", "med", "past.tmx", "--as", "memory")
    assert "past.tmx" in installation.call("corpus", "list", "med")
    assert "\tprise de sang" in installation.call("corpus", "extract", "med", "memory")
    assert "9 extracted pairs" in installation.call(
        "corpus", "extract", "med", "memory", "--top", 9, "--approve"
    )
    assert len(shop.exported()) == 9

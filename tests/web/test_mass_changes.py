"""Editing in place, selections, and find and replace."""

import random

import pytest

from termloom.accounts import members, users
from termloom.bulk.changes import carrying_out
from termloom.checks import listing
from termloom.decisions import applying
from termloom.decisions.review_rules import Voice
from termloom.details import values
from termloom.store import About, ProjectRole, State
from tests.support.dictionary_page import DictionaryPage, add_detail, details_of, text_of


def test_a_translation_is_edited_added_and_removed_in_place(annotator, shop):
    saved = annotator.edit("S3", "toux aigue", " toux  aiguë")
    assert "Saved." in text_of(saved)
    assert shop.translations("S3") == ["toux aiguë"]
    assert "Undone." in text_of(annotator.undo_edit(saved))
    assert shop.translations("S3") == ["toux aigue"]
    annotator.edit("cold", "", "rhume")
    annotator.edit("S1", "fièvre", "")
    assert (shop.translations("cold"), shop.state("S1")) == (["rhume"], State.OPEN)


def test_an_edit_from_an_outdated_page_is_refused(annotator, shop):
    version = shop.project.revision
    shop.decide("cold", "none")
    shop.decide("S1", "synonym", "pyrexie")
    for source, before in ("cold", ""), ("S1", "fièvre"):
        assert "changed meanwhile" in text_of(annotator.edit(source, before, "autre", version))
    assert annotator.edit("S3", "toux aigue", "toux", version).status_code == 200


def test_an_edit_in_place_waits_for_a_reviewer_where_the_project_asks_for_one(annotator, reviewer, shop):
    shop.set(needs_review=True)
    assert "once a reviewer approves" in text_of(annotator.edit("S1", "fièvre", "pyrexie"))
    assert shop.translations("S1") == ["fièvre"]
    assert "Settle it under Review" in reviewer.replace("fièvre", "fievre").rows["fever"].remark
    shop.decide("S1", "accept", "pyrexie", voice=Voice.REVIEWER)
    assert shop.translations("S1") == ["pyrexie"]


def test_an_edit_in_a_blind_round_stays_unseen_until_another_agrees(annotator, reviewer, shop):
    shop.set(blind_percent=100)
    version = shop.project.revision
    assert "second annotator" in text_of(annotator.edit("cold", "", "rhume"))
    for side in "source", "target":
        assert "rhume" not in reviewer.client.get(f"{reviewer.base}/dictionary?side={side}").text
        assert "rhume" not in str(list(reviewer.download(f"side={side}&drafts=true").sheet.values))
    assert reviewer.edit("cold", "", "rhume", version).status_code == 200
    assert shop.translations("cold") == ["rhume"]


def test_no_way_leads_to_a_forbidden_translation(reviewer, shop):
    add_detail(shop, "S3", values.forbidden("Toux aiguë"))
    add_detail(shop, "cold", values.DO_NOT_TRANSLATE)
    assert "is forbidden" in text_of(reviewer.edit("S3", "toux aigue", "toux aiguë"))
    assert "do not translate" in text_of(reviewer.edit("cold", "", "rhume"))
    uploaded = reviewer.upload(reviewer.download().set("S3", "toux aiguë", "Other translations"))
    assert "is forbidden" in uploaded.rows["acute cough"].remark
    replaced = reviewer.replace("aigue", "aiguë", whole_words=True).apply()
    assert replaced.stages == {"acute cough": "flagged", "acute fever": "applied"}
    add_detail(shop, "S2", values.forbidden("fièvre aigue"))
    assert replaced.undo().stages["acute fever"] == "kept"
    assert shop.translations("S2") + shop.translations("S3") == ["Fièvre aiguë", "toux aigue"]


@pytest.mark.on("sqlite", "postgres")
def test_a_replacement_is_previewed_applied_and_undone_as_one(reviewer, shop):
    before = shop.exported()
    change = reviewer.replace("aigue", "aiguë", whole_words=True)
    assert "toux aigue → toux aiguë" in text_of(change.open())
    assert shop.exported() == before
    change.apply().apply()
    assert dict(shop.exported()) == dict(before) | {
        "acute fever": "Fièvre aiguë",
        "acute cough": "toux aiguë",
    }
    assert "toux aigue" not in shop.terms("target")
    change.undo().undo()
    assert shop.exported() == before


def test_a_replacement_keeps_to_the_filter_and_to_the_ticked_rows(reviewer, shop):
    change = reviewer.replace("aigue", "X", "q=acute", only_listed=True)
    change.do("rows", place=change.rows["acute cough"].place).apply()
    assert change.stages == {"acute cough": "left-out", "acute fever": "applied"}
    assert [shop.translations(id)[0] for id in ("S2", "S3", "S4")] == [
        "Fièvre X",
        "toux aigue",
        "aiguemarine",
    ]


def test_a_replacement_leaves_alone_another_concept_with_the_same_translation(reviewer, shop):
    shop.decide("cold", "accept", "fièvre")
    add_detail(shop, "cold", values.field("gender", "f", About.TARGET, "fièvre"))
    change = reviewer.replace("fièvre", "froid", "q=cold", only_listed=True).apply()
    assert shop.translations("cold") + shop.translations("S1") == ["froid", "fièvre"]
    assert details_of(shop, "cold").fields(About.TARGET, "froid") == (("gender", "f"),)
    change.undo()
    assert shop.translations("cold") == ["fièvre"]


def test_what_others_did_meanwhile_is_neither_overwritten_nor_undone(reviewer, shop):
    change = reviewer.replace("aigue", "aiguë")
    shop.decide("S2", "prefer", "accès de fièvre")
    change.apply()
    shop.correct(shop.target("toux aiguë"), "toux brève")
    assert change.undo().stages == {"acute fever": "flagged", "acute cough": "kept", "aquamarine": "undone"}
    assert shop.translations("S2") + shop.translations("S3") == [
        "accès de fièvre",
        "Fièvre aigue",
        "toux brève",
    ]


def test_a_change_that_was_cut_off_is_finished_by_asking_again(reviewer, shop, monkeypatch):
    change, real, calls = reviewer.replace("aigue", "aigue!"), applying.apply, iter([True, False])
    monkeypatch.setattr(carrying_out, "ROWS_PER_COMMIT", 2)
    with monkeypatch.context() as failing, pytest.raises(ZeroDivisionError):
        failing.setattr(applying, "apply", lambda *args: 1 / next(calls) and real(*args))
        change.apply()
    assert "Apply the rest" in text_of(change.open())
    change.apply()
    assert [target.count("!") for _, target in sorted(shop.exported())] == [1, 1, 1, 0]


def test_replacements_give_what_the_texts_say_and_their_undo_what_was_there(reviewer, shop, monkeypatch):
    """The translations are short, so that they are shared, collide and take each other's spelling."""
    monkeypatch.setattr(carrying_out, "ROWS_PER_COMMIT", 7)
    rng = random.Random(3)
    texts = [(n % 20, "".join(rng.choices("abc", k=rng.randint(1, 3)))) for n in range(32)]
    shop.load("seed", "id\ten\tfr\n" + "".join(f"R{n}\tterm {n}\t{text}\n" for n, text in texts))

    def translations():
        return [shop.translations(f"R{n}") for n in range(20)]

    for old, new in ("a", "b"), ("b", "bb"), ("c", "a"), ("ab", "ba"):
        before = translations()
        change = reviewer.replace(old, new, "q=term", only_listed=True).apply()
        assert translations() == [list(dict.fromkeys(t.replace(old, new) for t in its)) for its in before]
        change.undo()
        assert translations() == before


def test_checks_put_one_spelling_everywhere(reviewer, shop):
    shop.load("seed", "en\tfr\nedema\tŒdème\nlung edema\tœdème du poumon\neye edema\toedème de l'œil\n")
    [finding] = [each for each in listing.of(shop.session, shop.project).all if each.spellings]
    assert "Use this spelling everywhere" in reviewer.client.get(f"{reviewer.base}/checks").text
    reviewer.preview("/mass-changes/spelling", finding=finding.id, word="oedème").apply()
    assert shop.translations("edema") + shop.translations("lung edema") == ["Oedème", "oedème du poumon"]
    assert reviewer.post("/mass-changes/spelling", finding=finding.id, word="oedème").status_code == 404


@pytest.mark.on("sqlite", "postgres")
def test_a_selection_is_reopened_retired_and_given_a_field(reviewer, shop):
    before = shop.exported()
    reopened = reviewer.select("reopen", "S1", "cold").apply()
    assert (reopened.stages, shop.state("S1")) == ({"fever": "applied"}, State.OPEN)
    labelled = reviewer.select("field", query="q=acute", everything=True, name="domain", text="acute").apply()
    assert details_of(shop, "S2").fields() == (("domain", "acute"),)
    retired = reviewer.select("retire", query="field=domain&value=acute", everything=True).apply()
    assert shop.exported() == [("aquamarine", "aiguemarine")]
    for change in retired, labelled, reopened:
        change.undo()
    assert (shop.exported(), details_of(shop, "S2").fields()) == (before, ())


def test_a_shared_source_changes_in_every_language_and_needs_the_right_in_each(reviewer, shop):
    spanish = shop.add_language("es")
    spanish.decide("S1", "accept", "fiebre")
    assert "Other languages share" in reviewer.select("retire", "S1").rows["fever"].remark
    assert reviewer.replace("fever", "pyrexia", within="source").stages["fever"] == "flagged"
    assert reviewer.select("field", "S1", name="gender", text="f", about="target").apply().stages == {
        "fever": "applied"
    }
    assert details_of(spanish, "S1").all == ()

    user = users.named(shop.session, "reviewer")
    members.set_role(shop.session, spanish.project, user, ProjectRole.REVIEWER)
    renamed = reviewer.replace("fever", "pyrexia", within="source").apply()
    assert spanish.exported() == [("pyrexia", "fiebre")]
    shown = renamed.open(), reviewer.client.get(f"{reviewer.base}/concepts/{shop.concept('S1').id}")
    assert all("in every language" in page.text for page in shown)
    assert "in every language" not in reviewer.replace("toux", "tux").open().text
    retired = reviewer.select("retire", "S1").apply()
    assert spanish.exported() == []
    retired.undo()
    renamed.undo()
    assert spanish.exported() == [("fever", "fiebre")]


def test_a_preview_is_its_authors_own_until_it_is_applied(reviewer, annotator, client, shop):
    change, admin = reviewer.replace("toux", "tux"), DictionaryPage(shop, client)
    assert change.open(admin).status_code == 404
    change.apply()
    assert (change.open(admin).status_code, change.open(annotator).status_code) == (200, 404)
    admin.post(f"{change.path}/undo")
    assert shop.translations("S3") == ["toux aigue"]


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        ("replacement", {"old": ""}, "Say what to find"),
        ("replacement", {"old": ".*", "new": "x"}, "would change no approved translation"),
        ("selection", {"action": "retire"}, "Select some terms"),
        ("selection", {"action": "field", "everything": True, "text": "x"}, "needs a name"),
    ],
)
def test_a_request_that_makes_no_sense_is_told_why(reviewer, path, form, message):
    assert message in text_of(reviewer.post(f"/mass-changes/{path}", **form))

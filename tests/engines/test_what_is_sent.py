import json
import subprocess
import sys

import pytest
from pydantic import ValidationError

from termloom.candidates.providers.deepl_api import target_code
from termloom.errors import Conflict
from termloom.settings import Settings
from termloom.store.backups import back_up
from tests.support.engines import CHAT_KEY, DEEPL_KEY, chat_error, completion, term_in

EVERY_TERM = ["acute cough", "chronic cough", "fever", "headache", "rash"]


def prompts(chat):
    return {term_in(each): [message["content"] for message in each["messages"]] for each in chat.requests}


def test_nothing_is_sent_until_an_admin_and_a_manager_have_both_said_so(board, chat, deepl):
    assert board.work() == 0
    board.configure(chat_url="", chat_key="")
    with pytest.raises(Conflict, match="TERMLOOM_CHAT_URL"):
        board.on("chat")
    board.on("deepl")
    board.work()
    assert (chat.requests, sorted(deepl.terms)) == ([], EVERY_TERM)


@pytest.mark.parametrize(
    "given",
    [
        {"chat_key": CHAT_KEY},
        {"deepl_key": DEEPL_KEY},
        {"deepl_url": "http://127.0.0.1:1"},
        {"chat_url": "http://127.0.0.1:1", "chat_key": CHAT_KEY},
        {"deepl_url": "127.0.0.1:1", "deepl_key": DEEPL_KEY},
        {"deepl_url": f"http://me:{DEEPL_KEY}@127.0.0.1:1", "deepl_key": DEEPL_KEY},
        {"deepl_url": "http://127.0.0.1:1", "deepl_key": f"{DEEPL_KEY}\nmore"},
    ],
)
def test_half_a_set_up_is_refused_without_quoting_the_key(given):
    with pytest.raises(ValidationError) as raised:
        Settings(**given)
    assert "0123456789" not in str(raised.value)


def test_a_chat_model_gets_the_term_its_definition_and_the_most_similar_pair_last(board, chat):
    board.on("chat")
    board.work()
    instruction, *rest = prompts(chat)["acute cough"]
    assert "from English into French" in instruction
    assert rest == [
        *("Term: fever", "fièvre", "Term: chronic cough", "toux chronique"),
        "Definition: A cough of under three weeks.\nTerm: acute cough",
    ]


def test_a_seed_is_never_shown_its_own_answer_under_any_source(board, chat):
    board.shop.load("seed", "source\ttarget\npyrexia\tFièvre\nFever\thyperthermie\n")
    board.on("chat")
    board.work()
    assert prompts(chat)["fever"][1:] == ["Term: chronic cough", "toux chronique", "Term: fever"]


@pytest.mark.parametrize("setting", [{"blind_percent": 100}, {"needs_review": True}])
def test_what_is_blind_proposed_or_rejected_stays_at_home(board, chat, setting):
    shop = board.shop
    shop.load("target", "mal secret\n")
    shop.decide("headache", "reject", "mal secret")
    shop.set(**setting)
    shop.decide("rash", "accept", "éruption secrète", by=shop.annotator)
    board.on("chat")
    board.work()
    assert sorted(chat.terms) == EVERY_TERM
    assert "secr" not in json.dumps(chat.requests)


def test_deepl_gets_the_terms_alone_in_batches(board, deepl):
    board.shop.load("source", "".join(f"syndrome {n}\n" for n in range(60)))
    board.on("deepl")
    board.work()
    assert [len(request["text"]) for request in deepl.requests] == [50, 15]
    assert {(each["source_lang"], each["target_lang"]) for each in deepl.requests} == {("EN", "FR")}
    assert not any(word in json.dumps(deepl.requests) for word in ("weeks", "toux"))


def test_deepl_is_told_the_variant_of_a_language():
    tags = "en", "en-IE", "pt", "pt-BR", "zh", "zh-TW", "no", "fr-CA"
    assert " ".join(map(target_code, tags)) == "EN-US EN-GB PT-PT PT-BR ZH-HANS ZH-HANT NB FR"


def test_a_manager_must_agree_again_to_another_address(board, chat, deepl):
    board.on("chat")
    board.configure(chat_url=f"{deepl.url}/v1")
    board.work()
    assert chat.requests == deepl.requests == []
    assert board.standing("chat").state == "held"


def test_a_redirect_is_not_followed(board, chat, deepl):
    chat.script.append((307, "", {"Location": deepl.url}))
    board.on("chat")
    board.work()
    assert (deepl.requests, board.standing("chat").state) == ([], "paused")


@pytest.mark.parametrize("change", [{"archived": True}, {"drafts": False}])
def test_nothing_is_bought_that_could_not_be_offered(board, chat, change):
    board.on("chat")
    board.shop.set(**change)
    assert (board.work(), board.standing("chat").state) == (0, "held")


def test_no_key_reaches_a_page_a_log_or_a_backup(board, chat, deepl, client, caplog, tmp_path):
    chat.script += [(200, completion(f"Your key is {CHAT_KEY}")), (503, chat_error(f"No {CHAT_KEY} now"))]
    deepl.script.append((400, {"message": f"What is {DEEPL_KEY}?"}))
    board.on("chat")
    board.on("deepl")
    board.work()
    back_up(board.shop.database, tmp_path / "backup")
    paths = "/projects/med/engines", "/api/v1/projects/med/engines", "/api/v1/projects/med/engines/replies"
    seen = [*(client.get(path).text for path in paths), (tmp_path / "backup").read_bytes().decode("latin-1")]
    assert all("[key]" in each for each in seen)
    assert "is paused" in caplog.text
    assert not any("0123456789" in each for each in [*seen, caplog.text])


def test_without_the_extra_an_engine_says_what_to_install(board, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(Conflict, match="extra “engines”"):
        board.on("chat")


@pytest.mark.slow
def test_the_server_and_the_worker_start_without_importing_a_client():
    imports = "import sys, termloom.cli, termloom.web.app, termloom.jobs.worker"
    subprocess.run(
        [sys.executable, "-c", f"{imports}; assert not {{'openai', 'deepl'}} & set(sys.modules)"], check=True
    )

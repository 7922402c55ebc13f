import random
from datetime import timedelta

import pytest

from termloom.candidates.providers import engines, fetching, switches
from termloom.candidates.providers.provider import Reply
from termloom.candidates.providers.wording import as_draft
from termloom.formats import clean_term
from termloom.store import JobKind, Project, now
from termloom.training import engine_schedule, schedule
from tests.support.engines import HANG_UP, SILENCE, chat_error, completion

BOTH = pytest.mark.parametrize("name", ["chat", "deepl"])


@pytest.fixture
def server(name, request):
    return request.getfixturevalue(name)


@BOTH
@pytest.mark.on("sqlite", "postgres")
def test_what_was_paid_for_is_kept_and_a_corrected_term_is_asked_again(board, name, server):
    server.knows["fever"] = "Fièvre"
    board.on(name)
    assert board.work() == 1
    board.off(name)
    board.on(name)
    board.work()
    seen = board.standing(name)
    assert (seen.state, seen.drafts, seen.spent, len(server.terms)) == ("up-to-date", 5, server.billed, 5)
    assert (seen.seeds_right, seen.seeds_asked) == (1, 2)

    board.shop.decide("headache", "accept", "céphalée")
    assert board.work() == 0
    board.shop.correct(board.shop.concept("rash").terms[0], "skin rash")
    board.work()
    assert server.terms[5:] == ["skin rash"]


@pytest.mark.parametrize(("name", "budget"), [("chat", 1600), ("deepl", 25)])
def test_it_stops_within_the_budget_and_goes_on_when_that_is_raised(board, name, server, budget):
    board.on(name, budget)
    board.work()
    seen = board.standing(name)
    assert 0 < seen.spent == server.billed <= budget
    assert (seen.state, seen.drafts + seen.waiting) == ("out-of-budget", 5)
    board.on(name)
    board.work()
    assert len(server.terms) == board.standing(name).drafts == 5


def test_a_request_counts_before_it_is_sent_and_a_manager_can_step_in_meanwhile(board, chat, database):
    spent = []

    def switch_off():
        with database.session() as session:
            project, engine = session.get(Project, board.project.id), engines.named(database.settings, "chat")
            spent.append(switches.use_of(session, project, engine).spent)
            switches.switch_off(session, project, engine)

    chat.on_request = switch_off
    board.on("chat")
    board.work()
    assert len(spent) == board.standing("chat").drafts == 1
    assert spent[0] > chat.billed == board.standing("chat").spent


def test_a_long_list_is_asked_in_several_turns(board, chat, monkeypatch):
    monkeypatch.setattr(fetching, "SECONDS_PER_TURN", 0)
    board.on("chat")
    assert board.work() == len(set(chat.terms)) == 5


def test_neither_a_training_nor_an_annotator_waits_for_a_fetch(board):
    board.work(JobKind.TRAIN)
    board.on("chat")
    assert not engine_schedule.request_fetch(board.session, board.project).finished
    assert schedule.current_job(board.session, board.project) is None


@pytest.mark.parametrize(
    ("name", "answer", "problem", "minutes", "is_counted"),
    [
        ("chat", (429, chat_error("Slow down"), {"Retry-After": "600"}), "fewer requests", 10, False),
        ("chat", (429, chat_error("Pay", code="insufficient_quota")), "quota", 60, False),
        ("chat", (404, chat_error("No such model")), "No such model", 60, False),
        ("chat", (502, "<html>Bad gateway</html>"), "status 502", 0.25, False),
        ("chat", (200, "<html>Welcome</html>"), "protocol", 0.25, True),
        ("chat", (200, {"choices": []}), "protocol", 0.25, True),
        ("chat", (200, completion(["a", "list"])), "protocol", 0.25, True),
        ("chat", SILENCE, "in time", 0.25, True),
        ("deepl", (429, {"message": "Too many requests"}), "fewer requests", 0.25, False),
        ("deepl", (456, {"message": "Quota exceeded"}), "quota", 60, False),
        ("deepl", (400, {"message": "Value for 'target_lang' not supported."}), "target_lang", 60, False),
        ("deepl", (200, "<html>Welcome</html>"), "protocol", 0.25, True),
        ("deepl", (200, {"translations": [{"text": "one", "billed_characters": 3}]}), "protocol", 0.25, True),
        ("deepl", (200, {"translations": ["one"]}), "protocol", 0.25, True),
        ("chat", HANG_UP, "broke off", 0.25, True),
        ("deepl", HANG_UP, "broke off", 0.25, True),
        ("deepl", SILENCE, "in time", 0.25, True),
    ],
)
def test_a_failure_pauses_it_and_loses_no_term(board, name, server, answer, problem, minutes, is_counted):
    board.configure(engine_timeout_seconds=0.2 if answer == SILENCE else 60)
    server.script.append(answer)
    board.on(name)
    board.work()
    seen = board.standing(name)
    assert (seen.state, bool(seen.spent)) == ("paused", is_counted)
    assert problem in seen.reason
    assert (seen.resume_at - seen.problem_at) / timedelta(minutes=1) == pytest.approx(minutes, abs=0.05)

    board.configure(engine_timeout_seconds=60)
    board.work_after_the_pause()
    assert (board.standing(name).state, board.standing(name).drafts) == ("up-to-date", 5)


@BOTH
def test_a_wrong_key_and_a_server_that_is_down_cost_nothing(board, name, server):
    board.configure(**{f"{name}_key": "another-key"})
    board.on(name)
    board.work()
    assert board.standing(name).reason == "It refused the key. A site admin must set another."
    server.server_close()
    board.retry(name)
    board.work()
    assert (board.standing(name).reason, board.standing(name).spent) == ("It could not be reached.", 0)


def test_a_term_that_always_fails_is_passed_over_until_a_manager_asks_again(board, chat):
    chat.script += [(500, chat_error("Oops"))] * 3
    board.on("chat")
    waits = []
    for _ in range(3):
        board.work_after_the_pause()
        waits.append(
            round((board.standing("chat").resume_at - board.standing("chat").problem_at).total_seconds())
        )
    board.work_after_the_pause()
    assert waits == [15, 30, 60]
    assert (board.standing("chat").drafts, board.standing("chat").useless) == (4, 1)
    board.retry("chat")
    board.work()
    assert (board.standing("chat").drafts, chat.terms[-1]) == (5, chat.terms[0])


def test_a_refusal_of_one_term_does_not_stop_the_others(board, chat):
    chat.script += [
        (200, completion(None, refusal="I won't.")),
        (400, chat_error("Filtered", code="content_filter")),
        (200, completion("toux ai", "length")),
        (200, completion("<think>Hm.\nSo:</think>\n\ncéphalée")),
    ]
    board.on("chat")
    assert board.work() == 1
    assert [board.replies()[term] for term in chat.terms[:4]] == [
        *["It refused this term."] * 2,
        *("The reply ran past the limit of tokens.", "céphalée"),
    ]


def test_an_engine_that_talks_only_nonsense_is_paused(board, chat):
    board.shop.load("source", "".join(f"syndrome {n}\n" for n in range(20)))
    chat.script += [(200, completion("..."))] * 25
    board.on("chat")
    board.work()
    assert (len(chat.requests), board.standing("chat").state) == (10, "paused")
    assert board.standing("chat").resume_at > now()


def test_a_reasoning_model_is_given_its_limit_under_the_newer_name(board, chat):
    chat.script.append((400, chat_error("Unsupported", code="unsupported_parameter", param="max_tokens")))
    board.on("chat")
    board.work()
    assert board.standing("chat").drafts == 5
    assert chat.requests[-1].keys() == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize(
    ("said", "draft"),
    [
        ("  toux\u00a0aigue\u0308 \n", "toux aiguë"),
        ("Here is the translation:\n\n**toux aiguë**\n\nIt means…", "toux aiguë"),
        ("Term: « toux aiguë »", "toux aiguë"),
        ("```text\ntoux chronique.\n```", "toux chronique"),
        ("Candida spp.", "Candida spp."),
        ('"a" ou "b"', '"a" ou "b"'),
        ("I'm sorry, but I can't help with that.", None),
        ("toux " * 40, None),
        ("toux\x00", None),
        ("", None),
    ],
)
def test_the_term_is_found_in_a_reply(said, draft):
    reply = as_draft("acute cough", Reply(said))
    assert (None if reply.problem else reply.text) == draft


def test_any_reply_can_be_stored_and_any_draft_accepted():
    chance = random.Random(1)
    for _ in range(2000):
        said = "".join(chance.choices('ab é\n:."«»*`\x00\ud800\u202e\u200b\u0301。', k=chance.randrange(12)))
        reply = as_draft("cough", Reply(said))
        assert b"\x00" not in reply.text.encode()
        assert reply.problem or clean_term(reply.text) == reply.text

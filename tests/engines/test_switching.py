"""The page, the REST API and the commands."""

from tests.support.engines import completion

PAGE, API = "/projects/med/engines", "/api/v1/projects/med/engines"


def test_over_rest_a_manager_is_told_what_is_sent_first(board, chat, client_of):
    manager = client_of(board.shop.member("manager", "manager"))
    listed = manager.get(API).json()["items"][0]
    refusal = manager.put(f"{API}/chat", json={"budget": 9000})
    assert refusal.status_code == 409
    assert listed["notice"] in refusal.json()["error"]["message"]
    assert all(part in listed["notice"] for part in (chat.url.removeprefix("http://"), "small", "definition"))
    order = {"budget": listed["highest_budget"] + 1, "confirm": listed["address"]}
    assert manager.put(f"{API}/chat", json=order).status_code == 422
    assert board.work() == 0

    assert manager.put(f"{API}/chat", json=order | {"budget": 9000}).json()["state"] == "fetching"
    chat.script.append((200, completion("")))
    board.work()
    seen = manager.get(API).json()["items"][0]
    assert (seen["drafts"], seen["useless"], seen["spent"]) == (4, 1, chat.billed + 30)
    assert [
        each["term"] for each in manager.get(f"{API}/replies?useless=true").json()["items"]
    ] == chat.terms[:1]
    assert manager.post(f"{API}/chat/retry").json()["useless"] == 0
    assert manager.delete(f"{API}/chat").status_code == 204
    assert board.work() == 0


def test_the_page_says_what_is_sent_and_shows_replies_as_text(board, deepl, client):
    engine = board.engine("deepl")
    assert engine.notice in client.get(PAGE).text
    deepl.knows["rash"] = "<script>alert(1)</script>"
    client.post(f"{PAGE}/deepl", data={"csrf": "x", "budget": 500, "confirm": engine.address})
    board.work()
    page = client.get(PAGE).text
    assert "&lt;script&gt;alert(1)" in page
    assert f"Spent <b>{deepl.billed}</b> of 500 characters" in page
    client.post(f"{PAGE}/deepl/off", data={"csrf": "x"})
    assert board.standing("deepl").state == "off"


def test_the_command_asks_for_agreement_and_fetches_with_no_worker(board, deepl, variables, installation):
    installation.environment |= {f"TERMLOOM_{name.upper()}": value for name, value in variables.items()}
    switch_on = "engine", "on", "med", "deepl", "--budget", 500
    installation.call(*switch_on, stdin="n\n", fails=True)
    assert board.standing("deepl").state == "off"
    assert board.engine("deepl").notice in installation.call(*switch_on, stdin="y\n")
    assert "Drafts: 5." in installation.call("engine", "fetch", "med")
    installation.call("engine", "off", "med", "deepl")
    assert f"Spent {deepl.billed} of 500 characters" in installation.call("engine", "list", "med")

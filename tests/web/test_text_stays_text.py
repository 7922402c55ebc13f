"""Whatever people type or upload is kept as text, or refused with a reason."""

import random
import re
from html import unescape
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts

from termloom.lexicon import extraction
from termloom.store import ExtractionKind
from termloom.training import schedule
from tests.support.awkward import MARKUP, fill_with_markup

pytestmark = pytest.mark.on("sqlite", "postgres")

API, PAGES = "/api/v1/projects/med", "/projects/med"


def refusal(response):
    assert response.status_code == 422, response.text
    return unescape(response.text)


def found(client, search):
    return [each["term"] for each in client.get(f"{API}/terms", params={"q": search}).json()["items"]]


def test_markup_comes_back_whole_and_no_page_takes_it_for_its_own(app, client, shop):
    fill_with_markup(shop)
    concept = client.get(f"{API}/terms/{quote(MARKUP, safe='')}").json()
    assert [concept["id"], concept["definition"], *concept["translations"]] == [MARKUP] * 3
    assert client.get(f"{API}/comments", params={"id": MARKUP}).json()[0]["text"] == MARKUP

    showing = []
    for route in iter_route_contexts(app.routes):
        if "GET" in (route.methods or ()) and not route.path.startswith("/api/"):
            path = route.path.replace("{slug}", "med").replace("{side}", "source")
            query = dict.fromkeys(["q", "source", "next", "sheet", "encoding"], MARKUP) | {"concept": 1}
            page = client.get(re.sub("{.*?}", "1", path), params=query)
            assert page.status_code < 500 or path == "/readyz", path
            assert not re.search("""<img src=x|['"] onfocus""", page.text), path
            showing += [path] * (MARKUP in unescape(page.text))
    assert len(showing) > 15


def test_wildcards_and_quotes_in_a_search_match_only_themselves(client, shop):
    shop.load("source", "term\n5% saline\n50 saline\nil_6\nil-6\na\\b\no'clock\n")
    for search, term in {"5%": "5% saline", "l_6": "il_6", "a\\": "a\\b", "o'c": "o'clock"}.items():
        assert found(client, search) == [term]
    for search in "%%%", "___", '"', '"" OR *', "' OR ''='", "NEAR(":
        assert len(found(client, search)) < 6, search
        assert client.get(f"{PAGES}/annotate/search", params={"q": search, "concept": 1}).status_code == 200


def test_line_breaks_become_spaces_and_reach_no_header(client, shop):
    text = "one\r\nSet-Cookie: two\u2028three"
    added = client.post(f"{API}/terms", json={"term": text, "id": text, "definition": text}).json()
    assert {added["term"], added["id"], added["definition"]} == {"one Set-Cookie: two three"}
    response = client.post("/users", data={"csrf": "x", "name": text})
    assert [cookie.partition("=")[0] for cookie in response.headers.get_list("set-cookie")] == [
        "termloom_notice"
    ]
    assert "Added one Set-Cookie: two three." in client.get("/users").text


def test_nul_is_refused_wherever_it_stands(client, small):
    for response in (
        client.get(f"{API}/terms/a%00"),
        client.get(f"{PAGES}/dictionary?q=a%00"),
        client.post(f"{API}/candidates", json={"ids": ["S1", "a\0"]}),
        client.post(f"{PAGES}/annotate/1", data={"csrf": "x", "verdict": "skip", "source": "a\0"}),
        client.post("/login", data={"csrf": "x", "name": "a", "password": "a\0"}),
        client.post(f"{API}/imports", data={"role": "source", "sheet": "a\0"}, files={"file": ("a", b"a")}),
    ):
        assert "U+0000" in refusal(response)
    assert client.get("/static/a%00").status_code == 404


def test_half_a_surrogate_pair_is_refused_and_a_whole_one_is_kept(client, small):
    def post(path, body):
        return client.post(API + path, content=body, headers={"Content-Type": "application/json"})

    assert "ids holds the character U+D83E" in refusal(post("/candidates", r'{"ids": ["\ud83e"]}'))
    assert "U+DDA0" in refusal(post("/imports/1/start", r'{"sheet": "\udda0"}'))
    refusal(post("/terms", r'{"term": "a", "\ud83e": "\ud83e"}'))
    small.load("source-corpus", "A dry cough is common. The dry cough goes.", "notes.txt")
    small.run(extraction.request(small.session, small.project, ExtractionKind.SOURCE))
    assert "U+D83E" in refusal(post("/extractions/source/add", r'{"top": 1, "mended": {"\ud83e": {}}}'))
    assert post("/terms", r'{"term": "\ud83e\udda0"}').json()["term"] == "🦠"


@pytest.mark.parametrize(
    ("sent", "kept"), [(b"..\\a/%_'<b>.txt", "%_'<b>.txt"), (b"a\tb.txt", "a b.txt"), (b"a\0.txt", None)]
)
def test_a_file_name_is_only_a_label(client, sent, kept):
    body = (
        b'--x\r\nContent-Disposition: form-data; name="role"\r\n\r\nsource\r\n'
        b'--x\r\nContent-Disposition: form-data; name="file"; filename="%s"\r\n\r\nfever\r\n--x--' % sent
    )
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    response = client.post(f"{API}/imports", content=body, headers=headers)
    assert response.json()["file_name"] == kept if kept else "U+0000" in refusal(response)


def test_unstorable_characters_in_a_file_fail_its_import_with_a_reason(client, shop):
    for role, name, content, encoding in (
        ("source", "a.tsv", "id\tterm\n1\tfe\0ver\n", "utf-8"),
        ("source", "a.tsv", "id\tterm\n1\0\tfever\n", "utf-8"),
        ("source", "a.jsonl", r'{"terms": [{"language": "en", "text": "\ud83e"}]}', None),
        ("source", "a.tsv", "term\nfe+2D4-ver\n", "utf-7"),
        ("source-corpus", "a.txt", "A fe+2D4-ver.\n", "utf-7"),
    ):
        form = {"role": role} | ({"encoding": encoding} if encoding else {})
        response = client.post(f"{API}/imports", data=form, files={"file": (name, content.encode())})
        if response.is_success:
            reason = shop.run(schedule.current_job(shop.session, shop.project)).error
        else:
            reason = refusal(response)
        assert re.search(r"control character|Invalid JSON|not (plain|utf-7) text", reason), content
    assert shop.terms("source") == []


def test_the_longest_terms_fit_every_index(client, shop):
    chance = random.Random(0)
    for first in 0x1F300, 0x4E00, 0x20000:
        text = "".join(chr(first + chance.randrange(700)) for _ in range(500))
        for side in "source", "target":
            assert client.post(f"{API}/terms", json={"term": text, "id": text, "side": side}).is_success
        decision = {"id": text, "target": text, "verdict": "accept"}
        assert client.post(f"{API}/decisions", json=decision).is_success
        assert found(client, text) == [text]
        assert client.post("/login", data={"csrf": "x", "name": text}).status_code == 401
        assert client.patch(API, json={"name": text, "encoder": text}).is_success


def test_a_definition_or_a_corpus_is_stored_without_its_unstorable_character(shop):
    shop.load("source", "term\tdefinition\nfever\ta\0b\n")
    assert shop.concept("fever").definition is None
    assert shop.load("source-corpus", "A high\0fever.\n").report["added"] == 3

import gzip

from tests.support.memories import MEMORY, SEGMENTS, tmx

API = "/api/v1/projects/med"


def test_a_program_gets_pairs_and_candidates_from_a_memory(client, shop):
    def finish(response):
        assert (response.status_code, shop.run_latest().error) == (202, None)

    file = {"file": ("past.tsv", MEMORY)}
    finish(client.post(f"{API}/imports", data={"role": "memory"}, files=file))
    [stored] = client.get(f"{API}/corpora").json()["items"]
    assert (stored["role"], stored["size"]) == ("memory", 64)

    assert client.get(f"{API}/extractions/memory").status_code == 409
    finish(client.post(f"{API}/extractions/memory"))
    first = client.get(f"{API}/extractions/memory").json()["items"][0]
    assert [term.lower() for _, term, _ in first["snippets"]] == [first["term"], first["translation"]]
    finish(client.post(f"{API}/extractions/memory/add", json={"top": 1}))
    shop.train()
    found = client.get(f"{API}/candidates", params={"term": "crutch"}).json()
    assert [(each["term"], each["producer"]) for each in found["candidates"][:1]] == [("béquille", "memory")]

    assert client.delete(f"{API}/corpora/{stored['id']}").status_code == 204
    assert client.get(f"{API}/extractions/memory").status_code == 409


def test_a_file_that_was_taken_for_a_memory_can_be_a_seed_list_after_all(client, shop):
    file = {"file": ("terms.tmx", tmx([("Do not eat.", "Ne pas manger.")]))}
    address = client.post("/projects/med/imports", data={"csrf": "x"}, files=file).headers["location"]
    assert 'value="memory" selected' in client.get(address).text
    client.post(f"{address}/role", data={"role": "seed", "csrf": "x"})
    assert "It seems to hold sentences" in client.get(address).text
    client.post(f"/api/v1{address}/start")
    shop.run_latest()
    assert shop.exported() == [("Do not eat.", "Ne pas manger.")]
    assert client.post(f"{address}/role", data={"role": "memory", "csrf": "x"}).status_code == 409


def test_pages_work_with_a_memory_alone_and_show_its_text_as_text(client, shop):
    shop.load("source", "crutch")
    shop.load(
        "memory",
        tmx([(f"{source} 1<2", target.replace("béquille", 'béquille "<')) for source, target in SEGMENTS]),
        "a.tmx",
    )
    shop.train()
    card = client.get("/projects/med/annotate").text
    assert "<mark>crutch</mark>" in card
    assert ("1&lt;2" in card, "1<2" in card, 'béquille "<' in card) == (True, False, False)
    for page in "", "/models", "/progress", "/checks", "/bulk", "/sheet", "/corpora":
        assert client.get(f"/projects/med{page}").status_code == 200


def test_several_files_are_checked_in_turn(client, shop):
    page = "<html><p>The patients have a fever.</p></html>"
    contents = {"a.tmx": tmx(SEGMENTS[:9]), "b.html": page, "c.tmx": tmx(SEGMENTS[9:])}
    files = [("file", each) for each in contents.items()]
    address = client.post("/projects/med/imports", data={"csrf": "x"}, files=files).headers["location"]
    assert "“b.html” as running text" in client.get(address).text
    client.post(f"{address}/start", data={"csrf": "x"})
    assert "Check the next file, <bdi>c.tmx" in client.get(address).text


def test_a_memory_that_cannot_be_read_as_it_is_says_what_to_do(shop):
    assert "as TMX" in shop.load("memory", b"SQLite format 3\0\x10\x99", "a.sdltm").job.error
    packed = gzip.compress(tmx(SEGMENTS).encode())
    assert "Unpack it" in shop.load("source-corpus", packed, "a.tmx.gz").job.error

import html
import re

import pytest

from termloom import projects
from tests.checks.test_checks import DOUBT, SEEDS, retrain

API, PAGE = "/api/v1/projects/med/checks", "/projects/med/checks"


@pytest.fixture(autouse=True)
def flaws(shop):
    shop.load("seed", SEEDS + "<b>Type 1</b>\tType 3\n")
    retrain(shop, DOUBT)


def test_findings_over_rest(client, shop):
    listed = client.get(API).json()
    assert listed["counts"] == {"codes": 2, "opposites": 1, "shared": 1, "unlikely": 1, "spelling": 1}
    codes, _, _, shared, unlikely, spelling = listed["items"]
    assert codes["codes"] == {"source": ["CD4"], "target": ["CD8"]}
    assert shared["pairs"][0]["id"] == shop.concept("Ovarian cyst").public_id
    assert unlikely["pairs"][0]["doubt"]["rival"] == "Ulna long"
    assert spelling["spellings"] == {"side": "target", "pairs": {"oedème": 1, "œdème": 1}}

    dismissal = f"{API}/{shared['id']}/dismissal"
    assert [client.put(dismissal).status_code for _ in range(2)] == [204, 204]
    assert client.get(API, params={"kind": "shared"}).json()["items"] == []
    assert [each["dismissed_by"] for each in client.get(f"{API}?dismissed=true").json()["items"]] == ["admin"]
    assert client.delete(dismissal).status_code == 204
    assert client.get(f"{API}?offset=3&limit=1").json()["items"] == [shared]
    assert client.put(f"{API}/unknown/dismissal").status_code == 404

    projects.change(shop.session, shop.project, projects.Changes(archived=True))
    assert client.put(dismissal).status_code == 409


def test_the_page_links_to_concepts_and_dismisses_in_place(client, shop):
    page = client.get(PAGE).text
    assert f'/concepts/{shop.concept("Long ulna").id}"' in page
    assert "Ulna long" in page
    assert "<b>Type" not in page

    [finding] = client.get(f"{API}?kind=shared").json()["items"]
    form = {"csrf": "x", "finding": finding["id"], "dismiss": True}
    fragment = client.post(f"{PAGE}?offset=50", data=form, headers={"HX-Request": "true"}).text
    assert "Undo" in fragment
    assert 'Low <mark class="at-odds">CD4</mark> count' in fragment
    assert "Hemorrhagic" not in fragment
    assert "Hemorrhagic" in client.get(f"{PAGE}?dismissed=true").text
    assert client.post(PAGE, data=form | {"dismiss": False}).status_code == 303
    assert "Hemorrhagic" in client.get(PAGE).text


def test_pairs_that_a_long_finding_leaves_out_are_a_link_away(client, shop):
    shop.load("seed", "source\ttarget\n" + "".join(f"sign {'x' * n}\tà faire & co\n" for n in range(1, 23)))
    [link] = re.findall(r'href="([^"]*)">and 2 more', client.get(PAGE).text)
    assert f"sign {'x' * 22}" in client.get(html.unescape(link)).text

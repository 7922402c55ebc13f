"""Ask every route of the application as every kind of person, and compare with the table below."""

import re

from fastapi.routing import iter_route_contexts

from termloom.accounts import credentials, users
from termloom.store import CredentialKind, ProjectRole

LADDER = ["nobody", "outsider", "viewer", "annotator", "reviewer", "manager", "admin"]
READ_ONLY = "an admin's read-only token"

# The least that a route needs. The first pattern that matches counts, and a route that matches none fails.
# "/api" stands for "/api/v1", "/P" for a project, and "_" for a parameter.
LEAST = [
    ("nobody", r"\w+ /(login(/sso.*)?|logout|setup/_|join/_|reset/_)"),
    ("nobody", r"(GET|HEAD) /(healthz|readyz|static|api/docs|api/openapi.json)"),
    ("nobody", r"OPTIONS /api/P/reconcile"),
    ("outsider", r"GET /|GET /api/projects|\w+ /account(/.*)?|POST /join/_/accept"),
    ("admin", r"\w+ /users(/.*)?|POST /(sample|projects|api/projects|P/delete)|DELETE /api/P"),
    ("admin", r"GET /api/metrics|POST (/api)?/P/languages"),
    ("viewer", r"GET /api/P/languages"),
    ("viewer", r"(GET|POST) /api/P/(candidates|reconcile)"),
    ("viewer", r"GET /api/P/(changes|lookup)|POST /api/P/spot"),
    ("viewer", r"GET (/api)?/P(/(export|models|progress)(/.*)?)?"),
    ("viewer", r"GET /P/(dictionary(/filters|/spreadsheet)?|concepts/_|targets/_)"),
    ("viewer", r"GET /api/P/(terms(/_)?|comments|decisions|corpora)"),
    ("annotator", r"\w+ /P/(annotate(/.*)?|history)|\w+ /api/P/queue(/next)?"),
    ("reviewer", r"POST /P/mass-changes/(selection|replacement|spelling)"),
    ("annotator", r"\w+ /P/mass-changes(/.*)?|POST /P/dictionary/(_/translation|undo)"),
    ("annotator", r"POST /P/(dictionary|concepts/_/\w+|decisions/_/undo)"),
    ("annotator", r"POST /api/P/(terms|comments|decisions(/_/undo|/batch)?)|(PATCH|DELETE) /api/P/terms/_"),
    ("reviewer", r"\w+ (/api)?/P/(review|bulk|sheet|checks|decisions)(/.*)?"),
    ("manager", r"\w+ (/api)?/P/(imports|corpora|extractions|models|engines|settings)(/.*)?|PATCH /api/P"),
    ("manager", r"\w+ (/P/people|/api/P/members|/api/P/invitations)(/.*)?"),
]
ONLY_READS = r"(GET|HEAD|OPTIONS) .*|POST /api/P/(candidates|reconcile|spot)"
# These end the walk, since nothing could be asked after them.
LAST = ["DELETE /api/P", "POST /logout"]


def routes(app):
    """Each route's name as the table spells it, its method, and an address. No row has the id 999."""
    found = []
    for route in iter_route_contexts(app.routes):
        short = route.path.replace("/api/v1", "/api").replace("/projects/{slug}", "/P")
        address = re.sub(r"{.*?}", "999", route.path.replace("{slug}", "med"))
        for method in route.methods or ["GET"]:
            found.append((f"{method} {re.sub(r'{.*?}', '_', short)}", method, address))
    return sorted(found, key=lambda each: LAST.index(each[0]) if each[0] in LAST else -1)


def least_for(name):
    return next((least for least, pattern in LEAST if re.fullmatch(pattern, name)), None)


def expected(name, who):
    if who == READ_ONLY:
        if " /api/" not in name:
            return expected(name, "nobody")
        return "let in" if re.fullmatch(ONLY_READS, name) else "forbidden"
    least = least_for(name)
    if LADDER.index(who) >= LADDER.index(least):
        return "let in"
    if who == "nobody":
        return "unknown"
    return "no such project" if who == "outsider" and "/P" in name else "forbidden"


def outcome(client, method, address):
    """Whoever is let in may still be told that their empty form is invalid, or that there is no such row."""
    # Without queries the reconciliation service gives its manifest, which is public.
    query = {"queries": "{}"} if address.endswith("/reconcile") else None
    is_page = not address.startswith("/api/")
    response = client.request(method, address, params=query, data={"csrf": "x"} if is_page else None)
    if "There is no project" in response.text:
        return "no such project"
    if response.status_code == 401 and "password is wrong" not in response.text:
        return "unknown"
    if method == "GET" and response.headers.get("location", "").startswith("/login"):
        return "unknown"
    return "forbidden" if response.status_code == 403 else "let in"


def surprises(app, client, who):
    with client:
        seen = [(name, outcome(client, *request)) for name, *request in routes(app) if least_for(name)]
    return [
        f"{name} as {who}: {got}, not {wanted}"
        for name, got in seen
        if got != (wanted := expected(name, who))
    ]


def test_the_table_covers_every_route_and_has_no_idle_line(app):
    names = [name for name, _, _ in routes(app)]
    assert [name for name in names if not least_for(name)] == []
    assert [line for _, line in LEAST if not any(re.fullmatch(line, name) for name in names)] == []


def test_everyone_reaches_just_what_the_table_says(app, client_of, shop):
    outsider = users.create(shop.session, "outsider", None)
    shop.elsewhere(outsider, "manager")
    members = {role.value: shop.member(f"a {role}", role) for role in ProjectRole}
    clients = {
        who: client_of(user) for who, user in ({"nobody": None, "outsider": outsider} | members).items()
    }
    token = credentials.issue(shop.session, CredentialKind.TOKEN, shop.admin, read_only=True)
    clients[READ_ONLY] = client_of(None)
    clients[READ_ONLY].headers["Authorization"] = f"Bearer {token}"
    # The admin comes last, because they do delete the project.
    clients["admin"] = client_of(shop.admin)
    found = [surprise for who, client in clients.items() for surprise in surprises(app, client, who)]
    assert not found, "\n".join(found)

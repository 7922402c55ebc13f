"""Every page passes axe-core, wide in the light and narrow in the dark, with terms in several scripts."""

import io
import re
from datetime import timedelta

from axe_playwright_python.sync_playwright import Axe
from fastapi.routing import iter_route_contexts
from playwright.sync_api import expect

from termloom.accounts import administration, credentials, invitations
from termloom.bulk import accepting
from termloom.bulk.changes import replacing
from termloom.details import values
from termloom.imports import uploads
from termloom.imports.choices import ImportChoices
from termloom.lexicon import comments, extraction
from termloom.store import CredentialKind, ExtractionKind, FileRole, ProjectRole, Side, now
from tests.support.dictionary_page import add_detail
from tests.support.memories import MEMORY
from tests.support.ranked import check_sample, go_live

LONG = "Pneumonoultramicroscopicsilicovolcanoconiosis" * 2
FIRST_CHOICES = {
    "Οξεία βρογχίτιδα τύπου 2": ("急性気管支炎３型", 0.999),
    LONG: ("التهاب الشعب الهوائية الحاد (COPD)", 0.998),
    **{f"term {number}": (f"terme {number}", 0.95) for number in range(12)},
}
# The second look repeats only the rules that depend on colours or width.
LOOKS = [
    (1280, "light", None),
    (380, "dark", ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "link-name"]),
]
AXE = Axe().axe_script
FIND_FAULTS = """async (rules) => {
  // The API manual's later sections are marked up alike, and would take longer than all other pages.
  const context = { exclude: ["span:nth-child(n + 3) > .opblock-tag-section"] };
  const options = { preload: false, resultTypes: ["violations"], ...(rules && { runOnly: rules }) };
  const { violations } = await axe.run(context, options);
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const faults = serious.map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "it overflows"] : faults;
}"""
NOT_PAGES = [
    r"/(healthz|readyz|login/sso.*|api/v1/(?!docs).*)",
    r"/projects/{slug}/(annotate/(search|next-words)|review|export/.*|targets/.*)",
    r"/projects/{slug}/dictionary/(filters|spreadsheet)",
]


def fill(shop):
    """Returns the paths of the pages, which now all have something to show."""
    session, project = shop.session, shop.project
    pairs = {source: target for source, (target, _) in FIRST_CHOICES.items()}
    imported = shop.load("source", "id\tterm\n" + "".join(f"S{n}\t{t}\n" for n, t in enumerate([*pairs, ""])))
    shop.load("target", "\n".join(pairs.values()))
    shop.load("seed", "source\ttarget\nfever type 1\tfièvre type 2\npyrexia\tfièvre type 2\n")
    shop.load("source-corpus", "A dry cough is common. The dry cough goes.", "notes.txt")
    shop.run(extraction.request(session, project, ExtractionKind.SOURCE))
    shop.load("memory", MEMORY)
    shop.run(extraction.request(session, project, ExtractionKind.MEMORY))
    go_live(shop, FIRST_CHOICES)
    shop.decide("term 0", "accept", "terme 0", rank=1)
    shop.decide(LONG, "unsure", by=shop.annotator)
    comments.add(session, project, shop.annotator, shop.concept(LONG), "هل هذا صحيح؟")
    for detail in (
        values.field("note", LONG),
        values.forbidden(LONG),
        values.parent("term 0"),
        values.parent("X:1"),
    ):
        add_detail(shop, LONG, detail)
    shop.set(guidelines=LONG)
    release = io.BytesIO(b"id\tterm\nS0\tacute bronchitis\nS2\tterm 0\n")
    previewed = uploads.receive(session, project, FileRole.SOURCE, "release.tsv", release, ImportChoices())
    replaced = replacing.preview(
        session, project, shop.admin, Side.TARGET, replacing.Replacement(["e"], LONG)
    )
    in_project = [
        *("/mass-changes", f"/mass-changes/{replaced.id}"),
        *("", "/annotate", "/history", "/review/all", "/review/proposal", "/bulk", "/sheet", "/checks"),
        *("/decisions", "/dictionary", "/progress", "/models", "/corpora", "/corpora/source/terms"),
        "/corpora/memory/terms",
        *("/export", "/settings", "/people", "/engines", "/missing", f"/concepts/{shop.concept(LONG).id}"),
        *(f"/concepts/{shop.concept('term 0').id}", f"/annotate?concept={shop.concept(LONG).id}"),
        *(f"/imports/{upload.id}" for upload in (imported, previewed)),
    ]
    return [
        *("/", "/account", "/users", f"/users/{shop.annotator.id}", "/api/v1/docs"),
        *(f"/projects/med{path}" for path in in_project),
    ]


def links_for_strangers(shop):
    _, invitation = invitations.issue(shop.session, shop.project, ProjectRole.ANNOTATOR, shop.admin)
    reset = administration.issue_reset_link(shop.session, shop.annotator)
    return ["/login", f"/join/{invitation}", f"/reset/{reset}"]


def faults_on(page, path):
    page.goto(path)
    expect(page.locator("h1, h2").first).to_be_visible()
    expect(page.locator("[hx-trigger=load]")).to_have_count(0)
    faults = []
    for width, scheme, rules in LOOKS:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        faults += [f"{path}, {scheme}: {fault}" for fault in page.evaluate(FIND_FAULTS, rules)]
    return faults


def test_no_page_has_a_serious_violation_or_overflows(served, app, open_page, shop):
    # So that the admin's pages warn of the missing worker.
    app.state.started_at = now() - timedelta(days=1)
    admin, stranger = open_page(shop.admin), open_page()
    for page in admin, stranger:
        page.add_init_script(AXE)
    visits = [(admin, path) for path in fill(shop)] + [(stranger, path) for path in links_for_strangers(shop)]
    faults = [fault for visit in visits for fault in faults_on(*visit)]

    drawn = accepting.draw(shop.session, shop.project, shop.admin, 0.9, 10)
    faults += faults_on(admin, "/projects/med/bulk")
    check_sample(shop, drawn)
    faults += faults_on(admin, "/projects/med/bulk")

    shop.admin.is_admin = False
    visits.append((stranger, f"/setup/{credentials.issue(shop.session, CredentialKind.SETUP, None)}"))
    faults += faults_on(*visits[-1])
    assert not faults, "\n".join(faults)

    pages = [route for route in iter_route_contexts(app.routes) if "GET" in (route.methods or ())]
    unseen = [r.path for r in pages if not any(r.path_regex.fullmatch(path) for _, path in visits)]
    assert [path for path in unseen if not re.fullmatch("|".join(NOT_PAGES), path)] == []

"""A project in which every text that people can choose looks like HTML, SQL and a template."""

from termloom import projects
from termloom.accounts import credentials, invitations
from termloom.lexicon import comments, editing, extraction
from termloom.store import CredentialKind, ExtractionKind, ProjectRole, Side

MARKUP = """<img src=x onerror=alert(1)>" onfocus='a' &amp; 5%_ {{ 1 }}"""


def fill_with_markup(shop):
    """One pair is approved, and the term “open MARKUP” is next in the queue."""
    session, project, person = shop.session, shop.project, shop.member(MARKUP)
    projects.change(session, project, projects.Changes(name=MARKUP, retrain_after_decisions=0))
    for side in Side:
        editing.add_concept(session, project, person, side, MARKUP, MARKUP, MARKUP)
        concept = editing.add_concept(session, project, person, side, f"open {MARKUP}", "", MARKUP)
        comments.add(session, project, person, concept, MARKUP)
        shop.load(f"{side}-corpus", f"It was open {MARKUP} all day.\n" * 3, f"{MARKUP}.txt")
    comments.add(session, project, person, shop.concept(MARKUP), MARKUP)
    shop.decide(MARKUP, "accept", MARKUP)
    invitations.issue(session, project, ProjectRole.VIEWER, shop.admin, MARKUP)
    credentials.issue(session, CredentialKind.TOKEN, shop.admin, MARKUP)
    shop.run(extraction.request(session, project, ExtractionKind.SOURCE))
    shop.train()

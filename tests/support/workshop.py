"""A project to try things on, through the same functions that pages and commands call."""

import copy
import csv
import io

from sqlalchemy import select

from termloom import projects
from termloom.accounts import members, users
from termloom.decisions import history, recording, timeline, undoing
from termloom.decisions.answers import Answer
from termloom.decisions.review_rules import Voice
from termloom.exports import exporting
from termloom.folders import SAMPLE
from termloom.imports import uploads
from termloom.imports.choices import ImportChoices
from termloom.jobs import running
from termloom.lexicon import browsing, dictionary, editing, lookup
from termloom.projects import languages, sample
from termloom.store import FileRole, Job, ProjectRole, Side, Verdict
from termloom.store.paging import Window
from termloom.training import schedule
from termloom.training.serving import Query, Suggester


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def sample_answers():
    """The right translation of each open term of the sample; empty where the lexicon has none."""
    return {row["source"]: row["target"] for row in table((SAMPLE / "answers.tsv").read_text("utf-8"))}


class Workshop:
    def __init__(self, database, session):
        self.database, self.session = database, session
        self.project = projects.create(session, "med", ("en", "fr"))
        self.admin = users.create(session, "admin", None, is_admin=True)
        self.annotator = self.member("annotator")
        self.suggester = Suggester()

    @classmethod
    def reopened(cls, database, session):
        """On a database that has the project and its people already."""
        shop = cls.__new__(cls)
        shop.database, shop.session, shop.suggester = database, session, Suggester()
        shop.project = projects.named(session, "med")
        shop.admin, shop.annotator = users.named(session, "admin"), users.named(session, "annotator")
        return shop

    def member(self, name, role="annotator", password=None):
        user = users.create(self.session, name, password)
        members.set_role(self.session, self.project, user, ProjectRole(role))
        return user

    def elsewhere(self, user, role):
        """Give the user a role in a second project, called "other"."""
        other = projects.create(self.session, "other", ("en", "de"))
        members.set_role(self.session, other, user, ProjectRole(role))

    def add_language(self, language):
        """The same workshop on a new sibling project, of which the annotator is no member."""
        sibling = copy.copy(self)
        sibling.project = languages.add(self.session, self.project, language)
        return sibling

    def queue_import(self, role, content, name="terms.tsv", **options):
        stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
        upload = uploads.receive(
            self.session, self.project, FileRole(role), name, stream, ImportChoices(**options)
        )
        uploads.start(self.session, self.project, upload)
        return upload

    def load(self, role, content, name="terms.tsv", **options):
        upload = self.queue_import(role, content, name, **options)
        self.run(upload.job)
        return upload

    def load_sample(self, *roles):
        for role in roles or ("source", "target", "seed"):
            self.load(role, (sample.SAMPLE / f"{role}.tsv").read_bytes())

    def run(self, job):
        running.run(self.database, job.id)
        self.session.expire_all()
        return job

    def run_latest(self):
        return self.run(self.session.scalar(select(Job).order_by(Job.id.desc())))

    def train(self):
        return self.run(schedule.request(self.session, self.project, "on demand"))

    def concept(self, name):
        """By id or by spelling."""
        if concepts := lookup.sources_spelt(self.session, self.project, name):
            return concepts[0]
        return lookup.concept_with_id(self.session, self.project, Side.SOURCE, name)

    def target(self, text):
        return lookup.spelt(self.session, self.project, Side.TARGET, text)[0]

    def status(self, source):
        return history.status_of(self.session, self.project, self.concept(source))

    def state(self, source):
        return self.status(source).state

    def history(self, source):
        return history.of(self.session, self.status(source))

    def timeline(self, source, reader=None):
        return [each.change for each in timeline.of(self.session, self.project, self.concept(source), reader)]

    def set(self, **settings):
        projects.change(self.session, self.project, projects.Changes(**settings))

    def decide(self, source, verdict, target=None, by=None, rank=None, **given):
        answer = Answer(Verdict(verdict), target, **({"shown": {target: rank}} if rank else {}) | given)
        return recording.record(self.session, self.project, by or self.admin, self.concept(source), answer)

    def undo(self, decision, voice=None):
        voice = voice or (Voice.REVIEWER if decision.ruling else Voice.ANNOTATOR)
        return undoing.undo(self.session, self.project, decision.user, decision.id, voice)

    def revise(self, concept, by=None, **form):
        voice = Voice.ANNOTATOR if by else Voice.REVIEWER
        return editing.revise(
            self.session, self.project, by or self.admin, concept, editing.ConceptForm(**form), voice
        )

    def correct(self, term, text, by=None):
        return self.revise(term.concept, by, spellings={term.id: text})

    def retire(self, term, retired=True, by=None):
        return self.revise(term.concept, by, retired={term.id: retired})

    def entry(self, source):
        return dictionary.entries(self.session, self.project, [self.concept(source)])[0]

    def translations(self, source):
        return [each.term.text for each in self.entry(source).exact]

    def terms(self, side, search="", show=browsing.Show.ALL):
        found = browsing.entries(
            self.session, self.project, Side(side), search, show, Window(0, 10_000)
        ).items
        return [entry.concept.label for entry in found]

    def candidates(self, source, limit=10):
        concept = self.concept(source)
        return self.suggester.suggest(self.session, self.project, [Query(concept.label, concept)], limit)[0]

    def exported(self):
        rows = table(b"".join(exporting.export(self.session, self.project).content).decode())
        return [(row["source"], row["target"]) for row in rows]

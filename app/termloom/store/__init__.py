"""The database: its tables, its connections and the files kept in it. No rules of the product live here."""

from termloom.store import bulk, files, findings
from termloom.store.amendments import Amendment, Repeat
from termloom.store.base import Base, now
from termloom.store.corpora import CorpusFile, Extraction, Usage
from termloom.store.database import Database
from termloom.store.dictionary import Comment, Decision, Draft, Edit, Pair, Relation, Verdict
from termloom.store.lexicon import Concept, Origin, Review, Side, State, Term
from termloom.store.people import (
    Credential,
    CredentialKind,
    FailedLogin,
    Identity,
    Invitation,
    Membership,
    ProjectRole,
    User,
)
from termloom.store.projects import Project
from termloom.store.queue import Order, QueueChoice, Reservation
from termloom.store.work import Import, Job, JobKind, JobState, Model, Role, Shortlist

__all__ = [
    "Amendment",
    "Base",
    "Comment",
    "Concept",
    "CorpusFile",
    "Credential",
    "CredentialKind",
    "Database",
    "Decision",
    "Draft",
    "Edit",
    "Extraction",
    "FailedLogin",
    "Identity",
    "Import",
    "Invitation",
    "Job",
    "JobKind",
    "JobState",
    "Membership",
    "Model",
    "Order",
    "Origin",
    "Pair",
    "Project",
    "ProjectRole",
    "QueueChoice",
    "Relation",
    "Repeat",
    "Reservation",
    "Review",
    "Role",
    "Shortlist",
    "Side",
    "State",
    "Term",
    "Usage",
    "User",
    "Verdict",
    "bulk",
    "files",
    "findings",
    "now",
]

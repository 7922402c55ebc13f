"""The database: its tables, its connections and the files kept in it. No rules of the product live here."""

from termloom.project_settings import Order
from termloom.store import files
from termloom.store.database import Database
from termloom.store.tables import bulk, findings
from termloom.store.tables.amendments import Amendment, Repeat
from termloom.store.tables.base import Base, now
from termloom.store.tables.corpora import CorpusFile, Extraction, Usage
from termloom.store.tables.dictionary import Comment, Decision, Draft, Edit, Pair, Relation, Verdict
from termloom.store.tables.lexicon import Concept, Origin, Review, Side, State, Term
from termloom.store.tables.people import (
    Credential,
    CredentialKind,
    FailedLogin,
    Identity,
    Invitation,
    Membership,
    ProjectRole,
    User,
)
from termloom.store.tables.projects import Project
from termloom.store.tables.queue import QueueChoice, Reservation
from termloom.store.tables.work import FileRole, Import, Job, JobKind, JobState, Shortlist, TrainedModel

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
    "FileRole",
    "Identity",
    "Import",
    "Invitation",
    "Job",
    "JobKind",
    "JobState",
    "Membership",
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
    "Shortlist",
    "Side",
    "State",
    "Term",
    "TrainedModel",
    "Usage",
    "User",
    "Verdict",
    "bulk",
    "files",
    "findings",
    "now",
]

"""The database: its tables, its connections and the files kept in it. No rules of the product live here."""

from termloom.store import files
from termloom.store.amendments import Amendment, Repeat
from termloom.store.base import Base, now
from termloom.store.corpora import CorpusFile, Extraction, Usage
from termloom.store.database import Database
from termloom.store.dictionary import Decision, Draft, Edit, Pair, Verdict
from termloom.store.lexicon import Concept, Origin, Reservation, Side, State, Term
from termloom.store.people import Credential, CredentialKind, FailedLogin, User
from termloom.store.projects import Project
from termloom.store.work import Import, Job, JobKind, JobState, Model, Role, Shortlist

__all__ = [
    "Amendment",
    "Base",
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
    "Import",
    "Job",
    "JobKind",
    "JobState",
    "Model",
    "Origin",
    "Pair",
    "Project",
    "Repeat",
    "Reservation",
    "Role",
    "Shortlist",
    "Side",
    "State",
    "Term",
    "Usage",
    "User",
    "Verdict",
    "files",
    "now",
]

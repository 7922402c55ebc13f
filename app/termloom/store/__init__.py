"""The database: its tables, its connections and the files kept in it. No rules of the product live here."""

from termloom.project_settings import Order
from termloom.store import files
from termloom.store.database import Database
from termloom.store.tables import bulk, findings, mass_changes, publishing
from termloom.store.tables.base import Base, now
from termloom.store.tables.changes import (
    Change,
    Decision,
    Edit,
    FileImported,
    Operation,
    Relation,
    Returned,
    Verdict,
    Wording,
)
from termloom.store.tables.comments import Comment
from termloom.store.tables.corpora import (
    CorpusFile,
    Extraction,
    ExtractionKind,
    ExtractionMark,
    MemoryUsage,
    Rival,
    Usage,
)
from termloom.store.tables.details import About, DetailKind, StoredDetail
from termloom.store.tables.dictionary import Pair, Review, State, Status
from termloom.store.tables.engines import EngineReply, EngineUse
from termloom.store.tables.imported import ImportedDraft, ImportedPair
from termloom.store.tables.lexicon import Concept, Lexicon, Origin, Repeat, Side, Term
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
from termloom.store.tables.work import (
    Extent,
    FileRole,
    Import,
    Job,
    JobKind,
    JobState,
    Shortlist,
    TrainedModel,
)

__all__ = [
    "About",
    "Base",
    "Change",
    "Comment",
    "Concept",
    "CorpusFile",
    "Credential",
    "CredentialKind",
    "Database",
    "Decision",
    "DetailKind",
    "Edit",
    "EngineReply",
    "EngineUse",
    "Extent",
    "Extraction",
    "ExtractionKind",
    "ExtractionMark",
    "FailedLogin",
    "FileImported",
    "FileRole",
    "Identity",
    "Import",
    "ImportedDraft",
    "ImportedPair",
    "Invitation",
    "Job",
    "JobKind",
    "JobState",
    "Lexicon",
    "Membership",
    "MemoryUsage",
    "Operation",
    "Order",
    "Origin",
    "Pair",
    "Project",
    "ProjectRole",
    "QueueChoice",
    "Relation",
    "Repeat",
    "Reservation",
    "Returned",
    "Review",
    "Rival",
    "Shortlist",
    "Side",
    "State",
    "Status",
    "StoredDetail",
    "Term",
    "TrainedModel",
    "Usage",
    "User",
    "Verdict",
    "Wording",
    "bulk",
    "files",
    "findings",
    "mass_changes",
    "now",
    "publishing",
]

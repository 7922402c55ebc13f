"""Rank the likely translations of technical terms. Terms in, candidates out; no database.

    model = fit(Task(("en", "fr"), sources, targets, seeds))
    model.suggest(["Recurrent otitis"], top=5)

Importing this package is cheap: a method, and SciPy with it, is loaded when it is first used.
"""

from termloom_models.errors import EncoderError, ModelFormatError, TrainingError
from termloom_models.method import Method
from termloom_models.model import (
    Candidate,
    Continuation,
    Doubt,
    Draft,
    DraftPart,
    MemoryDraft,
    Model,
    Report,
    Update,
    fit,
    load,
    update,
)
from termloom_models.task import Task

__all__ = [
    "Candidate",
    "Continuation",
    "Doubt",
    "Draft",
    "DraftPart",
    "EncoderError",
    "MemoryDraft",
    "Method",
    "Model",
    "ModelFormatError",
    "Report",
    "Task",
    "TrainingError",
    "Update",
    "fit",
    "load",
    "update",
]

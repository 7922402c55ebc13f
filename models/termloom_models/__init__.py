"""Rank the likely translations of technical terms. Terms in, candidates out; no database.

    model = fit(Task(("en", "fr"), sources, targets, seeds))
    model.suggest(["Recurrent otitis"], top=5)

Importing this package is cheap: a method, and SciPy with it, is loaded when it is first used.

Where things are:

- The interface: `task`, `method`, `model` and `archive`. Each method is a file in `methods/`.
- The default method: `training` runs its steps, which docs/ranking.md lists with their files.
- Bollegala et al.: `cross_lingual`, over `frequent_ngrams`, `reductions`, `nipals` and `pair_forest`.
- Running text, and the word spaces made from it: `corpora/`.
- For any method: `evaluation`, and `teaching`, which orders the terms to ask about.
"""

from termloom_models.errors import EncoderError, ModelFormatError, TrainingError
from termloom_models.method import Method
from termloom_models.model import Candidate, Doubt, Model, Report, fit, load
from termloom_models.task import Task

__all__ = [
    "Candidate",
    "Doubt",
    "EncoderError",
    "Method",
    "Model",
    "ModelFormatError",
    "Report",
    "Task",
    "TrainingError",
    "fit",
    "load",
]

"""The views that the default method has only when it is given what they need."""

from collections.abc import Sequence

from termloom_models.method import Method
from termloom_models.methods.default.problem import Problem
from termloom_models.model import Progress
from termloom_models.numerics.arrays import Arrays, unnest
from termloom_models.other_languages import useful_languages
from termloom_models.task import Task
from termloom_models.views.base import View
from termloom_models.views.context import ContextView
from termloom_models.views.encoder import Embeddings, EncoderView
from termloom_models.views.other_language import OtherLanguageView

# The name of another language's view is this and its tag.
LANGUAGE = "language "


def build(task: Task, problem: Problem, method: Method, progress: Progress) -> dict[str, View]:
    views: dict[str, View] = {}
    if method.encoder:
        views["encoder"] = EncoderView(
            Embeddings.of(method.encoder, problem.sources, problem.targets, progress)
        )
    if task.corpora:
        progress(0.0, "Reading the contexts")
        views["context"] = ContextView.of(problem.sources, problem.targets, task.corpora, task.bridge)
    for tag, language in useful_languages(task).items():
        views[LANGUAGE + tag] = OtherLanguageView(language, problem.sources, problem.targets)
    return views


def among(names: Sequence[str]) -> set[str]:
    return {name for name in names if name in ("encoder", "context") or name.startswith(LANGUAGE)}


def restore(sources: Sequence[str], targets: Sequence[str], state: Arrays) -> dict[str, View]:
    """The views whose arrays are in the state of a `ViewSet`."""
    views: dict[str, View] = {}
    if encoder_state := unnest("encoder", state):
        views["encoder"] = EncoderView.from_state(sources, encoder_state)
    if context_state := unnest("context", state):
        views["context"] = ContextView.from_state(sources, context_state)
    for name in dict.fromkeys(key.partition(".")[0] for key in state if key.startswith(LANGUAGE)):
        views[name] = OtherLanguageView.from_state(sources, targets, unnest(name, state))
    return views

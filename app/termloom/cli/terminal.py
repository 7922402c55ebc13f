"""What the commands show: plain lines, progress bars, and a model's figures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

if TYPE_CHECKING:
    from termloom.store import Database, Job, TrainedModel
    from termloom_models import Report

# Terms and file names are data: square brackets and colons in them must not be read as Rich's markup.
_plain_console = partial(Console, markup=False, emoji=False, highlight=False, soft_wrap=True)
console = _plain_console()


@contextmanager
def progress_bar(title: str = "", *, logged: bool = False) -> Iterator[Callable[[float, str], None]]:
    """On a terminal. Elsewhere, `logged` gives a line for each tenth of the work."""
    stderr, logged_at = _plain_console(stderr=True), 0.0
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task(title, total=1)

        def show(done: float, stage: str) -> None:
            nonlocal logged_at
            if logged and not stderr.is_terminal and done >= logged_at + 0.1:
                stderr.print(f"{done:4.0%} {stage}")
                logged_at = done
            bar.update(task, completed=done, description=title + stage)

        yield show


def wait_for(database: "Database", job: "Job") -> None:
    from termloom.jobs import waiting

    with progress_bar(logged=True) as show:
        waiting.wait_for(database, job, lambda job: show(job.progress, job.stage))


def verdict_on(model: "Report | TrainedModel") -> str:
    """What to expect of a model, in a sentence or two."""
    sentences = []
    if model.top1 is not None:
        at_least = "at least " * model.understated
        sentences.append(
            f"On held-out seeds, top-1 is {at_least}{model.top1:.1%} and top-10 {model.top10:.1%}."
        )
    if model.draft_top1 is not None:
        sentences.append(f"The first draft is exactly right for {model.draft_top1:.1%} of held-out seeds.")
    if not model.calibrated:
        sentences.append(
            "The scores only put the candidates in order. Probabilities need the default method, and some 50 "
            "seed pairs or sure matches."
        )
    if model.answerable_share is not None:
        sentences.append(
            f"An estimated {model.answerable_share:.0%} of the open terms have an answer on offer."
        )
    return " ".join(sentences)

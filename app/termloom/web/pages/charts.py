"""The geometry of the charts. Places are percentages from the top left, so that a chart fits any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

from termloom.reports.progress import Timeline
from termloom.store import TrainedModel

MAX_GAPS = 5
# As many as fit side by side on a phone.
MAX_MODEL_LABELS = 8

Point = tuple[float, float]
Tick = tuple[float, str]


@dataclass(frozen=True)
class Plot:
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    # By the name of a style, in the order of drawing.
    series: dict[str, list[Point]]


def terms_done(timeline: Timeline) -> Plot:
    """Stacked running totals, from zero at the start of the first period."""
    periods, step = timeline.periods, timedelta(hours=timeline.period_hours)
    scale = _scale(0, periods[-1].total)
    xs = _spread(len(periods) + 1)
    tops = {
        "bulk": [done.total for done in periods],
        "main": [done.imported + done.one_by_one for done in periods],
        "quiet": [done.imported for done in periods],
    }
    moments = [periods[0].start + n * step for n in range(len(xs))]
    labels = [f"{at.day} {at:%b} {at:%H:%M}" if step < timedelta(days=1) else _day(at) for at in moments]
    series = {name: _points(xs, [0, *values], scale) for name, values in tops.items()}
    # With few periods, a label in the middle would lie off centre and run into its neighbour.
    dated = [0, len(xs) // 2, -1] if len(xs) % 2 or len(xs) > 15 else [0, -1]
    return Plot([(xs[n], labels[n]) for n in dated], [(_y(n, scale), f"{n:,}") for n in scale], series)


def accuracy(models: Sequence[TrainedModel]) -> Plot:
    percents = {
        "second": [100 * (model.top10 or 0) for model in models],
        "main": [100 * (model.top1 or 0) for model in models],
    }
    scale = _scale(min(percents["main"]), max(percents["second"]), ceiling=100)
    # Half a step in from the edges, which also centres a single model.
    xs = _spread(2 * len(models) + 1)[1::2]
    series = {name: _points(xs, values, scale) for name, values in percents.items()}
    labels = _some(xs, [str(model.id) for model in models], MAX_MODEL_LABELS)
    return Plot(labels, [(_y(n, scale), f"{n}%") for n in scale], series)


def period_name(start: datetime, hours: int) -> str:
    return f"{_day(start)}, {start:%H:%M}" if hours == 1 else f"{'Week of ' * (hours > 24)}{_day(start)}"


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def _scale(low: float, high: float, ceiling: int | None = None) -> range:
    """Round whole numbers that enclose the values, at least two of them."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if -(-high // step) - low // step <= MAX_GAPS)
    bottom, top = int(low // step * step), int(-(-high // step) * step)
    if bottom == top:
        bottom, top = (bottom - step, top) if top == ceiling else (bottom, top + step)
    return range(bottom, top + 1, step)


def _y(value: float, scale: range) -> float:
    return round(100 * (scale[-1] - value) / (scale[-1] - scale[0]), 2)


def _points(xs: Sequence[float], values: Sequence[float], scale: range) -> list[Point]:
    return [(x, _y(value, scale)) for x, value in zip(xs, values, strict=True)]


def _spread(places: int) -> list[float]:
    return [round(100 * n / (places - 1), 2) for n in range(places)]


def _some(xs: Sequence[float], labels: Sequence[str], most: int) -> list[Tick]:
    """Evenly spaced labels, counted back from the last."""
    stride = max(-(-(len(xs) - 1) // (most - 1)), 1)
    return list(zip(xs, labels, strict=True))[::-stride][::-1]

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from sqlalchemy.orm import Session

# Well below the databases' limits on the parameters of one statement.
IDS_PER_STATEMENT = 2000
_SECONDS_BETWEEN_PAUSES, _PAUSE_SECONDS = 0.4, 0.11

T = TypeVar("T")


def in_batches(items: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size or IDS_PER_STATEMENT)):
        yield batch


class Pace:
    """Commits the batches of a long piece of work, so that other writers get their turn between them.

    A process that waits for SQLite only looks again every tenth of a second, and would miss a shorter gap.
    """

    def __init__(self, session: Session) -> None:
        self.session, self.paused_at = session, time.monotonic()

    def commit(self) -> None:
        self.session.commit()
        is_due = time.monotonic() - self.paused_at > _SECONDS_BETWEEN_PAUSES
        if is_due and self.session.get_bind().dialect.name == "sqlite":
            time.sleep(_PAUSE_SECONDS)
            self.paused_at = time.monotonic()

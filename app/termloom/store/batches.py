from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

# Well below the databases' limits on the parameters of one statement.
IDS_PER_STATEMENT = 2000

T = TypeVar("T")


def in_batches(items: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size or IDS_PER_STATEMENT)):
        yield batch

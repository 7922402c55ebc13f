"""Keep what was parsed, so that it can be gone through again without parsing it again."""

import pickle
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Generic, TypeVar

T = TypeVar("T")

MAX_IN_MEMORY = 200_000
_BATCH = 2000


class Spool(Generic[T]):
    """A list whose start is in memory, and whose rest is in a temporary file that only it writes."""

    def __init__(self, items: Iterable[T] = (), in_memory: int | None = None) -> None:
        self._in_memory = MAX_IN_MEMORY if in_memory is None else in_memory
        self._start: list[T] = []
        self._file: IO[bytes] | None = None
        self._offsets: list[int] = []
        self._length = 0
        self.extend(items)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        yield from self._start
        for offset in self._offsets:
            assert self._file
            self._file.seek(offset)
            yield from pickle.load(self._file)

    def extend(self, items: Iterable[T]) -> None:
        """If `items` fails, those before the failure are kept."""
        remaining = iter(items)
        while True:
            batch: list[T] = []
            try:
                batch.extend(islice(remaining, _BATCH))
            finally:
                self._keep(batch)
            if not batch:
                return

    def _keep(self, batch: list[T]) -> None:
        self._length += len(batch)
        if self._length <= self._in_memory:
            self._start += batch
            return
        if self._file is None:
            self._file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._offsets.append(self._file.seek(0, 2))
        pickle.dump(batch, self._file)

"""Let a project's answers wait in line before they take a thread and a database connection.

The project's lock admits one at a time anyway. Were they all let in, they would slow down the one that has
the lock, and a short backlog would feed itself.
"""

from asyncio import Semaphore
from collections.abc import AsyncIterator
from weakref import WeakValueDictionary

from fastapi import Depends

# So that others can be identified, or render their pages while one writes.
AT_ONCE = 3

_limits: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()


async def _wait(slug: str) -> AsyncIterator[None]:
    async with _limits.setdefault(slug, Semaphore(AT_ONCE)):
        yield


ANSWER_LIMIT = Depends(_wait, scope="function")

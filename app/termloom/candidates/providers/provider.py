"""The one interface behind which every outside engine is asked."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple, Protocol

from termloom_models.task import Pair

# A wrong key or an empty account is not mended by asking again at once.
WAIT_FOR_A_PERSON = timedelta(hours=1)


class TermQuestion(NamedTuple):
    """All that an engine may be told about one term."""

    term: str
    definition: str = ""
    # Approved pairs, the most similar last.
    examples: Sequence[Pair] = ()


class Reply(NamedTuple):
    """What an engine said of one term, or why it said nothing."""

    text: str = ""
    problem: str | None = None


class Replies(NamedTuple):
    each: Sequence[Reply]
    # None if the engine did not say.
    cost: int | None


class EngineError(Exception):
    """A request brought no replies.

    Attributes:
        detail: The engine's own words, which may quote the key.
        may_be_billed: The engine may have done the work all the same.
        may_be_the_terms: The same terms may fail for ever while others would not.
        wait: The least time before the next request.
    """

    def __init__(
        self,
        message: str,
        detail: str = "",
        *,
        may_be_billed: bool = False,
        may_be_the_terms: bool = False,
        wait: timedelta = timedelta(),
    ) -> None:
        super().__init__(message)
        self.detail, self.wait = detail, wait
        self.may_be_billed, self.may_be_the_terms = may_be_billed, may_be_the_terms


class Provider(Protocol):
    """It makes one attempt at each request. The caller counts the cost, so only the caller tries again."""

    terms_per_request: int

    def highest_cost(self, questions: Sequence[TermQuestion]) -> int:
        """The most that `ask` can cost, in the engine's own unit."""

    def ask(self, questions: Sequence[TermQuestion]) -> Replies:
        """One reply for each question, or an `EngineError`."""

    def close(self) -> None: ...


def unanswered() -> EngineError:
    return EngineError("It did not answer in time, or broke off.", may_be_billed=True, may_be_the_terms=True)


def unreachable() -> EngineError:
    return EngineError("It could not be reached.")


def unreadable() -> EngineError:
    message = "Its answer did not follow the protocol. A site admin should check its address."
    return EngineError(message, may_be_billed=True, may_be_the_terms=True)


def out_of_credit() -> EngineError:
    return EngineError("The account has used up its quota.", wait=WAIT_FOR_A_PERSON)


def failed_with(status: int, detail: str, wait: timedelta = timedelta()) -> EngineError:
    if status in (401, 403):
        # Without the detail, since some engines quote a part of the key.
        return EngineError("It refused the key. A site admin must set another.", wait=WAIT_FOR_A_PERSON)
    if status in (429, 529):
        return EngineError("It asked for fewer requests.", wait=wait)
    if status >= 500:
        return EngineError(
            f"It failed with status {status}.", detail, may_be_the_terms=status == 500, wait=wait
        )
    return EngineError(f"It refused the request with status {status}.", detail, wait=WAIT_FOR_A_PERSON)

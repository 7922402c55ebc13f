"""Failures that a user can act on. Pages, the API and the command line show their messages as they are."""


class UserError(Exception):
    """A request that cannot be met, with the reason in the user's words."""

    # Where the request held a list, the place of the item that is at fault, from 0.
    index: int | None = None


class InvalidInput(UserError):
    """A value or a file that is wrong in itself."""


class TooLarge(InvalidInput):
    """Input past a stated limit."""


class NotFound(UserError):
    """No such project, term, user or other thing."""


class Conflict(UserError):
    """A sound request that the present state does not allow."""


class Ambiguous(Conflict):
    """A spelling that several concepts share, where one was needed."""

    def __init__(self, message: str, ids: list[str]) -> None:
        super().__init__(message)
        self.ids = ids


class Unauthenticated(UserError):
    """Nobody is logged in, or the password or token is wrong."""


class Forbidden(UserError):
    """The person is known, and may not do this."""


class Throttled(UserError):
    """Too many attempts in a short time."""


class Unavailable(UserError):
    """The database, or another service, cannot be reached or written just now."""

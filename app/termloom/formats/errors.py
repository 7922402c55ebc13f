"""The one failure that reading a file can end in."""

from termloom.errors import InvalidInput


class FormatError(InvalidInput):
    """Text that cannot be read as terms. The message says where, why, and what to do."""

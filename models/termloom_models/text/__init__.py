"""Terms as text. Importing this package loads no numerical library."""

from termloom_models.text.terms import fold

__all__ = ["fold"]

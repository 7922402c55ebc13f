"""The figures of the Progress page."""

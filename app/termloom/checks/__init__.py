"""Checks over the approved pairs."""

"""Accepting sure candidates in bulk."""

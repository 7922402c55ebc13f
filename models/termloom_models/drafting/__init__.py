"""Translations composed from a project's own pairs. docs/drafting.md gives the steps, with their files."""

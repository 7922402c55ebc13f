"""Checks over the dictionary. `listing` reads a project; the other modules need no database."""

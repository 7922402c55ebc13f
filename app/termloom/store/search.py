"""Find terms by any part of their spelling, through an index of trigrams: FTS5 or pg_trgm.

The two differ too much to be declared with the tables, so a migration makes them. On SQLite, triggers
keep the index up to date, and a migration that rebuilds `terms` must make them again.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, and_, true
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from termloom.store.lexicon import Term

INDEX = "term_trigrams"


def holding(words: Sequence[str]) -> ColumnElement[bool]:
    """Terms whose folded spelling holds all these. Words of one or two letters need a scan."""
    exactly = [Term.folded.contains(word, autoescape=True) for word in words]
    trigrams = {word[start : start + 3] for word in words for start in range(len(word) - 2)}
    quoted = " ".join('"' + trigram.replace('"', '""') + '"' for trigram in sorted(trigrams))
    return and_(_HasTrigrams(Term.id, quoted).as_comparison(1, 2) if trigrams else true(), *exactly)


def is_declared(name: str | None, *_: object) -> bool:
    """For Alembic, which would otherwise drop the index."""
    return not (name or "").startswith(INDEX)


class _HasTrigrams(FunctionElement[bool]):
    inherit_cache = True


@compiles(_HasTrigrams, "sqlite")
def _on_sqlite(element: _HasTrigrams, compiler: SQLCompiler, **options: Any) -> str:
    term_id, trigrams = (compiler.process(each, **options) for each in element.clauses)
    return f"{term_id} IN (SELECT rowid FROM {INDEX} WHERE {INDEX} MATCH {trigrams})"


@compiles(_HasTrigrams)
def _on_postgres(*_: object, **_options: object) -> str:
    """It finds its index from the LIKE."""
    return "true"

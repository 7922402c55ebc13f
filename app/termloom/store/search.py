"""Find terms by any part of their spelling, through an index of trigrams: FTS5 or pg_trgm.

The two differ too much to be declared with the tables, so a migration makes them. On SQLite, triggers
keep the index up to date, and a migration that rebuilds `terms` must make them again.
"""

import sys
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, and_, column, select, table, true
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from termloom.store.tables.lexicon import Term

INDEX = "term_trigrams"

_trigrams = table(INDEX, column("rowid"), column(INDEX))


def holding(words: Sequence[str], lexicon_id: int) -> ColumnElement[bool]:
    """A lexicon's terms whose folded spelling holds all these. Words of one or two letters need a scan."""
    exactly = and_(true(), *map(_holds, words))
    trigrams = {word[start : start + 3] for word in words for start in range(len(word) - 2)}
    if not trigrams:
        return (Term.lexicon_id == lexicon_id) & exactly
    quoted = " ".join('"' + trigram.replace('"', '""') + '"' for trigram in sorted(trigrams))
    indexed = Term.id.in_(select(_trigrams.c.rowid).where(_trigrams.c[INDEX].op("MATCH")(quoted)))
    # The sum keeps SQLite from the lexicon's index: it takes a lexicon's terms for few, and would read all.
    return _hint(indexed) & (Term.lexicon_id + 0 == lexicon_id) & exactly


def starting_with(start: str, lexicon_id: int) -> ColumnElement[bool]:
    in_range = _hint(Term.folded.between(start, start + chr(sys.maxunicode)))
    in_lexicon = Term.lexicon_id == lexicon_id
    return in_lexicon & in_range & Term.folded.startswith(start, autoescape=True)


def is_declared(name: str | None, *_: object) -> bool:
    """For Alembic, which would otherwise drop the index."""
    return not (name or "").startswith(INDEX)


def _holds(word: str) -> ColumnElement[bool]:
    """Given a LIKE without a trigram, Postgres reads its whole index, which is slower than the table."""
    return Term.folded.contains(word, autoescape=True) if len(word) >= 3 else _Position(Term.folded, word) > 0


class _Position(FunctionElement[int]):
    inherit_cache = True


@compiles(_Position)
def _compile_position(position: _Position, compiler: SQLCompiler, **options: Any) -> str:
    name = "instr" if compiler.dialect.name == "sqlite" else "strpos"
    return f"{name}({compiler.process(position.clauses, **options)})"


class _SqliteHint(FunctionElement[bool]):
    inherit_cache = True


def _hint(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """A condition that only leads SQLite to an index. Postgres finds its own from the LIKE."""
    return _SqliteHint(condition).as_comparison(1, 1)


@compiles(_SqliteHint)
def _compile_hint(hint: _SqliteHint, compiler: SQLCompiler, **options: Any) -> str:
    return compiler.process(hint.clauses, **options) if compiler.dialect.name == "sqlite" else "true"

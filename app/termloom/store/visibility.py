"""Hide the rows of an import until it commits.

An import writes in many short transactions. Every ORM query leaves its rows out until `Import.revision`
is set, so that one commit shows them all, and no query can forget the rule. The exception is `joinedload`,
which it does not reach: load a concept's terms with `selectinload`, or with a join and `contains_eager`.
"""

from weakref import WeakKeyDictionary

from sqlalchemy import Executable, or_, select
from sqlalchemy.orm import ORMExecuteState, with_loader_criteria

from termloom.store.tables.base import Imported
from termloom.store.tables.work import Import

# Execution options for a query that must see those rows too.
WITH_PENDING = {"with_pending": True}

_imports = Import.__table__.alias("pending_imports")
_pending = select(_imports.c.id).where(_imports.c.revision.is_(None))
_committed_only = with_loader_criteria(
    Imported,
    lambda row: or_(row.import_id.is_(None), row.import_id.not_in(_pending)),
    include_aliases=True,
    propagate_to_loaders=False,
    track_closure_variables=False,
)
# SQLAlchemy analyses each new statement, which takes longer than running it. So the frequent ones are
# constants with parameters, and this keeps them constant.
_restricted: WeakKeyDictionary[Executable, Executable] = WeakKeyDictionary()


def hide_pending_rows(query: ORMExecuteState) -> None:
    if query.is_select and not query.is_column_load and not query.execution_options.get("with_pending"):
        if query.statement not in _restricted:
            _restricted[query.statement] = query.statement.options(_committed_only)
        query.statement = _restricted[query.statement]

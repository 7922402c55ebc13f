"""Let the threads of one process write to SQLite in turn.

SQLite makes a waiting writer sleep for ever longer and try again, so under load one can starve while others
overtake it. A lock hands the turn over at once.
"""

from threading import Lock

from sqlalchemy import Connection, Engine, event
from sqlalchemy.engine.default import DefaultExecutionContext
from sqlalchemy.pool import ConnectionPoolEntry

PATIENCE_SECONDS = 30


def take_turns(engine: Engine) -> None:
    turn = Lock()

    @event.listens_for(engine, "before_cursor_execute", named=True)
    def wait_for_turn(conn: Connection, context: DefaultExecutionContext, **_: object) -> None:
        if context.is_crud and not conn.info.get("has_turn"):
            conn.info["has_turn"] = turn.acquire(timeout=PATIENCE_SECONDS)

    @event.listens_for(engine, "checkin")
    def hand_over(_connection: object, record: ConnectionPoolEntry) -> None:
        if record.info.pop("has_turn", False):
            turn.release()

    # A broken connection's record forgets its info before it is checked in.
    @event.listens_for(engine, "invalidate")
    def hand_over_early(connection: object, record: ConnectionPoolEntry, _cause: object) -> None:
        hand_over(connection, record)

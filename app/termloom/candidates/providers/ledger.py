"""What a project's use of an engine has cost and brought. A manager may change the same row at any time."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnExpressionArgument, insert, select, update
from sqlalchemy.orm import Session

from termloom.candidates.providers.provider import Reply
from termloom.projects.locking import ProjectDeleted
from termloom.store import EngineReply, EngineUse, Project, now
from termloom.store.tables.base import UNSYNCED

FIRST_WAIT = timedelta(seconds=15)
LONGEST_WAIT = timedelta(hours=1)


class Ledger:
    """Each method commits, so no transaction is open while an engine is being asked."""

    def __init__(self, session: Session, use: EngineUse) -> None:
        self.session, self.use = session, use
        self._as_agreed = EngineUse.address == use.address, EngineUse.model == use.model

    def reserve(self, cost: int) -> bool:
        """Count a request as spent before it is sent, so that not even a crash can overrun the budget."""
        is_active = select(Project.id).filter_by(id=self.use.project_id, archived=False).exists()
        fits = EngineUse.spent + cost <= EngineUse.budget
        return self._change(
            {"spent": EngineUse.spent + cost}, EngineUse.is_on, is_active, fits, *self._as_agreed
        )

    def refund(self, cost: int) -> None:
        self._change({"spent": EngineUse.spent - cost})

    def keep(self, replies: Mapping[str, tuple[str, Reply]], refund: int) -> None:
        """Takes each question's key, with its term and its reply."""
        drafts = sum(not reply.problem for _, reply in replies.values())
        values = {
            "spent": EngineUse.spent - refund,
            "waiting": EngineUse.waiting - len(replies),
            "unranked": EngineUse.unranked + drafts,
            "useless_in_a_row": 0 if drafts else EngineUse.useless_in_a_row + len(replies),
            "failures": 0 if drafts else EngineUse.failures,
        }
        if not self._update(values):
            raise ProjectDeleted
        rows = [
            {"use_id": self.use.id, "key": key, "term": term, "text": reply.text, "problem": reply.problem}
            for key, (term, reply) in replies.items()
        ]
        self.session.execute(insert(EngineReply), rows)
        self._commit()

    def pause(self, problem: str, at_least: timedelta = timedelta()) -> None:
        """Twice as long after each failure in a row."""
        wait = max(at_least, min(FIRST_WAIT * 2 ** min(self.use.failures, 10), LONGEST_WAIT))
        self.note(problem=problem, problem_at=now(), resume_at=now() + wait, failures=self.use.failures + 1)

    def run_out(self) -> None:
        self._change({"is_out_of_budget": True}, EngineUse.budget == self.use.budget)

    def note(self, **values: Any) -> None:
        self._change(values)

    def _change(self, values: Mapping[str, Any], *conditions: ColumnExpressionArgument[bool]) -> bool:
        changed = self._update(values, *conditions)
        self._commit()
        return changed

    def _update(self, values: Mapping[str, Any], *conditions: ColumnExpressionArgument[bool]) -> bool:
        change = update(EngineUse).where(EngineUse.id == self.use.id, *conditions).values(values)
        return bool(self.session.scalar(change.returning(EngineUse.id), execution_options=UNSYNCED))

    def _commit(self) -> None:
        exists = self.session.get(EngineUse, self.use.id, populate_existing=True)
        self.session.commit()
        if not exists:
            raise ProjectDeleted

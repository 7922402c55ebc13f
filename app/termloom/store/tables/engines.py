"""Outside engines: which a project uses, and what they have replied. Their keys are never stored."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, ProjectId


class EngineUse(Base):
    """One project's use of one engine. It stays when the engine is switched off."""

    __tablename__ = "engine_uses"
    __table_args__ = (UniqueConstraint("project_id", "engine"), FRESH_IDS)

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    engine: Mapped[str]
    is_on: Mapped[bool]
    # What the manager agreed to.
    address: Mapped[str]
    model: Mapped[str]

    # Both in the engine's own unit, over the project's whole life.
    budget: Mapped[int] = mapped_column(BigInteger)
    spent: Mapped[int] = mapped_column(BigInteger, default=0)
    is_out_of_budget: Mapped[bool] = mapped_column(default=False)

    # The project's revision when its terms were last gone through, and how many are still to be asked.
    checked_revision: Mapped[int | None]
    waiting: Mapped[int] = mapped_column(default=0)
    # Drafts that came after the last training that was requested for them.
    unranked: Mapped[int] = mapped_column(default=0)
    # It has been switched since, so the live model offers too many drafts or too few.
    needs_model: Mapped[bool] = mapped_column(default=False)
    seeds_asked: Mapped[int] = mapped_column(default=0)
    seeds_right: Mapped[int] = mapped_column(default=0)

    # Both since the last useful reply.
    failures: Mapped[int] = mapped_column(default=0)
    useless_in_a_row: Mapped[int] = mapped_column(default=0)
    problem: Mapped[str | None]
    problem_at: Mapped[datetime | None]
    resume_at: Mapped[datetime | None]

    @property
    def has_work(self) -> bool:
        return self.checked_revision is None or self.waiting > 0


class EngineReply(Base):
    __tablename__ = "engine_replies"
    __table_args__ = (UniqueConstraint("use_id", "key"),)

    id: Mapped[Id]
    use_id: Mapped[int] = mapped_column(ForeignKey("engine_uses.id", ondelete="CASCADE"))
    # A digest of what was asked; see `candidates.providers.questions`.
    key: Mapped[str]
    term: Mapped[str]
    # The draft. With a problem, only the start of what the engine said.
    text: Mapped[str]
    problem: Mapped[str | None]
    created_at: Mapped[Created]

    use: Mapped[EngineUse] = relationship()

    @property
    def engine(self) -> str:
        return self.use.engine

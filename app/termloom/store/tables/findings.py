"""What the checks keep. The findings themselves are worked out from the dictionary on demand."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import Base, Created, Id, ProjectId
from termloom.store.tables.people import User


class DoubtedPair(Base):
    """A pair that the newest run found unlikely. It is named by its texts, so that a correction ends it."""

    __tablename__ = "doubted_pairs"

    id: Mapped[Id]
    project_id: Mapped[ProjectId] = mapped_column(index=True)
    source: Mapped[str]
    target: Mapped[str]
    probability: Mapped[float]
    rival: Mapped[str]
    rival_probability: Mapped[float]


class Dismissal(Base):
    """A reviewer's word that a finding is no mistake."""

    __tablename__ = "dismissals"

    project_id: Mapped[ProjectId] = mapped_column(primary_key=True)
    # A digest of the finding's kind and texts.
    finding_id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Created]

    user: Mapped[User] = relationship(lazy="joined")

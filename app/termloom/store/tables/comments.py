from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from termloom.store.tables.base import Base, ConceptId, Created, Id, ProjectId
from termloom.store.tables.people import User


class Comment(Base):
    __tablename__ = "comments"

    id: Mapped[Id]
    project_id: Mapped[ProjectId]
    concept_id: Mapped[ConceptId] = mapped_column(index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    text: Mapped[str]
    created_at: Mapped[Created]

    user: Mapped[User] = relationship(lazy="joined")

from sqlalchemy.orm import Mapped, mapped_column

from termloom.store.tables.base import FRESH_IDS, Base, Created, Id
from termloom.store.tables.lexicon import Side
from termloom.store.tables.queue import Order


class Project(Base):
    __tablename__ = "projects"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    slug: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    source_language: Mapped[str]
    target_language: Mapped[str]
    archived: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]

    candidates_shown: Mapped[int] = mapped_column(default=9)
    retrain_after_decisions: Mapped[int] = mapped_column(default=50)
    retrain_after_minutes: Mapped[int] = mapped_column(default=10)

    # The order for those who have not chosen their own.
    queue_order: Mapped[Order] = mapped_column(default=Order.SUREST)
    needs_review: Mapped[bool] = mapped_column(default=False)
    blind_percent: Mapped[int] = mapped_column(default=0)

    # The ranking method and its options, as `termloom_models.Method` names them.
    method: Mapped[str] = mapped_column(default="default")
    encoder: Mapped[str] = mapped_column(default="")
    reduction: Mapped[str] = mapped_column(default="pvp")
    gram_schmidt: Mapped[bool] = mapped_column(default=True)
    features: Mapped[str] = mapped_column(default="characters")
    association: Mapped[str] = mapped_column(default="")
    window: Mapped[int] = mapped_column(default=7)
    dimensions: Mapped[int] = mapped_column(default=300)

    live_model_id: Mapped[int | None]
    # Goes up with every change to concepts, terms or pairs, and whatever else a model could learn from.
    revision: Mapped[int] = mapped_column(default=0)
    # The last revision that calls for a new model at once: an import, or a change of method.
    major_revision: Mapped[int] = mapped_column(default=0)

    @property
    def languages(self) -> tuple[str, str]:
        return self.source_language, self.target_language

    def language(self, side: Side) -> str:
        return self.source_language if side is Side.SOURCE else self.target_language

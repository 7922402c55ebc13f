from sqlalchemy import JSON, Dialect, ForeignKey, TypeDecorator
from sqlalchemy.orm import Mapped, mapped_column

from termloom.project_settings import ProjectSettings
from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, Json
from termloom.store.tables.lexicon import Concept, Side, Term


class SettingsJson(TypeDecorator[ProjectSettings]):
    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: ProjectSettings | None, dialect: Dialect) -> Json | None:
        return value.values() if value else None

    def process_result_value(self, value: Json | None, dialect: Dialect) -> ProjectSettings | None:
        return None if value is None else ProjectSettings.of(value)


class Project(Base):
    __tablename__ = "projects"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    slug: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    source_lexicon_id: Mapped[int] = mapped_column(ForeignKey("lexicons.id"))
    target_lexicon_id: Mapped[int] = mapped_column(ForeignKey("lexicons.id"))
    # Copies of the lexicons', which every page needs and which never change.
    source_language: Mapped[str]
    target_language: Mapped[str]
    archived: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    settings: Mapped[ProjectSettings] = mapped_column(SettingsJson, default=ProjectSettings())

    live_model_id: Mapped[int | None]
    # How many source concepts are in each state and review pile; see `projects.counts`.
    counts: Mapped[dict[str, int]] = mapped_column(JSON, default=dict)
    # Goes up with every action in the log of changes, and with whatever else a model could learn from.
    revision: Mapped[int] = mapped_column(default=0)
    # The last revision that calls for a new model at once: an import, or a change of method.
    major_revision: Mapped[int] = mapped_column(default=0)

    @property
    def languages(self) -> tuple[str, str]:
        return self.source_language, self.target_language

    def language(self, side: Side) -> str:
        return self.source_language if side is Side.SOURCE else self.target_language

    def lexicon_id(self, side: Side) -> int:
        return self.source_lexicon_id if side is Side.SOURCE else self.target_lexicon_id

    def side_of(self, row: Concept | Term) -> Side:
        return Side.SOURCE if row.lexicon_id == self.source_lexicon_id else Side.TARGET

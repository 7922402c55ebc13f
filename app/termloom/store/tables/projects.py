from sqlalchemy import JSON, Dialect, TypeDecorator
from sqlalchemy.orm import Mapped, mapped_column

from termloom.project_settings import ProjectSettings
from termloom.store.tables.base import FRESH_IDS, Base, Created, Id, Json
from termloom.store.tables.lexicon import Side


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
    source_language: Mapped[str]
    target_language: Mapped[str]
    archived: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    settings: Mapped[ProjectSettings] = mapped_column(SettingsJson, default=ProjectSettings())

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

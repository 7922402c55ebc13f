"""Settings of an installation, read from `TERMLOOM_*` environment variables."""

from pathlib import Path

from pydantic import PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 1024 * 1024


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TERMLOOM_", env_ignore_empty=True)

    data_dir: Path = Path("termloom-data")
    database_url: str | None = None
    max_upload_mb: PositiveInt = 200

    @property
    def max_upload_bytes(self) -> int:
        return self.max_upload_mb * MEGABYTE

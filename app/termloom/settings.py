"""Settings of an installation, read from `TERMLOOM_*` environment variables."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 1024 * 1024


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TERMLOOM_", env_ignore_empty=True)

    data_dir: Path = Path("termloom-data")
    database_url: str | None = None
    max_upload_mb: PositiveInt = 200
    root_path: str = Field("", pattern=r"^(/[\w.-]+)*$")
    trusted_proxies: str = "127.0.0.1"
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["info", "warning", "error"] = "warning"

    @property
    def max_upload_bytes(self) -> int:
        return self.max_upload_mb * MEGABYTE

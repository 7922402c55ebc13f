"""Settings of an installation, read from `TERMLOOM_*` environment variables."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, PositiveInt, SecretStr, ValidationInfo, field_validator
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
    oidc_issuer: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    oidc_name: str = "single sign-on"

    @field_validator("oidc_issuer")
    @classmethod
    def _is_encrypted(cls, issuer: str) -> str:
        url = urlsplit(issuer)
        is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
        if issuer and not (is_local or (url.scheme == "https" and url.hostname)):
            raise ValueError("give the provider's address, starting with https://")
        return issuer

    @field_validator("oidc_client_id")
    @classmethod
    def _comes_with_issuer(cls, client_id: str, info: ValidationInfo) -> str:
        if bool(client_id) != bool(info.data.get("oidc_issuer")):
            raise ValueError("set both this and TERMLOOM_OIDC_ISSUER, or neither")
        return client_id

    @property
    def max_upload_bytes(self) -> int:
        return self.max_upload_mb * MEGABYTE

"""Settings of an installation, read from `TERMLOOM_*` environment variables."""

import re
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 1024 * 1024
LOOPBACK_HOSTS = "localhost", "127.0.0.1", "::1"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TERMLOOM_", env_ignore_empty=True, hide_input_in_errors=True
    )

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
    chat_url: str = ""
    chat_key: SecretStr = SecretStr("")
    chat_model: str = ""
    chat_budget: int = Field(5_000_000, ge=1, le=10**15)
    chat_reply_tokens: PositiveInt = 1000
    deepl_url: str = ""
    deepl_key: SecretStr = SecretStr("")
    deepl_budget: int = Field(500_000, ge=1, le=10**15)
    engine_timeout_seconds: PositiveFloat = 60

    @field_validator("oidc_issuer")
    @classmethod
    def _is_encrypted(cls, issuer: str) -> str:
        url = urlsplit(issuer)
        is_local = url.scheme == "http" and url.hostname in LOOPBACK_HOSTS
        if issuer and not (is_local or (url.scheme == "https" and url.hostname)):
            raise ValueError("give the provider's address, starting with https://")
        return issuer

    @field_validator("oidc_client_id")
    @classmethod
    def _comes_with_issuer(cls, client_id: str, info: ValidationInfo) -> str:
        if bool(client_id) != bool(info.data.get("oidc_issuer")):
            raise ValueError("set both this and TERMLOOM_OIDC_ISSUER, or neither")
        return client_id

    @field_validator("chat_url", "deepl_url")
    @classmethod
    def _is_plain_address(cls, address: str) -> str:
        """Managers are shown where their terms go, so the address must hold no secret."""
        url = urlsplit(address.strip())
        if address and not (url.scheme in ("http", "https") and url.hostname and url.port != 0):
            raise ValueError("give the engine's address, starting with https:// or http://")
        if "@" in url.netloc or url.query:
            raise ValueError("leave out any name, password or query: the key has a variable of its own")
        return address.strip()

    @field_validator("chat_key", "deepl_key")
    @classmethod
    def _comes_with_address(cls, secret: SecretStr, info: ValidationInfo) -> SecretStr:
        url_field, key = str(info.field_name).replace("key", "url"), secret.get_secret_value().strip()
        if bool(key) != bool(info.data.get(url_field)):
            raise ValueError(f"set both this and TERMLOOM_{url_field.upper()}, or neither")
        if not re.fullmatch("[!-~]*", key):
            raise ValueError("a key has only ASCII letters, digits and signs, and no spaces")
        return SecretStr(key)

    @field_validator("chat_model")
    @classmethod
    def _is_named(cls, model: str, info: ValidationInfo) -> str:
        if info.data.get("chat_url") and not model.strip():
            raise ValueError("name the model that TERMLOOM_CHAT_URL is to use")
        return model.strip()

    @property
    def max_upload_bytes(self) -> int:
        return self.max_upload_mb * MEGABYTE

"""The settings, and the only reader of the environment."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.errors import CannotContinue


def _default_data_dir() -> Path:
    # PostgreSQL refuses to run as root, and a lesser user cannot reach root's home.
    return Path("/var/lib/quits") if os.geteuid() == 0 else user_data_path("quits")


def _listed(value: Any) -> Any:
    return re.findall(r"[^\s,;\[\]]+", value) if isinstance(value, str) else value


def _http_url(url: str) -> str:
    if not re.match(r"https?://[^/\s]", url):
        raise ValueError("it must start with https:// or http://")
    return url


def _rates_url(url: str) -> str:
    return "off" if url.lower() == "off" else _http_url(url).rstrip("/")


def _webhook_secret(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret.get_secret_value()):
        raise ValueError("it must be 1 to 256 letters, digits, _ or -")
    return secret


HttpUrl = Annotated[str, AfterValidator(_http_url)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="QUITS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    bot_token: SecretStr | None = None
    database_url: SecretStr | None = None
    data_dir: Path = Field(default_factory=_default_data_dir)
    telegram_url: HttpUrl = "https://api.telegram.org"
    allowed_chats: Annotated[frozenset[int], NoDecode, BeforeValidator(_listed)] = frozenset()
    send_limits: bool = True
    rates_url: Annotated[str, AfterValidator(_rates_url)] = "https://api.frankfurter.dev"
    webhook_url: HttpUrl | None = None
    webhook_secret: Annotated[SecretStr, AfterValidator(_webhook_secret)] | None = None
    http_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    cancel_window_seconds: PositiveFloat = 1800
    hold_seconds: PositiveFloat = 604_800
    remind_after_seconds: PositiveFloat = 86_400
    nudge_cooldown_seconds: Annotated[float, Field(ge=0)] = 86_400
    sweep_seconds: PositiveFloat = 60


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own report quotes the values, and one of them may be the token.
        first = error.errors()[0]
        name = f"QUITS_{first['loc'][0]}".upper()
        reason = first["msg"].removeprefix("Value error, ")
        raise CannotContinue(f"{name} is not valid: {reason}.") from None


def default_settings(**chosen: Any) -> Settings:
    """Settings that ignore the environment, so the demo and the tests never reach real data."""
    return Settings.model_construct(**chosen)

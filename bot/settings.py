"""The settings, and the only reader of the environment."""

import os
import re
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.errors import CannotContinue

DEFAULT_WEBHOOK_PORT = 8080
CENTURY_SECONDS = 100 * 365 * 86_400


def _default_data_dir() -> Path:
    # PostgreSQL refuses to run as root, and a lesser user cannot reach root's home.
    return Path("/var/lib/quits") if os.geteuid() == 0 else user_data_path("quits")


def _listed(value: Any) -> Any:
    return re.findall(r"[^\s,;\[\]]+", value) if isinstance(value, str) else value


def _http_url(url: str) -> str:
    if not re.match(r"https?://[^/\s]", url):
        raise ValueError("it must start with https:// or http://")
    try:
        urlsplit(url).port  # noqa: B018
    except ValueError:
        raise ValueError("its host or port cannot be read") from None
    return url


def _token(token: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[\w:.-]+", token.get_secret_value(), re.ASCII):
        raise ValueError("copy it again from @BotFather, with no spaces or quotes")
    return token


def _rates_url(url: str) -> str:
    return "off" if url.lower() == "off" else _http_url(url).rstrip("/")


def _webhook_secret(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret.get_secret_value()):
        raise ValueError("it must be 1 to 256 letters, digits, _ or -")
    return secret


HttpUrl = Annotated[str, AfterValidator(_http_url)]
Seconds = Annotated[float, Field(gt=0, le=CENTURY_SECONDS)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="QUITS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    bot_token: Annotated[SecretStr, AfterValidator(_token)] | None = None
    database_url: SecretStr | None = None
    data_dir: Path = Field(default_factory=_default_data_dir)
    backups: bool = True
    telegram_url: HttpUrl = "https://api.telegram.org"
    telegram_test: bool = False
    telegram_dir: Path | None = None
    allowed_chats: Annotated[frozenset[int], NoDecode, BeforeValidator(_listed)] = frozenset()
    send_limits: bool = True
    rates_url: Annotated[str, AfterValidator(_rates_url)] = "https://api.frankfurter.dev"
    webhook_url: HttpUrl | None = None
    webhook_secret: Annotated[SecretStr, AfterValidator(_webhook_secret)] | None = None
    http_host: str = "0.0.0.0"
    http_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    cancel_window_seconds: Seconds = 1800
    hold_seconds: Seconds = 604_800
    remind_after_seconds: Seconds = 86_400
    nudge_cooldown_seconds: Annotated[float, Field(ge=0, le=CENTURY_SECONDS)] = 86_400
    sweep_seconds: Seconds = 60

    @property
    def listening_port(self) -> int | None:
        if self.http_port or not self.webhook_url:
            return self.http_port
        return urlsplit(self.webhook_url).port or DEFAULT_WEBHOOK_PORT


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

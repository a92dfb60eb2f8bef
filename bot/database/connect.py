"""Connecting to the database that QUITS_DATABASE_URL names, or else to the embedded one."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from bot.database.embedded import EmbeddedServer, use_server
from bot.errors import CannotContinue
from bot.settings import Settings

OLDEST_POSTGRESQL = 15
# With less room than this, any write may be the one that fails.
LEAST_FREE_BYTES = 1 << 20
# The driver parses times only in these styles, and a server may default to others.
USE_READABLE_TIMES = "SET datestyle = ISO; SET intervalstyle = postgres"

# Defaults that detect a dead server in seconds instead of hours.
TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
}

# The password runs to the last @ before the options, so its own @, /, ? and # need no escaping.
_URL = re.compile(
    r"(?i:postgres(?:ql)?(?:\+\w+)?)://(?P<login>.*@)??(?P<place>[^@?]*)(?P<options>\?\w+=.*)?"
)


@dataclass(frozen=True)
class Database:
    parameters: Mapping[str, str] = field(repr=False)
    server: EmbeddedServer | None = None

    @property
    def embedded(self) -> bool:
        return self.server is not None

    @property
    def conninfo(self) -> str:
        return make_conninfo(**self.parameters)

    @property
    def url(self) -> URL:
        rest = dict(self.parameters)
        return URL.create(
            "postgresql+psycopg",
            username=rest.pop("user", None),
            password=rest.pop("password", None),
            database=rest.pop("dbname", None),
            query=rest,
        )

    @property
    def description(self) -> str:
        if self.server:
            return f"embedded PostgreSQL in {self.server.cluster.data_dir}"
        host = self.parameters.get("host", "the local socket")
        port = self.parameters.get("port", "5432")
        name = self.parameters.get("dbname") or self.parameters.get("user", "")
        return f'PostgreSQL database "{name}" at {host}, port {port}'

    def is_disk_full(self) -> bool:
        """Always False for an external database, whose disk cannot be seen."""
        if self.server is None:
            return False
        return shutil.disk_usage(self.server.cluster.data_dir).free < LEAST_FREE_BYTES

    def named(self, name: str) -> "Database":
        """Another database of the same server."""
        return replace(self, parameters={**self.parameters, "dbname": name})

    def revive(self) -> None:
        """Restart the embedded server if it is down. Safe from any thread."""
        if self.server:
            self.server.revive()

    @contextmanager
    def transaction(self, purpose: str) -> Iterator[Connection]:
        """For an operator's command: a database error becomes a one-line message."""
        try:
            with create_engine(self.url, poolclass=NullPool).begin() as connection:
                connection.exec_driver_sql(USE_READABLE_TIMES)
                yield connection
        except (DBAPIError, psycopg.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise self.cannot(purpose, cause) from None

    def check_usable(self) -> None:
        try:
            with psycopg.connect(self.conninfo) as connection:
                encoding = connection.info.parameter_status("server_encoding")
                major_version = connection.info.server_version // 10_000
        except (psycopg.Error, UnicodeError) as error:
            raise self.cannot("connect to", error) from None
        if major_version < OLDEST_POSTGRESQL:
            raise CannotContinue(
                f"The {self.description} runs on version {major_version}, "
                f"and Quits needs {OLDEST_POSTGRESQL} or later."
            )
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise CannotContinue(
                f"The {self.description} cannot hold every name in its encoding, {encoding}, "
                "so create one with ENCODING 'UTF8'."
            )

    def cannot(self, purpose: str, error: BaseException | None) -> CannotContinue:
        reason = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:")
        return CannotContinue(f"Cannot {purpose} the {self.description}: {reason.strip(' .')}.")


def open_database(settings: Settings) -> AbstractContextManager[Database]:
    if settings.database_url:
        database = Database(parse_url(settings.database_url.get_secret_value()))
        database.check_usable()
        return nullcontext(database)
    return open_embedded(settings.data_dir)


@contextmanager
def open_embedded(data_dir: Path, **server_settings: str) -> Iterator[Database]:
    """The settings, such as `fsync="off"`, apply only if this process starts the server."""
    with use_server(data_dir, server_settings) as server:
        yield Database(server.parameters, server)


def parse_url(url: str) -> dict[str, str]:
    """libpq's parameters for a URL, as a host hands it out or a person types it."""
    # libpq's own errors quote the URL with its password.
    malformed = CannotContinue(
        "QUITS_DATABASE_URL is not valid: it must look like "
        "postgresql://user:password@host:5432/database, with only libpq's options after a ?."
    )
    parts = _URL.fullmatch(url)
    if not parts:
        raise malformed
    user, _, password = (parts["login"] or "").removesuffix("@").partition(":")
    login = f"{_escaped(user)}:{_escaped(password)}"
    try:
        given = conninfo_to_dict(f"postgresql://{login}@{parts['place']}{parts['options'] or ''}")
    except (psycopg.ProgrammingError, UnicodeError):
        raise malformed from None
    parameters = {
        **TIMEOUTS,
        **{name: str(value) for name, value in given.items()},
        "client_encoding": "utf8",
    }
    if not re.fullmatch(r"[0-9,]*", parameters.get("port", "")):
        raise malformed
    if parameters.get("port", "").isdigit():
        # libpq shares one port among several hosts; SQLAlchemy wants one for each.
        hosts = parameters.get("host", "").split(",")
        parameters["port"] = ",".join(parameters["port"] for _ in hosts)
    return parameters


def _escaped(text: str) -> str:
    try:
        return quote(unquote(text, errors="strict"), safe="")
    except UnicodeDecodeError:  # Its % was never an escape.
        return quote(text, safe="")

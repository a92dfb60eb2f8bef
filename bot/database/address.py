"""A database URL, as a host hands it out or a person types it, read into libpq's parameters."""

import re
from urllib.parse import quote, unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict

from bot.errors import CannotContinue

# Unless the URL says otherwise, a server that has vanished is noticed in seconds and not in hours.
TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
}

# The password runs to the last @ before the options, so its own @, /, ? and # need no escaping.
URL = re.compile(
    r"(?i:postgres(?:ql)?(?:\+\w+)?)://(?P<login>.*@)??(?P<place>[^@?]*)(?P<options>\?\w+=.*)?"
)


def parse_url(url: str) -> dict[str, str]:
    # libpq's own complaints quote the URL, password and all.
    malformed = CannotContinue(
        "QUITS_DATABASE_URL is not valid: it must look like "
        "postgresql://user:password@host:5432/database, with only libpq's options after a ?."
    )
    parts = URL.fullmatch(url)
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

import socket
from urllib.parse import quote

import pytest
from psycopg.conninfo import conninfo_to_dict
from pydantic import SecretStr
from sqlalchemy import create_engine

from bot.database.connect import Database, open_database, parse_url
from bot.errors import CannotContinue
from bot.settings import default_settings
from tests.database.helpers import sql


def opened(url):
    return open_database(default_settings(database_url=SecretStr(url)))


def refusal(url):
    with pytest.raises(CannotContinue) as caught, opened(url):
        pass
    assert "\n" not in str(caught.value)
    assert "hunter" not in str(caught.value)
    return str(caught.value)


def socket_url(database, login):
    host = quote(database.parameters["host"], safe="")
    return f"postgres://{login}@{host}:5432/{database.parameters['dbname']}"


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+asyncpg"])
@pytest.mark.parametrize(
    ("typed", "password"),
    [
        ("plain", "plain"),
        ("p%40ss%2Fw%C3%B6rd", "p@ss/wörd"),
        ("p@ss/w:o#r?d", "p@ss/w:o#r?d"),
        ("a+b =c&'\\[d]", "a+b =c&'\\[d]"),
        ("100%", "100%"),
        ("50%face", "50%face"),
    ],
)
def test_a_password_is_read_whether_escaped_or_not(scheme, typed, password):
    database = Database(parse_url(f"{scheme}://ana:{typed}@db.test:6543/quits?sslmode=require"))
    expected = {"user": "ana", "password": password, "host": "db.test", "port": "6543"}
    expected |= {"dbname": "quits", "sslmode": "require"}
    assert expected.items() <= conninfo_to_dict(database.conninfo).items()
    assert (database.url.drivername, database.url.password) == ("postgresql+psycopg", password)
    assert database.description == 'PostgreSQL database "quits" at db.test, port 6543'
    assert password not in f"{database!r} {database.url}"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://db.test:1/q?user=ana@azure", {"host": "db.test", "user": "ana@azure"}),
        ("postgres://ana@azure:x@db.test/q", {"host": "db.test", "user": "ana@azure"}),
        ("postgres://ana@[::1]:1/q", {"host": "::1", "port": "1"}),
        ("postgres:///q?host=/run/postgresql", {"host": "/run/postgresql", "dbname": "q"}),
        ("postgres://a.test:1,b.test:2/q", {"host": "a.test,b.test", "port": "1,2"}),
        ("postgres:///q?host=a.test,b.test&port=1", {"host": "a.test,b.test", "port": "1,1"}),
        ("postgres://[::1]/q", {"host": "::1"}),
        ("postgres://db.test/q?options=endpoint%3Dep-1", {"options": "endpoint=ep-1"}),
        ("postgres://db.test/q?connect_timeout=30", {"connect_timeout": "30"}),
    ],
)
def test_every_form_of_libpq_is_understood(url, expected):
    database = Database(parse_url(url))
    _, from_url = create_engine(database.url).dialect.create_connect_args(database.url)
    assert expected.items() <= conninfo_to_dict(database.conninfo).items()
    assert expected.items() <= from_url.items()


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://ana:hunter2@db.test/q",
        "postgres://ana:hunter2/q",
        "postgres://ana:hunter2@db.test:port/q",
        "postgres://ana:hunter2@[::1/q",
        "postgres://ana:hunter2@db.test/q?sslmod=require",
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(url):
    with pytest.raises(CannotContinue, match="QUITS_DATABASE_URL is not valid") as caught:
        parse_url(url)
    assert "hunter" not in str(caught.value)


def test_an_unreachable_server_is_one_sentence():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        url = f"postgres://ana:hunter2@127.0.0.1:{port}/q?connect_timeout=2"
        assert refusal(url).startswith(
            f'Cannot connect to the PostgreSQL database "q" at 127.0.0.1, port {port}: '
        )


def test_only_the_right_password_gets_in(own_server):
    sql(own_server, "CREATE ROLE ana LOGIN PASSWORD 'hunter@2/#'")
    rules = own_server.server.cluster.folder / "pg_hba.conf"
    rules.write_text("local all ana scram-sha-256\nlocal all all trust\n")
    sql(own_server, "SELECT pg_reload_conf()")
    with opened(socket_url(own_server, "ana:hunter@2/#")) as database:
        assert not database.embedded
        with database.transaction("read") as connection:
            assert connection.exec_driver_sql("SELECT current_user").scalar() == "ana"
    wrong = refusal(socket_url(own_server, "ana:hunter3"))
    assert wrong.endswith(': password authentication failed for user "ana".')


def test_a_database_that_cannot_store_every_name_is_refused(new_database):
    latin = new_database("template0", "ENCODING LATIN1 LOCALE_PROVIDER libc")
    assert "LATIN1" in refusal(socket_url(latin, "quits"))

"""Telling transient database errors from those that an update itself causes."""

import psycopg
from sqlalchemy import exc
from sqlalchemy.engine import ExceptionContext

_READ_ONLY = "25006"
# By SQLSTATE or its class: no room or memory, an I/O error, a read-only server.
_CANNOT_WRITE = ("53", "58", _READ_ONLY)
# A lock that was not granted in time, a deadlock.
_CONTENDED = ("55P03", "40")
# A lost connection, a server that is stopping or starting.
_UNAVAILABLE = ("08", "57P", "25P03")


def cannot_write(error: BaseException) -> bool:
    return _sqlstate(error).startswith(_CANNOT_WRITE)


def is_contention(error: BaseException) -> bool:
    return _sqlstate(error).startswith(_CONTENDED)


def is_transient(error: BaseException) -> bool:
    cause = _driver_error(error)
    # The driver gives no SQLSTATE where it could not reach the server.
    is_cut_off = isinstance(cause, psycopg.OperationalError) and cause.sqlstate is None
    return (
        is_cut_off
        or isinstance(error, exc.TimeoutError)  # The pool had no free connection.
        or (isinstance(error, exc.DBAPIError) and error.connection_invalidated)
        or _sqlstate(error).startswith(_CANNOT_WRITE + _CONTENDED + _UNAVAILABLE)
    )


def reconnect_if_read_only(context: ExceptionContext) -> None:
    """A session stays read-only after its database is writable again, or has failed over."""
    if _sqlstate(context.original_exception) == _READ_ONLY:
        context.is_disconnect = True


def _sqlstate(error: BaseException) -> str:
    cause = _driver_error(error)
    return (cause.sqlstate or "") if isinstance(cause, psycopg.Error) else ""


def _driver_error(error: BaseException) -> BaseException | None:
    return error.orig if isinstance(error, exc.DBAPIError) else error

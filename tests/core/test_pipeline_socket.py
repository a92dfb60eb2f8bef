"""Waiting for a server that dies with a request unread, which resets the connection."""

import asyncio
import socket
from types import SimpleNamespace

import psycopg
import pytest
import uvloop
from psycopg.pq import ExecStatus

from domain.core.store.pipeline import _Socket


class Connection:
    """Stands for libpq, since a real server cannot be killed at a chosen byte. `.` ends a trip."""

    def __init__(self, end):
        self.end, self.socket, self.last_read = end, end.fileno(), b""

    def flush(self):
        self.last_read = b""
        return 0

    def is_busy(self):
        return self.last_read != b"."

    def consume_input(self):
        try:
            self.last_read = self.end.recv(1)
        except ConnectionResetError:
            self.last_read = b""
        if not self.last_read:
            raise psycopg.OperationalError

    def get_result(self):
        return SimpleNamespace(status=ExecStatus.PIPELINE_SYNC)


@pytest.mark.parametrize("last_words", [b"part of an answer", b"."])
def test_a_reset_after_some_input_ends_in_an_error(last_words):
    async def two_trips():
        ours, theirs = socket.socketpair()
        with ours:
            ours.send(b"never read")
            theirs.send(last_words)
            theirs.close()
            watched = _Socket(Connection(ours))
            try:
                async with asyncio.timeout(10):
                    await watched.exchange()
                    await watched.exchange()
            finally:
                watched.unwatch()

    with pytest.raises(psycopg.OperationalError):
        uvloop.run(two_trips())

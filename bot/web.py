"""The HTTP listener: the webhook, /healthz and /metrics."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import SQLAlchemyError

from bot import metrics
from bot.database.connect import Database
from bot.delivery import database_errors, queues
from bot.delivery.inbound import inbox
from bot.delivery.inbound.intake import Intake, Webhook
from bot.errors import CannotContinue

log = structlog.get_logger()

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# An update holds at most two messages of 4,096 characters, and never a file.
MOST_BODY_BYTES = 1 << 20
DATABASE_WAIT_SECONDS = 5
SHUTDOWN_SECONDS = 0.5
# Longer than the pause between retries of a write, so a lasting fault never looks healthy.
UNHEALTHY_SECONDS = 5
CANNOT_WRITE = "The database cannot write: its disk is full, failing or read-only.\n"


@asynccontextmanager
async def listening(
    host: str, port: int, database: Database, intake: Intake, webhook: Webhook | None
) -> AsyncIterator[None]:
    site = _Site(database, intake, webhook)
    event.listen(intake.engine.sync_engine, "handle_error", site.note_error)
    app = web.Application(client_max_size=MOST_BODY_BYTES, middlewares=[_needs_the_database])
    app.router.add_get("/healthz", site.health)
    app.router.add_get("/metrics", site.metrics)
    if webhook:
        app.router.add_post(unquote(urlsplit(webhook.url).path) or "/", site.update)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
            raise CannotContinue(
                f"Cannot listen on {host}, port {port} ({reason}); "
                "set QUITS_HTTP_PORT or QUITS_HTTP_HOST to another."
            ) from None
        yield
    finally:
        await runner.cleanup()


@web.middleware
async def _needs_the_database(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        async with asyncio.timeout(DATABASE_WAIT_SECONDS):
            return await handler(request)
    except (SQLAlchemyError, TimeoutError) as error:
        if database_errors.cannot_write(error):
            raise web.HTTPServiceUnavailable(text=CANNOT_WRITE) from None
        log.warning("the database is not answering", error=type(error).__name__)
        raise web.HTTPServiceUnavailable(text="The database is not answering.\n") from None


@dataclass
class _Site:
    database: Database
    intake: Intake
    webhook: Webhook | None
    write_failed_at: float = -math.inf

    def note_error(self, context: ExceptionContext) -> None:
        if database_errors.cannot_write(context.original_exception):
            self.write_failed_at = time.monotonic()

    async def update(self, request: web.Request) -> web.Response:
        """Any error status makes Telegram send the update again."""
        if not (self.webhook and self.webhook.accepts(request.headers.get(SECRET_HEADER, ""))):
            raise web.HTTPForbidden
        try:
            update = await request.json()
        except (ValueError, LookupError, RecursionError):
            raise web.HTTPBadRequest from None
        if not isinstance(update, dict):
            raise web.HTTPBadRequest
        await self.intake.store([update])
        return web.Response()

    async def health(self, request: web.Request) -> web.Response:
        """Checks only the database. If it checked intake, a balancer would cut off the webhook."""
        async with self.intake.engine.connect() as connection:
            await inbox.try_a_write(connection)
        # On a full disk the test write may still fit into a page when real work does not.
        has_just_failed = time.monotonic() - self.write_failed_at < UNHEALTHY_SECONDS
        if has_just_failed or self.database.is_disk_full():
            raise web.HTTPServiceUnavailable(text=CANNOT_WRITE)
        return web.Response(text="ok\n")

    async def metrics(self, request: web.Request) -> web.Response:
        async with self.intake.engine.connect() as connection:
            backlog = await queues.backlog(connection)
        for name, queue in (("inbox", backlog.inbox), ("outbox", backlog.outbox)):
            metrics.WAITING.labels(name).set(queue.count)
            metrics.OLDEST.labels(name).set(queue.oldest.total_seconds())
        silence = backlog.silence
        metrics.PARKED.set(backlog.parked_count)
        metrics.SILENCE.set(math.inf if silence is None else silence.total_seconds())
        metrics.LEADING.set(self.intake.peers.is_leading)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

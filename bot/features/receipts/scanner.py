"""The loop that reads the queued pictures, one at a time and outside any chat's order."""

from datetime import date
from functools import partial

import structlog
from sqlalchemy.exc import SQLAlchemyError
from telegram.error import BadRequest, TelegramError

from bot.chat import drafts
from bot.chat.contexts import GroupContext
from bot.chat.drafts import Draft
from bot.chat.groups import run_in_group
from bot.chat.incoming import File
from bot.chat.runtime import Runtime
from bot.chat.sweeps import limit_waiting
from bot.delivery import database_errors, queues
from bot.delivery.client import FileOutOfReach
from bot.delivery.inbound.workers import Fetcher, NeedsFetching
from bot.features.receipts import queue
from bot.features.receipts.handlers import scans
from bot.features.receipts.queue import ClaimedScan
from bot.features.receipts.views import Failure
from bot.scanning import reader
from domain.core.model import limits
from domain.core.service.runner import GroupUnavailable, committing
from domain.receipts.model.receipts import Receipt
from domain.receipts.model.refusals import PictureTooLarge, ScanRefusal

log = structlog.get_logger()

MOST_ATTEMPTS = 3


async def read_pictures(runtime: Runtime) -> None:
    """Runs until it is cancelled. A picture in hand is read again once its lease has lapsed."""
    while True:
        try:
            if await _read_next(runtime):
                continue
        except GroupUnavailable:
            continue
        except (SQLAlchemyError, TelegramError) as error:
            log.warning("cannot read a picture now", error=type(error).__name__)
        except Exception:
            log.exception("reading a picture failed")
        await runtime.scan_wakeup.wait()


async def _read_next(runtime: Runtime) -> bool:
    async with runtime.engine.begin() as connection:
        claimed = await queue.claim(connection)
    if claimed is None:
        return False
    try:
        async with queues.keeping_lease(runtime.engine, queue.scans, claimed.id):
            await _read_and_answer(runtime, claimed)
    except SQLAlchemyError as error:
        if not database_errors.is_contention(error):
            raise
        async with runtime.engine.begin() as connection:
            await queue.postpone(connection, claimed)
    runtime.outbox_wakeup.notify()
    return True


async def _read_and_answer(runtime: Runtime, claimed: ClaimedScan) -> None:
    """As for an update, slow work runs between two transactions, and only the last one commits."""
    fetcher = Fetcher()
    work = partial(_answer, claimed, fetcher)
    while True:
        try:
            async with runtime.engine.connect() as connection, committing(connection):
                await limit_waiting(connection)
                return await run_in_group(runtime, connection, claimed.group_id, work)
        except NeedsFetching as needed:
            fetcher.results[needed.name] = await needed.fetch()


async def _answer(claimed: ClaimedScan, fetcher: Fetcher, ctx: GroupContext) -> None:
    connection = ctx.tx.connection
    draft = await drafts.find(connection, claimed.group_id, claimed.draft_id)
    if draft and draft.version == claimed.draft_version:
        await scans.answer(ctx, fetcher, draft, _outcome(ctx, fetcher, draft, claimed.attempts))
    await queue.finish(connection, claimed)


def _outcome(ctx: GroupContext, fetcher: Fetcher, draft: Draft, attempts: int) -> scans.Outcome:
    if attempts > MOST_ATTEMPTS:
        return Failure.BROKEN
    assert draft.incoming.file is not None
    return fetcher.get("receipt", partial(_read, ctx.runtime, draft.incoming.file, ctx.tx.today))


async def _read(runtime: Runtime, file: File, today: date) -> Receipt | ScanRefusal | Failure:
    try:
        stored = await runtime.bot.locate_file(file.id)
        if stored.size > limits.RECEIPT_BYTES:
            return PictureTooLarge()
        return await reader.read_receipt(await runtime.bot.download(stored), today)
    except BadRequest as error:
        return PictureTooLarge() if "too big" in error.message else Failure.GONE
    except FileOutOfReach:
        return Failure.OUT_OF_REACH
    except ScanRefusal as refusal:
        # Its traceback would keep the picture in memory.
        return refusal.with_traceback(None)

"""/export."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from functools import partial

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import DeadButton, Rejected
from bot.chat.long_work import ProgressCard, take_a_slot
from bot.delivery.outbound.messages import Attachment
from bot.features.files.views import export as view
from domain.core.model import limits
from domain.files.service import export as exporting

_GZIP_FRAME = 16 + zlib.MAX_WBITS
# A bot cannot download a larger file, so it could not be imported again.
_PLAIN_BYTES = limits.IMPORT_BYTES


async def export(ctx: MemberContext) -> None:
    wanted = ctx.incoming.typed.text.lower().lstrip(".")
    if wanted in exporting.FORMATS:
        await send_file(ctx, wanted)
    else:
        ctx.reply(view.offer(ctx.words))


async def send_file(ctx: MemberContext, file_format: str) -> None:
    if file_format not in exporting.FORMATS:
        raise DeadButton
    if await exporting.is_long(ctx.tx):
        take_a_slot(ctx.fetcher)
    progress = ProgressCard(ctx, partial(view.exporting, ctx.words))
    pieces = await exporting.export(ctx.tx, ctx.actor, file_format, progress)
    content, suffix = await _gathered(pieces)
    if len(content) > limits.EXPORT_BYTES:
        raise Rejected(view.too_large(ctx.words, ctx.chat.id))
    file = Attachment("document", f"quits-{ctx.tx.today}.{file_format}{suffix}", content)
    ctx.reply(view.caption(ctx.words, file_format), attachment=file)


async def _gathered(pieces: AsyncIterator[bytes]) -> tuple[bytes, str]:
    """The file and its last suffix. A large one is packed, so that it can be imported."""
    content, packer = bytearray(), None
    async for piece in pieces:
        if packer is None and len(content) + len(piece) > _PLAIN_BYTES:
            packer = zlib.compressobj(wbits=_GZIP_FRAME)
            content = bytearray(await asyncio.to_thread(packer.compress, content))
        content += await asyncio.to_thread(packer.compress, piece) if packer else piece
    return (bytes(content + packer.flush()), ".gz") if packer else (bytes(content), "")

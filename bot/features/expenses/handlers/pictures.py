"""When a picture is read as a receipt, and how the message keeps what was read."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from bot.chat.contexts import MemberContext
from bot.chat.incoming import File, Incoming
from bot.chat.running import run_again
from bot.language.text.typed import Typed
from domain.receipts.model.receipts import Receipt

READ_PICTURE = "a picture to read"

# Keys of `Incoming.answers`: the id of the file that was sent to be read, and what it says.
_PICTURE = "picture"
_SCANNED = "scanned"

_RECEIPT = TypeAdapter(Receipt)


def unread(incoming: Incoming) -> File | None:
    """The picture that came with the message, or else the one that it replies to."""
    file = incoming.file or (incoming.replied.file if incoming.replied else None)
    return file if file and file.is_picture and file.id != incoming.answers.get(_PICTURE) else None


async def read(
    ctx: MemberContext, picture: File, caption: Typed, answers: Mapping[str, str]
) -> None:
    """Whatever the command was, it goes on as an /add."""
    incoming = replace(ctx.incoming, typed=caption, file=picture, answers=answers, is_edit=False)
    await run_again(ctx, replace(incoming.answering(_PICTURE, picture.id), route=READ_PICTURE))


def with_scanned(incoming: Incoming, receipt: Receipt) -> Incoming:
    return incoming.answering(_SCANNED, _RECEIPT.dump_json(receipt, exclude_defaults=True).decode())


def scanned(answers: Mapping[str, str]) -> Receipt | None:
    return _RECEIPT.validate_json(answers[_SCANNED]) if _SCANNED in answers else None

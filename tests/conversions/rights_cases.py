from dataclasses import replace
from datetime import date
from decimal import Decimal

from domain.conversions import service as conversions
from domain.conversions.model import TYPED, NetsConverted, Rate
from tests.support.rights import call, case

RATE = Rate("EUR", "USD", Decimal("1.1"), TYPED, date(2026, 7, 3))


@case(conversions.preview)
async def previewing(desk, cast):
    await desk.owes(cast.payer, cast.recipient, 100)
    return call(RATE)


@case(conversions.drop_preview)
async def dropping_a_preview(desk, cast):
    await previewing(desk, cast)
    return call((await desk.run(conversions.preview, desk.actor(cast.author), RATE)).id)


@case(conversions.confirm)
async def confirming(desk, cast):
    return await dropping_a_preview(desk, cast)


@case(conversions.undo)
async def undoing_a_conversion(desk, cast):
    [preview_id] = (await confirming(desk, cast)).args
    admin = replace(desk.actor(cast.admin), is_admin=lambda: True)
    async with desk.tx(exclusive=True) as tx:
        await conversions.confirm(tx, admin, preview_id)
        [converted] = (event for event in tx.events if isinstance(event, NetsConverted))
    return call(converted.entry_id)


@case(conversions.note_fetch)
async def noting_a_fetch(desk, cast):
    return call("EUR", "USD", RATE)

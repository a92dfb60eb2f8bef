"""Previewing, applying and undoing a conversion. The last two hold the group alone."""

from dataclasses import dataclass
from datetime import datetime

from domain.conversions.model.conversions import (
    Conversion,
    convert,
    convertible,
    first_id_of,
    rate_of,
)
from domain.conversions.model.rates import Rate
from domain.conversions.model.refusals import ConversionIsUndone, PreviewIsClosed
from domain.conversions.store import conversions
from domain.core.model.ledger import Entry
from domain.core.service.idempotency import Act, once
from domain.core.service.posting import lock_and_post
from domain.core.service.transaction import Work
from domain.payments.model.guard import Positions
from domain.payments.service import balances


@dataclass(frozen=True, slots=True)
class Preview:
    id: int
    conversion: Conversion


@dataclass(frozen=True, slots=True)
class Applied:
    entry_id: int
    conversion: Conversion


async def preview(work: Work, rate: Rate) -> Preview:
    conversion = await _as_things_stand(work, rate)
    return Preview(await conversions.keep_preview(work, conversion), conversion)


async def confirm(work: Work, act: Act, preview_id: int) -> Applied | Preview:
    """If the nets have moved since the preview, nothing is posted and a new one comes back."""
    shown = await drop(work, preview_id)
    if await _as_things_stand(work, shown.rate) != shown:
        return await preview(work, shown.rate)
    entry = shown.entry(work.today)
    posted = await once(work, act, ("convert", preview_id), lambda: _post(work, act, entry))
    return Applied(posted.value, shown)


async def drop(work: Work, preview_id: int) -> Conversion:
    shown = await conversions.take_preview(work, preview_id)
    if shown is None:
        raise PreviewIsClosed
    return shown


async def undo(work: Work, act: Act, entry_id: int) -> Rate:
    standing_id, entry = await _standing(work, entry_id)
    reversal = entry.reversal(standing_id)
    await once(work, act, ("unconvert", entry_id), lambda: _post(work, act, reversal))
    return rate_of(entry)


async def find(work: Work, entry_id: int) -> Entry:
    return (await _standing(work, entry_id))[1]


async def _standing(work: Work, known_id: int) -> tuple[int, Entry]:
    for entry_id, entry in (await conversions.standing(work)).items():
        if known_id in (entry_id, first_id_of(entry_id, entry)):
            return entry_id, entry
    raise ConversionIsUndone


async def rates_used(work: Work, since: datetime | None = None) -> dict[int, Rate]:
    """Into the group's present currency, by entry, oldest first."""
    quote = work.group.currency and work.group.currency.code
    used = {key: rate_of(entry) for key, entry in (await conversions.standing(work, since)).items()}
    return {entry_id: rate for entry_id, rate in used.items() if rate.quote == quote}


async def _as_things_stand(work: Work, rate: Rate) -> Conversion:
    base = work.currencies[rate.base]
    positions = (await balances.current(work)).outstanding.get(base, Positions(base))
    return convert(convertible(positions), rate, work.currencies[rate.quote])


async def _post(work: Work, act: Act, entry: Entry) -> int:
    [entry_id] = await lock_and_post(work, [entry], act.actor_id)
    return entry_id

"""Previewing, applying and undoing a conversion, and the cache of market rates."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.conversions import store as conversions
from domain.conversions import store as rates
from domain.conversions.model import (
    Conversion,
    ConversionIsUndone,
    PreviewIsClosed,
    Rate,
    convert,
    convertible,
    first_id_of,
    rate_of,
)
from domain.core.model.actors import Actor
from domain.core.model.ledger import Entry
from domain.core.service.idempotency import once
from domain.core.service.posting import lock_and_post
from domain.core.service.transaction import GroupTransaction
from domain.payments.model.guard import Positions
from domain.payments.service import balances


@dataclass(frozen=True, slots=True)
class ConversionPreview:
    id: int
    conversion: Conversion


@dataclass(frozen=True, slots=True)
class AppliedConversion:
    entry_id: int
    conversion: Conversion


async def preview(tx: GroupTransaction, rate: Rate) -> ConversionPreview:
    conversion = await _as_things_stand(tx, rate)
    return ConversionPreview(await conversions.keep_preview(tx, conversion), conversion)


async def confirm(
    tx: GroupTransaction, actor: Actor, preview_id: int
) -> AppliedConversion | ConversionPreview:
    """If the nets have moved since the preview, nothing is posted and a new one comes back."""
    shown = await drop(tx, preview_id)
    if await _as_things_stand(tx, shown.rate) != shown:
        return await preview(tx, shown.rate)
    entry = shown.entry(tx.today)
    posted = await once(tx, actor, ("convert", preview_id), lambda: _post(tx, actor, entry))
    return AppliedConversion(posted.value, shown)


async def drop(tx: GroupTransaction, preview_id: int) -> Conversion:
    shown = await conversions.take_preview(tx, preview_id)
    if shown is None:
        raise PreviewIsClosed
    return shown


async def undo(tx: GroupTransaction, actor: Actor, entry_id: int) -> Rate:
    standing_id, entry = await _standing(tx, entry_id)
    reversal = entry.reversal(standing_id)
    await once(tx, actor, ("unconvert", entry_id), lambda: _post(tx, actor, reversal))
    return rate_of(entry)


async def find(tx: GroupTransaction, entry_id: int) -> Entry:
    return (await _standing(tx, entry_id))[1]


async def _standing(tx: GroupTransaction, known_id: int) -> tuple[int, Entry]:
    for entry_id, entry in (await conversions.standing(tx)).items():
        if known_id in (entry_id, first_id_of(entry_id, entry)):
            return entry_id, entry
    raise ConversionIsUndone


async def rates_used(tx: GroupTransaction, since: datetime | None = None) -> dict[int, Rate]:
    """Into the group's present currency, by entry, oldest first."""
    quote = tx.group.currency and tx.group.currency.code
    used = {key: rate_of(entry) for key, entry in (await conversions.standing(tx, since)).items()}
    return {entry_id: rate for entry_id, rate in used.items() if rate.quote == quote}


async def _as_things_stand(tx: GroupTransaction, rate: Rate) -> Conversion:
    base = tx.currencies[rate.base]
    positions = (await balances.current(tx)).outstanding.get(base, Positions(base))
    return convert(convertible(positions), rate, tx.currencies[rate.quote])


async def _post(tx: GroupTransaction, actor: Actor, entry: Entry) -> int:
    [entry_id] = await lock_and_post(tx, [entry], actor.member_id)
    return entry_id


FRESH = timedelta(hours=6)
TRY_AGAIN_AFTER = timedelta(minutes=10)


async def cached_rate(tx: GroupTransaction, base: str, quote: str) -> Rate | None:
    """However old."""
    found = (await rates.cached_rates(tx, [base], quote)).get(base)
    return found.rate if found else None


async def fresh_rate(tx: GroupTransaction, base: str, quote: str) -> Rate | None:
    found = (await rates.cached_rates(tx, [base], quote)).get(base)
    return found.rate if found and _is_fresh(found, tx.now) else None


async def known_rates(tx: GroupTransaction, bases: Collection[str], quote: str) -> dict[str, Rate]:
    """The newer of the cached rate and the one that the group last converted at."""
    fetched = [each.rate for each in (await rates.cached_rates(tx, bases, quote)).values()]
    used = (await rates_used(tx)).values()
    both = (rate for rate in (*fetched, *used) if rate and rate.base in bases)
    return {rate.base: rate for rate in sorted(both, key=lambda rate: rate.day)}


async def rates_to_fetch(tx: GroupTransaction, bases: Collection[str], quote: str) -> list[str]:
    """Neither fresh nor tried lately. In order, since all groups write the same rows."""
    tried = {
        base
        for base, each in (await rates.cached_rates(tx, bases, quote)).items()
        if _is_fresh(each, tx.now) or tx.now - each.tried_at < TRY_AGAIN_AFTER
    }
    return sorted(set(bases) - tried)


async def note_fetch(tx: GroupTransaction, base: str, quote: str, rate: Rate | None) -> None:
    await rates.note_fetch(tx, base, quote, rate, tx.now)


def _is_fresh(found: rates.CachedRate, now: datetime) -> bool:
    return found.fetched_at is not None and now - found.fetched_at < FRESH

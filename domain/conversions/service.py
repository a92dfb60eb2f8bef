"""Previewing, applying and undoing a conversion, and the cache of market rates."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from domain.conversions import store
from domain.conversions.model import (
    Conversion,
    ConversionIsUndone,
    ConversionPreview,
    ConversionUndone,
    IsOwnCurrency,
    NetsConverted,
    NothingOwedIn,
    NothingToConvert,
    PreviewIsClosed,
    Rate,
    convert,
    convertible,
    first_id_of,
    rate_of,
)
from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.ledger import Entry
from domain.core.model.money import Currency
from domain.core.service.idempotency import idempotent
from domain.core.service.posting import lock_and_post
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense
from domain.payments.model.guard import Positions
from domain.payments.service import balances

FRESH = timedelta(hours=6)
TRY_AGAIN_AFTER = timedelta(minutes=10)


@use_case(rights.KEEP_RECORDS)
async def preview(tx: GroupTransaction, actor: Actor, rate: Rate) -> ConversionPreview:
    conversion = await _convert_current_nets(tx, rate)
    return ConversionPreview(await store.keep_preview(tx, conversion), conversion)


@use_case(rights.KEEP_RECORDS)
async def drop_preview(tx: GroupTransaction, actor: Actor, preview_id: int) -> Conversion:
    shown = await store.take_preview(tx, preview_id)
    if shown is None:
        raise PreviewIsClosed
    return shown


@use_case(rights.CONVERT, exclusive=True)
async def confirm(tx: GroupTransaction, actor: Actor, preview_id: int) -> ConversionPreview | None:
    """If the nets have moved since the preview, nothing is posted and a new one comes back."""
    shown = await drop_preview(tx, actor, preview_id)
    if await _convert_current_nets(tx, shown.rate) != shown:
        return await preview(tx, actor, shown.rate)
    posted = await _post(tx, actor, preview_id, entry=shown.entry(tx.today))
    tx.events.append(NetsConverted(posted.value, shown, actor.id))
    return None


@use_case(rights.CONVERT, exclusive=True)
async def undo(tx: GroupTransaction, actor: Actor, entry_id: int) -> Rate:
    standing_id, entry = await _standing(tx, entry_id)
    await _post(tx, actor, entry_id, entry=entry.reversal(standing_id))
    tx.events.append(ConversionUndone(rate_of(entry), actor.id))
    return rate_of(entry)


@use_case(rights.KEEP_RECORDS)
async def note_fetch(
    tx: GroupTransaction, actor: Actor, base: str, quote: str, rate: Rate | None
) -> None:
    await store.note_fetch(tx, base, quote, rate, tx.now)


async def convertible_currencies(tx: GroupTransaction, named: Currency | None) -> list[Currency]:
    """The foreign currencies in which something is owed, or only the one that is named."""
    positions, own = (await balances.current(tx)).positions, tx.group.currency
    foreign = [each for each in positions if each != own and convertible(positions[each])]
    if named and named not in foreign:
        raise IsOwnCurrency(named.code) if named == own else NothingOwedIn(named.code)
    if not foreign:
        raise NothingToConvert
    return [named] if named else foreign


async def rate_used(tx: GroupTransaction, entry_id: int) -> Rate:
    return rate_of((await _standing(tx, entry_id))[1])


async def already_converted(
    tx: GroupTransaction, changes: Iterable[tuple[Expense, Expense]]
) -> dict[int, Rate]:
    """By entry, the conversions that took in these expenses before a change left a new debt."""
    moved = [
        before
        for before, after in changes
        if before.terms.amount.currency != tx.group.currency and before.nets != after.nets
    ]
    if not moved:
        return {}
    codes = {expense.terms.amount.currency.code for expense in moved}
    used = await _rates_used(tx, min(each.recorded_at for each in moved))
    # The first conversion after an expense is the one that took it in.
    first = {rate.base: entry_id for entry_id, rate in reversed(used.items())}
    owed = {currency.code for currency in (await balances.current(tx)).nets}
    return {first[code]: used[first[code]] for code in sorted(codes & owed & first.keys())}


async def cached_rate(tx: GroupTransaction, base: str, quote: str) -> Rate | None:
    """The last rate that was fetched, however old."""
    found = (await store.cached_rates(tx, [base], quote)).get(base)
    return found.rate if found else None


async def fresh_rate(tx: GroupTransaction, base: str, quote: str) -> Rate | None:
    found = (await store.cached_rates(tx, [base], quote)).get(base)
    return found.rate if found and _is_fresh(found, tx.now) else None


async def known_rates(tx: GroupTransaction, bases: Collection[str], quote: str) -> dict[str, Rate]:
    """The newer of the cached rate and the one that the group last converted at."""
    fetched = [each.rate for each in (await store.cached_rates(tx, bases, quote)).values()]
    used = (await _rates_used(tx)).values()
    both = (rate for rate in (*fetched, *used) if rate and rate.base in bases)
    return {rate.base: rate for rate in sorted(both, key=lambda rate: rate.day)}


async def rates_to_fetch(tx: GroupTransaction, bases: Collection[str], quote: str) -> list[str]:
    """Those neither fresh nor tried lately. Sorted, so that groups lock the rows in one order."""
    tried = {
        base
        for base, each in (await store.cached_rates(tx, bases, quote)).items()
        if _is_fresh(each, tx.now) or tx.now - each.tried_at < TRY_AGAIN_AFTER
    }
    return sorted(set(bases) - tried)


@idempotent("conversion")
async def _post(tx: GroupTransaction, actor: Actor, subject_id: int, *, entry: Entry) -> int:
    [entry_id] = await lock_and_post(tx, [entry], actor.member_id)
    return entry_id


async def _convert_current_nets(tx: GroupTransaction, rate: Rate) -> Conversion:
    base = tx.currencies[rate.base]
    positions = (await balances.current(tx)).outstanding.get(base, Positions(base))
    return convert(convertible(positions), rate, tx.currencies[rate.quote], tx.roster)


async def _standing(tx: GroupTransaction, known_id: int) -> tuple[int, Entry]:
    for entry_id, entry in (await store.standing(tx)).items():
        if known_id in (entry_id, first_id_of(entry_id, entry)):
            return entry_id, entry
    raise ConversionIsUndone


async def _rates_used(tx: GroupTransaction, since: datetime | None = None) -> dict[int, Rate]:
    """Into the group's present currency, by entry, oldest first."""
    quote = tx.group.currency and tx.group.currency.code
    used = {key: rate_of(entry) for key, entry in (await store.standing(tx, since)).items()}
    return {entry_id: rate for entry_id, rate in used.items() if rate.quote == quote}


def _is_fresh(found: store.CachedRate, now: datetime) -> bool:
    return found.fetched_at is not None and now - found.fetched_at < FRESH

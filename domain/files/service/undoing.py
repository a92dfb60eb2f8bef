"""Taking an undone import out of the conversions that were made after it."""

from collections import Counter
from dataclasses import replace

from domain.conversions import store as conversions
from domain.conversions.model import REDOES, convert, first_id_of, rate_of
from domain.core.model.ledger import AccountKey, Entry, net_changes
from domain.core.model.money import Money
from domain.core.service.posting import lock_and_post
from domain.core.service.transaction import GroupTransaction
from domain.files.model.imports import Import, ImportStage
from domain.files.store import imports


async def redo_conversions_without(
    tx: GroupTransaction, done: Import, actor_id: int | None
) -> list[str]:
    """Post each again, at its own rate, without the import's part. Returns their currencies."""
    brought = await imports.at_stage(tx, ImportStage.DONE)
    later = sorted(
        (first_id_of(entry_id, entry), entry_id, entry)
        for entry_id, entry in (await conversions.standing(tx)).items()
        # One that came in a file converted that file's rows only.
        if not any(each.has_entry(entry_id) for each in brought)
    )
    # What the import has added to each net so far, in whatever currency that now stands.
    part: Counter[AccountKey] = Counter()
    codes, after_id = [], done.entry_ids[0] - 1
    for first_id, entry_id, entry in later:
        if first_id <= done.entry_ids[1]:
            continue
        for member_id, code, minor in await imports.moved_between(tx, done, after_id, first_id):
            part[tx.roster.successor(member_id).id, tx.currencies[code]] += minor
        after_id, base = first_id, tx.currencies[rate_of(entry).base]
        if not any(minor for (_, currency), minor in part.items() if currency == base):
            continue
        entries = [entry.reversal(entry_id), *_redone(tx, entry, first_id, part)]
        await lock_and_post(tx, entries, actor_id)
        for (member_id, currency), minor in net_changes(entries).items():
            part[tx.roster.successor(member_id).id, currency] -= minor
        codes.append(base.code)
    return list(dict.fromkeys(codes))


def _redone(
    tx: GroupTransaction, entry: Entry, first_id: int, part: Counter[AccountKey]
) -> list[Entry]:
    """Nothing, if the import was all that it converted."""
    rate = rate_of(entry)
    base = tx.currencies[rate.base]
    rest: Counter[int] = Counter()
    for (member_id, currency), minor in [*net_changes([entry]).items(), *part.items()]:
        if currency == base:
            rest[tx.roster.successor(member_id).id] -= minor
    nets = {member_id: Money(minor, base) for member_id, minor in sorted(rest.items()) if minor}
    if not nets:
        return []
    redone = convert(nets, rate, tx.currencies[rate.quote]).entry(entry.happened_on)
    return [replace(redone, details={**redone.details, REDOES: str(first_id)})]

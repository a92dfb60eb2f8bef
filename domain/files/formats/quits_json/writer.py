"""The document is written in pieces, so that a long history is never in memory twice."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import TypeAdapter

from domain.collections.model.collections import PastCollection
from domain.conversions.model import portable
from domain.core.model.groups import Trip
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense, Split
from domain.expenses.model.splits import Share
from domain.files.model.snapshot import (
    ExpenseVersions,
    GroupSnapshot,
    Item,
    OtherEntry,
    PastPayment,
)
from domain.schedules.model.schedules import Schedule

FORMAT = "quits"
VERSION = 1
OPENING = f'{{"format":"{FORMAT}",'.encode()

Record = dict[str, Any]

_SPLIT = TypeAdapter(Split)
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class JsonWriter:
    """Each method returns the next piece. Every item stands on a line of its own."""

    def __init__(self, snapshot: GroupSnapshot) -> None:
        self._snapshot = snapshot
        self._separator = "\n"
        self._settlements = [(payment.at, _settlement(payment)) for payment in snapshot.unpaid]
        self._moves: list[str] = []

    def opening(self) -> bytes:
        return f'{_compact(_snapshot(self._snapshot))[:-1]},\n"expenses":['.encode()

    def add(self, items: Iterable[Item]) -> bytes:
        piece = []
        for item in items:
            if isinstance(item, ExpenseVersions):
                piece += [self._separator, _versions(item)]
                self._separator = ",\n"
            elif isinstance(item, PastPayment):
                self._settlements.append((item.at, _settlement(item)))
            else:
                self._moves.append(_move(item))
        return "".join(piece).encode()

    def closing(self) -> bytes:
        in_order = sorted(self._settlements, key=lambda settlement: settlement[0])
        settlements = ",\n".join(text for _, text in in_order)
        moves = ",\n".join(self._moves)
        return f'],\n"settlements":[{settlements}],\n"entries":[{moves}]}}\n'.encode()


def pieces(snapshot: GroupSnapshot, batches: Iterable[Iterable[Item]]) -> Iterator[bytes]:
    writer = JsonWriter(snapshot)
    yield writer.opening()
    yield from map(writer.add, batches)
    yield writer.closing()


def _snapshot(snapshot: GroupSnapshot) -> Record:
    return {
        "format": FORMAT,
        "version": VERSION,
        "currency": snapshot.currency and snapshot.currency.code,
        "timezone": snapshot.timezone,
        "language": snapshot.language,
        "quiet_hours": snapshot.quiet_hours,
        "statements": snapshot.statements,
        "members": [_member(member) for member in snapshot.members],
        "trips": [_trip(trip) for trip in snapshot.trips],
        "teams": [{"name": name, "members": ids} for name, ids in snapshot.teams.items()],
        "absences": [
            {"member": member_id, "first": away.first.isoformat(), "last": away.last.isoformat()}
            for member_id, away in snapshot.absences
        ],
        "membership_changes": [
            {
                "member": change.member_id,
                "date": change.day.isoformat(),
                "joined": change.joined,
                "stated": change.is_stated,
            }
            for change in snapshot.membership_changes
        ],
        "former_wallets": [
            {"members": former.member_ids, "ended_at": former.ended_at.isoformat()}
            for former in snapshot.former_wallets
        ],
        "schedules": [_schedule(schedule) for schedule in snapshot.schedules],
        "collections": [_collection(each) for each in snapshot.collections],
        "balances": [
            {"member": account.member_id, **_money(account.net)} for account in snapshot.accounts
        ],
        "set_aside": [
            {
                "member": account.member_id,
                **_money(Money(account.set_aside_minor, account.currency)),
            }
            for account in snapshot.accounts
            if account.set_aside_minor
        ],
        "overpay_limits": [
            {"member": account.member_id, **_money(Money(account.overpay_minor, account.currency))}
            for account in snapshot.accounts
            if account.overpay_minor
        ],
        "plan": [
            {"payer": line.payer, "recipient": line.recipient, **_money(Money(line.minor, unit))}
            for unit, lines in snapshot.plan.items()
            for line in lines
        ],
    }


def _money(amount: Money) -> Record:
    return {"currency": amount.currency.code, "amount_minor": amount.minor}


def _member(member: Member) -> Record:
    return {
        "id": member.id,
        "name": member.name,
        "telegram_id": member.user_id,
        "username": member.username,
        "standing": member.standing,
        "weight": str(member.weight),
        "merged_into": member.merged_into,
        **({"forgotten": True} if member.is_forgotten else {}),
        **({"wallet": member.wallet_id} if member.wallet_id else {}),
    }


def _trip(trip: Trip) -> Record:
    return {
        "id": trip.id,
        "name": trip.name,
        "currency": trip.currency and trip.currency.code,
        "stays_home": sorted(trip.stays_home),
        "started_at": trip.started_at.isoformat(),
        "ended_at": trip.ended_at and trip.ended_at.isoformat(),
    }


def _schedule(schedule: Schedule) -> Record:
    terms, recurrence = schedule.terms, schedule.recurrence
    return {
        "frequency": recurrence.frequency,
        "first": recurrence.first.isoformat(),
        "until": recurrence.until and recurrence.until.isoformat(),
        "every": recurrence.every,
        "weekdays": list(recurrence.weekdays),
        "month_day": recurrence.month_day,
        "posted": schedule.posted_day and schedule.posted_day.isoformat(),
        "next": schedule.next_day and schedule.next_day.isoformat(),
        "paused": schedule.paused,
        "title": terms.title,
        **_money(terms.amount),
        "category": terms.category,
        "split": _split(terms.split),
        "author": schedule.author_id,
        "awaited": [
            {
                "date": each.day.isoformat(),
                "title": each.title,
                "currency": each.amount.currency.code,
                "category": each.category,
                "split": _split(each.split),
            }
            for each in schedule.awaited
        ],
    }


def _collection(past: PastCollection) -> Record:
    collection, asked, paid = past.collection, past.asked_minor, past.paid_minor
    return {
        "id": collection.id,
        "kind": "pot" if collection.is_pot else "collection",
        "organiser": collection.organiser_id,
        "title": collection.title,
        **_money(collection.each),
        "everyone": collection.for_everyone,
        "opened_at": collection.opened_at.isoformat(),
        "asked_at": collection.asked_at.isoformat(),
        "closed_at": collection.closed_at and collection.closed_at.isoformat(),
        "expenses": list(past.numbers),
        "lines": [
            {"member": who, "asked_minor": asked.get(who, 0), "paid_minor": paid.get(who, 0)}
            for who in sorted({*asked, *paid})
        ],
    }


def _split(split: Split) -> object:
    return _SPLIT.dump_python(split, mode="json", exclude_defaults=True)


def _versions(versions: ExpenseVersions) -> str:
    earlier = [_expense(version) for version in versions.earlier]
    record = {**_expense(versions.now), "earlier_versions": earlier}
    if versions.receipts:
        record["receipts"] = [{"file_id": file, "kind": kind} for file, kind in versions.receipts]
    return _compact(record)


def _expense(expense: Expense) -> Record:
    terms, division = expense.terms, expense.division
    record = {
        "number": expense.number,
        "title": terms.title,
        "date": terms.day.isoformat(),
        **_money(terms.amount),
        "void": expense.void,
        "category": terms.category,
        "paid": [{"member": who, "amount_minor": minor} for who, minor in division.paid.items()],
        "shares": [_share(who, share) for who, share in division.shares.items()],
        "split": _split(terms.split),
        "author": expense.author_id,
        "recorded_at": expense.recorded_at.isoformat(),
    }
    if terms.trip_id:
        record["trip"] = terms.trip_id
    if expense.was_added_in_private:
        record["added_in_private"] = True
    if expense.version > 1:
        record |= {"changed_by": expense.changed_by, "changed_at": expense.changed_at.isoformat()}
    return record


def _share(member_id: int, share: Share) -> Record:
    record = {"member": member_id, "amount_minor": share.minor}
    return record | {"rounding": share.rounded_down_nanos} if share.rounded_down_nanos else record


def _settlement(payment: PastPayment) -> str:
    since = payment.unanswered_since
    return _compact(
        {
            "payer": payment.payer_id,
            "recipient": payment.recipient_id,
            **_money(payment.amount),
            "state": payment.state,
            "reversed": payment.void,
            "date": payment.day.isoformat(),
            "note": payment.note,
            "changed_at": payment.at.isoformat(),
            **({"unanswered_since": since.isoformat()} if since else {}),
            **({"collection": payment.collection_id} if payment.collection_id else {}),
        }
    )


def _move(move: OtherEntry) -> str:
    entry = move.entry
    return _compact(
        {
            "kind": entry.kind,
            "date": entry.happened_on.isoformat(),
            "reversed": move.void,
            "details": portable(entry.details),
            "postings": [{"member": p.member_id, **_money(p.amount)} for p in entry.postings],
        }
    )

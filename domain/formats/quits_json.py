"""Our own export: a group, whole, as JSON."""

import json
from collections import defaultdict
from typing import Any

from pydantic import TypeAdapter

from domain.model.expenses import Expense, Split
from domain.model.ledger import Entry
from domain.model.members import Member
from domain.model.money import Money
from domain.model.settlements import Settlement
from domain.model.snapshot import Snapshot

FORMAT = "quits"
VERSION = 1

_SPLIT = TypeAdapter(Split)


def write(snapshot: Snapshot) -> bytes:
    group = snapshot.group
    earlier = defaultdict(list)
    for version in snapshot.earlier_versions:
        earlier[version.number].append(_expense(version))
    document = {
        "format": FORMAT,
        "version": VERSION,
        "currency": group.currency and group.currency.code,
        "timezone": group.timezone,
        "language": group.language,
        "members": [_member(member) for member in snapshot.members],
        "expenses": [
            {**_expense(expense), "earlier_versions": earlier[expense.number]}
            for expense in snapshot.expenses
        ],
        "settlements": [_settlement(settlement) for settlement in snapshot.settlements],
        "entries": [_entry(entry_id, entry) for entry_id, entry in snapshot.entries.items()],
        "balances": [
            {"member": account.member_id, **_money(account.net)} for account in snapshot.accounts
        ],
        "plan": [
            {
                "payer": line.payer,
                "recipient": line.recipient,
                **_money(Money(line.minor, currency)),
            }
            for currency, lines in snapshot.plan.items()
            for line in lines
        ],
    }
    return json.dumps(document, ensure_ascii=False).encode()


def _money(amount: Money) -> dict[str, Any]:
    return {"currency": amount.currency.code, "amount_minor": amount.minor}


def _member(member: Member) -> dict[str, Any]:
    return {
        "id": member.id,
        "name": member.name,
        "telegram_id": member.user_id,
        "username": member.username,
        "standing": member.standing,
        "weight": str(member.weight),
        "merged_into": member.merged_into,
    }


def _expense(expense: Expense) -> dict[str, Any]:
    terms, division = expense.terms, expense.division
    return {
        "number": expense.number,
        "title": terms.title,
        "date": terms.day.isoformat(),
        **_money(terms.amount),
        "void": expense.void,
        "category": terms.category,
        "paid": [{"member": who, "amount_minor": minor} for who, minor in division.paid.items()],
        "shares": [
            {"member": who, "amount_minor": share.minor} for who, share in division.shares.items()
        ],
        "split": _SPLIT.dump_python(terms.split, mode="json", exclude_defaults=True),
        "author": expense.author_id,
        "recorded_at": expense.recorded_at.isoformat(),
        "changed_by": expense.changed_by,
        "changed_at": expense.changed_at.isoformat(),
    }


def _settlement(settlement: Settlement) -> dict[str, Any]:
    return {
        "payer": settlement.payer_id,
        "recipient": settlement.recipient_id,
        **_money(settlement.amount),
        "state": settlement.state,
        "reversed": settlement.reversed,
        "note": settlement.note,
        "entry": settlement.transfer and settlement.transfer.entry_id,
        "changed_by": settlement.changed_by,
        "changed_at": settlement.changed_at.isoformat(),
    }


def _entry(entry_id: int, entry: Entry) -> dict[str, Any]:
    return {
        "id": entry_id,
        "kind": entry.kind,
        "date": entry.happened_on.isoformat(),
        "reverses": entry.reverses_id,
        "details": entry.details,
        "postings": [{"member": p.member_id, **_money(p.amount)} for p in entry.postings],
    }

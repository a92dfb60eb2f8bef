"""Reading our own export. It is checked like any other file, since anyone may have edited it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, TypeGuard
from zoneinfo import available_timezones

from pydantic import BaseModel, ValidationError

from domain.conversions.model import portable, rate_of
from domain.core.model import limits
from domain.core.model.groups import Trip
from domain.core.model.ledger import Account, AccountKey, Entry, Kind, Posting
from domain.core.model.members import Member, Roster, Standing
from domain.core.model.money import Currency, Money
from domain.core.model.periods import Period
from domain.core.model.refusals import Refusal
from domain.expenses.model.expenses import Expense
from domain.files.formats.contents import Contents, in_batches, start_of, with_accounts
from domain.files.formats.json_values import loaded
from domain.files.formats.quits_json import schema
from domain.files.formats.quits_json.collections import collections_of
from domain.files.formats.quits_json.expenses import expense_of, require, schedule_of
from domain.files.formats.quits_json.writer import FORMAT, VERSION
from domain.files.model.fingerprints import Fingerprints
from domain.files.model.history import NO_CURRENCY, ReadContext, Source
from domain.files.model.refusals import (
    BadExport,
    BalancesDisagree,
    NewerExport,
    TooManyPeople,
    TooManyRows,
)
from domain.files.model.snapshot import (
    ExpenseVersions,
    GroupSnapshot,
    Item,
    OtherEntry,
    PastPayment,
    nets_of,
    title_of,
)
from domain.payments.model.settlements import State
from domain.payments.model.wallets import FormerWallet
from domain.people.model.residence import MembershipChange

LONG_LISTS = ("expenses", "settlements", "entries")


def is_json(document: object) -> TypeGuard[dict[str, Any]]:
    return isinstance(document, dict) and str(document.get("format")).strip().lower() == FORMAT


def read(document: dict[str, Any], context: ReadContext) -> Contents:
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise NewerExport
    with _at(""):
        head = schema.Head.model_validate(document)
    document.clear()
    if len(head.expenses) + len(head.settlements) + len(head.entries) > limits.EXPENSES:
        raise TooManyRows
    return _Reader(head, context).contents()


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Name the place of whatever is wrong: a value, a sum, or an id that nothing has."""
    try:
        yield
    except ValidationError as error:
        steps = error.errors()[0]["loc"][:4]
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        raise BadExport((place + path).lstrip(".")) from None
    except (KeyError, ValueError, TypeError, ArithmeticError, Refusal):
        raise BadExport(place) from None


class _Numbered(BaseModel):
    number: schema.Id


class _Reader:
    def __init__(self, head: schema.Head, context: ReadContext) -> None:
        self._head, self._currencies = head, dict(context.currencies)
        # A dry run writes this where its file names no currency.
        if (default := context.default_currency) and default.decimals == NO_CURRENCY.decimals:
            self._currencies[NO_CURRENCY.code] = default
        joined = sum(member.standing is Standing.ACTIVE for member in head.members)
        if joined > limits.MEMBERS or len(head.members) > limits.IMPORT_COLUMNS:
            raise TooManyPeople
        with _at("members"):
            self._roster = _roster(head.members)
        self._fingerprints = Fingerprints([])
        self._unpaid: list[PastPayment] = []
        self._collected_numbers = {n for each in head.collections for n in each.expenses}
        self._collected: dict[int, Expense] = {}

    def contents(self) -> Contents:
        moved: Counter[AccountKey] = Counter()
        batches = in_batches(self._rows(moved))
        snapshot = with_accounts(self._snapshot(), moved)
        if self._head.balances is not None:
            self._require_balances(snapshot, self._sums("balances", self._head.balances))
        overpay = self._sums("overpay_limits", self._head.overpay_limits)
        with _at("overpay_limits"):
            require(all(0 <= minor <= limits.AMOUNT_MINOR for minor in overpay.values()))
        nets = {(a.member_id, a.currency): a.net_minor for a in snapshot.accounts}
        # It serves only a dry run's plan. A restored group works its own out from the collections.
        aside = self._sums("set_aside", self._head.set_aside)
        with _at("set_aside"):
            require(
                not any(sum(aside[key] for key in aside if key[1] == unit) for _, unit in aside)
            )
        accounts = [
            Account(*key, nets.get(key, 0), overpay[key], set_aside_minor=aside[key])
            for key in {**nets, **overpay, **aside}
        ]
        has_totals = self._head.balances is not None
        return Contents(Source.QUITS, replace(snapshot, accounts=accounts), batches, has_totals)

    def _rows(self, moved: Counter[AccountKey]) -> Iterator[tuple[str, Item]]:
        """One at a time, adding each to `moved`."""
        for fingerprint, item in chain(self._expenses(), self._payments(), self._moves()):
            moved.update(nets_of([item]))
            yield fingerprint, item

    def _expenses(self) -> Iterator[tuple[str, ExpenseVersions]]:
        records = self._head.expenses
        numbers = []
        for place, record in enumerate(records):
            with _at(f"expenses[{place}]"):
                numbers.append(_Numbered.model_validate(loaded(record)).number)
        for place in sorted(range(len(records)), key=numbers.__getitem__):
            with _at(f"expenses[{place}]"):
                stated = schema.Expense.model_validate(loaded(records[place]))
                *earlier, now = (
                    expense_of(version, stated.number, count, self._roster, self._currencies)
                    for count, version in enumerate([*stated.earlier_versions, stated], start=1)
                )
            if now.number in self._collected_numbers:
                self._collected[now.number] = now
            # As it was first recorded, so that a later export with an edit holds no new row.
            first = (earlier[0] if earlier else now).terms
            label = f"{first.title} {now.recorded_at.timestamp()}"
            versions = ExpenseVersions(now, earlier, [(r.file_id, r.kind) for r in stated.receipts])
            yield self._fingerprints.next(first.day, label, first.amount, ()), versions

    def _payments(self) -> Iterator[tuple[str, Item]]:
        for place, record in enumerate(self._head.settlements):
            with _at(f"settlements[{place}]"):
                stated = schema.Settlement.model_validate(loaded(record))
                require(stated.state is not State.NEW)
                require(stated.state is State.CONFIRMED or not stated.reversed)
                payment = PastPayment(
                    self._roster[stated.payer].id,
                    self._roster[stated.recipient].id,
                    Money(stated.amount_minor, self._currencies[stated.currency]),
                    stated.date,
                    stated.changed_at or start_of(stated.date),
                    stated.state,
                    stated.reversed,
                    stated.note,
                    stated.unanswered_since if stated.state is State.EXPIRED else None,
                    stated.collection if stated.state is not State.CONFIRMED else None,
                )
            if payment.state is State.CONFIRMED:
                yield self._fingerprint(payment.entry), payment
            else:
                self._unpaid.append(payment)

    def _moves(self) -> Iterator[tuple[str, Item]]:
        for place, record in enumerate(self._head.entries):
            with _at(f"entries[{place}]"):
                stated = schema.Entry.model_validate(loaded(record))
                postings = tuple(map(self._posting, stated.postings))
                entry = Entry(
                    Kind(stated.kind), stated.date, postings, details=portable(stated.details)
                )
                require(entry.kind is not Kind.CONVERSION or rate_of(entry).is_possible)
            yield self._fingerprint(entry), OtherEntry(entry, stated.reversed)

    def _fingerprint(self, entry: Entry) -> str:
        names = (self._roster[posting.member_id].name for posting in entry.postings)
        label = " ".join([entry.kind, title_of(entry), *names])
        return self._fingerprints.next(entry.happened_on, label, entry.postings[0].amount, ())

    def _posting(self, stated: schema.Posting) -> Posting:
        amount = Money(stated.amount_minor, self._currencies[stated.currency])
        return Posting(self._roster[stated.member].id, amount)

    def _sums(self, place: str, stated: list[schema.Posting]) -> Counter[AccountKey]:
        sums: Counter[AccountKey] = Counter()
        with _at(place):
            for posting in map(self._posting, stated):
                member = self._roster.successor(posting.member_id)
                sums[member.id, posting.amount.currency] += posting.amount.minor
        return sums

    def _require_balances(self, snapshot: GroupSnapshot, stated: Mapping[AccountKey, int]) -> None:
        computed = {(a.member_id, a.currency): a.net_minor for a in snapshot.accounts}
        for key in {**computed, **stated}:
            if stated.get(key, 0) != computed.get(key, 0):
                member_id, currency = key
                sums = (Money(nets.get(key, 0), currency).major for nets in (stated, computed))
                raise BalancesDisagree(self._roster[member_id].name, currency.code, *sums)

    def _snapshot(self) -> GroupSnapshot:
        head = self._head
        with _at("currency"):
            currency = self._currency(head.currency)
        with _at("timezone"):
            require(head.timezone is None or head.timezone in available_timezones())
        with _at("trips"):
            trips = [self._trip(trip) for trip in head.trips]
            require(sum(trip.ended_at is None for trip in trips) <= 1)
        with _at("absences"):
            absences = [(self._roster[a.member].id, Period(a.first, a.last)) for a in head.absences]
            require(all(0 < away.days <= limits.PERIOD_DAYS for _, away in absences))
        with _at("membership_changes"):
            membership_changes = [
                MembershipChange(self._roster[each.member].id, each.date, each.joined, each.stated)
                for each in head.membership_changes
            ]
        with _at("former_wallets"):
            former_wallets = [
                FormerWallet([self._roster[person].id for person in each.members], each.ended_at)
                for each in head.former_wallets
            ]
        with _at("schedules"):
            schedules = [
                schedule_of(each, self._roster, self._currencies) for each in head.schedules
            ]
            require(sum(each.next_day is not None for each in schedules) <= limits.SCHEDULES)
        with _at("collections"):
            collections = collections_of(
                head.collections, self._collected, self._roster, self._currencies
            )
            by_id = {each.collection.id: each.collection for each in collections}
            for payment in (each for each in self._unpaid if each.collection_id):
                its = by_id[payment.collection_id or 0]
                require(self._roster.is_among(payment.recipient_id, [its.organiser_id]))
                require(payment.amount.currency == its.each.currency)
        return GroupSnapshot(
            members=self._roster.with_merged,
            currency=currency,
            timezone=head.timezone,
            language=head.language,
            quiet_hours=head.quiet_hours,
            statements=head.statements,
            trips=trips,
            teams={team.name: team.members for team in head.teams},
            absences=absences,
            membership_changes=membership_changes,
            former_wallets=former_wallets,
            schedules=schedules,
            unpaid=self._unpaid,
            collections=collections,
        )

    def _trip(self, stated: schema.Trip) -> Trip:
        currency, stays_home = self._currency(stated.currency), frozenset(stated.stays_home)
        return Trip(
            stated.id, stated.name, currency, stays_home, stated.started_at, stated.ended_at
        )

    def _currency(self, code: str | None) -> Currency | None:
        return self._currencies[code] if code else None


def _roster(stated: list[schema.Member]) -> Roster:
    """After a chain of merges, `merged_into` names the last member."""
    by_id = {member.id: member for member in stated}
    user_ids = [member.telegram_id for member in stated if member.telegram_id]
    require(len(by_id) == len(stated) and len(set(user_ids)) == len(user_ids))
    members = []
    for member in stated:
        require((member.standing is Standing.MERGED) == (member.merged_into is not None))
        last, seen = member, set()
        while last.merged_into:
            require(last.id not in seen)
            seen.add(last.id)
            last = by_id[last.merged_into]
        members.append(
            Member(
                member.id,
                member.name,
                member.username,
                member.telegram_id,
                member.standing,
                member.weight,
                last.id if seen else None,
                is_forgotten=member.forgotten,
                wallet_id=member.wallet,
            )
        )
    return Roster(members)

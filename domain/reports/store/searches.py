"""Searching a group's history. Keyset pagination keeps a late page as cheap as the first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import zip_longest
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    LargeBinary,
    Select,
    Table,
    desc,
    exists,
    false,
    func,
    literal_column,
    or_,
    select,
    tuple_,
)
from sqlalchemy.dialects.postgresql import JSONB, array, insert

from domain.core.model.ledger import Kind
from domain.core.model.members import Roster
from domain.core.model.text import folded
from domain.core.store.scope import Scope
from domain.core.store.tables import entries, key, metadata, postings, required
from domain.expenses.model.expenses import Expense
from domain.expenses.store.expenses import expenses, from_row
from domain.reports.model import PaymentMade, Search, SoughtAmount

searches = Table(
    "searches",
    metadata,
    key("id", BigInteger),
    required("group_id", BigInteger),
    required("digest", LargeBinary),
    required("content", JSONB),
)

EVERYTHING = 0

_SEARCH = TypeAdapter(Search)


async def keep(scope: Scope, search: Search) -> int:
    if search == Search():
        return EVERYTHING
    digest = blake2b(_SEARCH.dump_json(search), digest_size=16).digest()
    content = _SEARCH.dump_python(search, mode="json")
    kept = await scope.run(
        insert(searches)
        .values(group_id=scope.group_id, digest=digest, content=content)
        .on_conflict_do_update(index_elements=["group_id", "digest"], set_={"digest": digest})
        .returning(searches.c.id)
    )
    return int(kept.scalar_one())


async def find(scope: Scope, search_id: int) -> Search | None:
    if search_id == EVERYTHING:
        return Search()
    mine = (searches.c.group_id == scope.group_id, searches.c.id == search_id)
    content = (await scope.run(select(searches.c.content).where(*mine))).scalar()
    return None if content is None else _SEARCH.validate_python(content)


async def find_expenses(
    scope: Scope, roster: Roster, search: Search, cursor: int, count: int
) -> list[Expense]:
    """By day, then number, nearest to the cursor first.

    A `cursor` of 0 is the newest end, n is before expense n, and -n is after it.
    """
    ours = expenses.c.group_id == scope.group_id
    found = select(expenses).where(ours, *_matches(scope, roster, search))
    anchor = _anchor(cursor)
    its_day = select(expenses.c.day).where(ours, expenses.c.number == anchor).correlate(None)
    order = {expenses.c.day: its_day.scalar_subquery(), expenses.c.number: anchor}
    rows = await scope.run(_from_cursor(found, order, cursor).limit(count))
    return [from_row(scope, row) for row in rows]


async def find_payments(
    scope: Scope, roster: Roster, search: Search, cursor: int, count: int
) -> list[PaymentMade]:
    """Those that are not reversed. The cursor is an entry's id."""
    paid, got, reversal = postings.alias(), postings.alias(), entries.alias()
    found = (
        select(entries.c.id, paid.c.member_id, got.c.member_id)
        .add_columns(paid.c.amount_minor, paid.c.currency, entries.c.happened_on)
        .join(paid, (paid.c.entry_id == entries.c.id) & (paid.c.amount_minor > 0))
        .join(got, (got.c.entry_id == entries.c.id) & (got.c.amount_minor < 0))
        .where(
            entries.c.group_id == scope.group_id,
            # A literal, since the partial index cannot be used with a parameter.
            entries.c.kind != literal_column("'expense'"),
            entries.c.kind.in_([Kind.PAYMENT, Kind.IMPORTED_PAYMENT]),
            entries.c.reverses_id.is_(None),
            ~exists().where(reversal.c.reverses_id == entries.c.id),
        )
    )
    for ids in map(roster.ids_of, search.member_ids):
        found = found.where(or_(paid.c.member_id.in_(ids), got.c.member_id.in_(ids)))
    for ids in map(roster.ids_of, search.payer_ids):
        found = found.where(paid.c.member_id.in_(ids))
    if period := search.period:
        found = found.where(entries.c.happened_on.between(period.first, period.last))
    if search.amount:
        found = found.where(_is_amount(scope, search.amount, paid.c.amount_minor, paid.c.currency))
    # Ordered by a sum, or the planner may walk all of the group's entries to save a sort.
    rows = await scope.run(
        _from_cursor(found, {entries.c.id + 0: _anchor(cursor)}, cursor).limit(count)
    )
    return [
        PaymentMade(entry_id, payer_id, recipient_id, scope.money(minor, code), day)
        for entry_id, payer_id, recipient_id, minor, code, day in rows
    ]


def _anchor(cursor: int) -> ColumnElement[int]:
    return literal_column(str(abs(cursor)), BigInteger)


def _from_cursor(
    rows: Select[*tuple[Any, ...]], order: Mapping[Any, ColumnElement[Any]], cursor: int
) -> Select[*tuple[Any, ...]]:
    """`order` has the columns to sort by, each with its value at `cursor`."""
    row, anchor = tuple_(*order), tuple_(*order.values())
    if cursor < 0:
        return rows.where(row > anchor).order_by(*order)
    return (rows.where(row < anchor) if cursor else rows).order_by(*map(desc, order))


def _matches(scope: Scope, roster: Roster, search: Search) -> Iterator[ColumnElement[bool]]:
    def among(parts: ColumnElement[Any], member_id: int) -> ColumnElement[bool]:
        return parts.bool_op("?|")(array([str(each) for each in roster.ids_of(member_id)]))

    for word, category in zip_longest(search.words, search.word_categories):
        yield or_(_title_has(word), expenses.c.category == category if category else false())
    for member_id in search.member_ids:
        yield or_(among(expenses.c.paid, member_id), among(expenses.c.shares, member_id))
    for member_id in search.payer_ids:
        yield among(expenses.c.paid, member_id)
    if search.category:
        yield expenses.c.category == search.category
    if search.period:
        yield expenses.c.day.between(search.period.first, search.period.last)
    if search.trip_name:
        yield or_(expenses.c.trip_id == search.trip_id, _title_has(search.trip_name))
    if sought := search.amount:
        original = expenses.c.split["original"]
        on_the_bill = original["minor"].astext.cast(BigInteger), original["currency"]["code"].astext
        yield or_(
            _is_amount(scope, sought, expenses.c.amount_minor, expenses.c.currency),
            _is_amount(scope, sought, *on_the_bill),
            expenses.c.folded_text.regexp_match(rf"(^|\W){re.escape(folded(sought.typed))}($|\W)"),
        )


def _is_amount(
    scope: Scope, sought: SoughtAmount, minor: ColumnElement[int], code: ColumnElement[str]
) -> ColumnElement[bool]:
    codes_by_minor = defaultdict(list)
    for currency in scope.currencies.values():
        if sought.currency in (None, currency.code):
            codes_by_minor[sought.major.scaleb(currency.decimals)].append(currency.code)
    each = ((func.abs(minor) == worth) & code.in_(codes) for worth, codes in codes_by_minor.items())
    return or_(false(), *each)


def _title_has(word: str) -> ColumnElement[bool]:
    return func.strpos(expenses.c.folded_text, folded(word)) > 0

"""People, money, expenses and a clock for the tests of the pure models."""

import re
from datetime import UTC, datetime
from pathlib import Path

from domain.core.model.members import Member, Roster, Standing
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.expenses.model.expenses import Expense, Split, Terms, divide
from domain.expenses.model.splits import Portion

EUR, JPY = ISO_CURRENCIES["EUR"], ISO_CURRENCIES["JPY"]
NOW = datetime(2026, 7, 3, 12, tzinfo=UTC)
TODAY = NOW.date()

ANA, BEN, CLEO, DEV, GUS, KIT, OLD_BEN = range(1, 8)


def roster(*wallets):
    """Gus and Kit are guests. Old Ben was one, and turned out to be Ben."""
    wallet_ids = {who: min(wallet) for wallet in wallets for who in wallet}
    names = {ANA: "Ana", BEN: "Ben", CLEO: "Cleo", DEV: "Dev", GUS: "Gus", KIT: "Kit"}
    members = [
        Member(who, name, user_id=who * 10 if who < GUS else None, wallet_id=wallet_ids.get(who))
        for who, name in names.items()
    ]
    return Roster([*members, Member(OLD_BEN, "Benny", standing=Standing.MERGED, merged_into=BEN)])


FRIENDS = roster()


def cents(minor):
    return Money(minor, EUR)


def yen(minor):
    return Money(minor, JPY)


def portions(people):
    return tuple(each if isinstance(each, Portion) else Portion(each) for each in people)


def terms(minor=900, payers=(ANA,), sharers=(ANA, BEN, CLEO), title="pizza", **of_split):
    return Terms(title, cents(minor), TODAY, Split(portions(payers), portions(sharers), **of_split))


def expense(stated, *, by=ANA, void=False):
    return Expense(1, stated, divide(stated, {}), None if void else 1, ANA, None, NOW, by, NOW)


def _constraint(name):
    schema = (Path(__file__).parents[2] / "migrations/schema.txt").read_text(encoding="utf-8")
    return re.search(f"CONSTRAINT {name} .*", schema)[0]


def codes_allowed_by(constraint):
    return set(re.findall(r"'(\w+)'", _constraint(constraint)))


def edges_allowed_in(table):
    edge = rf"machine = '{table}'\S* AND from_state = '(\w+)'\S* AND to_state = '(\w+)'"
    return set(re.findall(edge, _constraint("only_edges_of_the_machines")))

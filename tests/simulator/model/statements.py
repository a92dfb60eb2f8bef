"""The statement: one for debts that have stood for a month with no payment, and no second."""

from datetime import timedelta

from tests.simulator.model import guard
from tests.simulator.model.books import DECIMALS
from tests.simulator.model.machines import OPEN
from tests.simulator.model.outcomes import Outcome

MONTH = timedelta(days=30)
RECHECK = timedelta(days=1)


class Statement(Outcome):
    SENT = "a statement was sent"
    UNCHANGED = "no statement: nothing has changed since the last"
    PAYING = "no statement: a payment was made or reported this month"
    YOUNG = "no statement: no debt is a month old"
    OFF = "no statement: they are turned off"


def send_if_due(books):
    if books.now < books.statement_due_at:
        return
    if not books.has_statements:
        books.note(Statement.OFF)
        return
    books.statement_due_at = books.now + RECHECK
    recent = [entry for entry in books.entries if entry.at > books.now - MONTH]
    if len(books.entries) == books.stated_entries:
        books.note(Statement.UNCHANGED)
    elif any(entry.is_payment for entry in recent):
        books.note(Statement.PAYING)
    elif not any(books.wallet_net(name, code) for name in books.members for code in DECIMALS):
        _wait_a_month(books)
    elif _has_recent_claim(books):
        books.note(Statement.PAYING)
    elif not _has_old_debt(books, recent):
        books.note(Statement.YOUNG)
    else:
        _wait_a_month(books)
        books.note(Statement.SENT)


def _wait_a_month(books):
    books.statement_due_at, books.stated_entries = books.now + MONTH, len(books.entries)


def _has_recent_claim(books):
    unfinished = (s for s in books.settlements.values() if s.state in OPEN or s.is_awaited)
    return any(each.claimed_at and each.claimed_at > books.now - MONTH for each in unfinished)


def _has_old_debt(books, recent):
    """Whether a wallet that still has to pay was in debt before the month's entries."""
    for currency in DECIMALS:
        for holder, left in guard.wallets_after_holds(books, currency).items():
            entries = [entry.nets for entry in recent if entry.currency == currency]
            moved = sum(nets.get(name, 0) for nets in entries for name in books.wallet(holder))
            if left < 0 and books.wallet_net(holder, currency) < moved:
                return True
    return False

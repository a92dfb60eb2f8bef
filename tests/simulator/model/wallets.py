"""Joining and leaving a wallet. What it changes for payments is in the guard and the roles."""

from tests.simulator.model.machines import OPEN
from tests.simulator.model.outcomes import Outcome, Refused


class Wallet(Outcome):
    JOINED = "someone joined a wallet"
    LEFT = "someone left a wallet"
    SETTLING = "refused: a wallet changes only when its payments are finished"


def join(books, sender, invited):
    _require_finished(books, sender, invited)
    names = (*books.wallet(sender), invited)
    books.wallets |= dict.fromkeys(names, names)
    books.plan = None
    books.note(Wallet.JOINED)


def leave(books, name):
    _require_finished(books, name)
    take_out(books, name)
    books.note(Wallet.LEFT)


def take_out(books, name):
    books.former_wallets.append((frozenset(books.wallet(name)), books.now))
    rest = tuple(each for each in books.wallet(name) if each != name)
    for each in (name, *rest):
        books.wallets.pop(each, None)
    if len(rest) > 1 and any(each in books.users for each in rest):
        books.wallets |= dict.fromkeys(rest, rest)
    books.plan = None


def was_with(books, name, party, other, moment):
    """Whether `name` shares `party`'s wallet, or did so after `moment` without `other`'s."""
    ours, theirs = set(books.wallet(party)), set(books.wallet(other))
    return name in ours or any(
        name in names and names & ours and not names & theirs and moment <= ended_at
        for names, ended_at in books.former_wallets
    )


def is_settling(books, name):
    return any(
        {each.payer, each.recipient} & set(books.wallet(name))
        for each in books.settlements.values()
        if each.state in OPEN or each.is_awaited
    )


def _require_finished(books, *names):
    if any(is_settling(books, name) for name in names):
        raise Refused(Wallet.SETTLING)

"""How people write amounts and each other."""

from datetime import timedelta
from decimal import Decimal

from tests.simulator.model.books import DECIMALS


def figure(currency, minor):
    return str(Decimal(minor).scaleb(-DECIMALS[currency]))


def money(currency, minor):
    return f"{figure(currency, minor)} {currency}"


def mention(books, name, speaker=None):
    if name == speaker:
        return "me"
    return f"@{books.shown(name)}" if books.members[name].has_username else name


def predates_a_merge(books, moment):
    """What was typed then may name the guest, and what that means now is the bot's choice."""
    return any(each.merged_at and each.merged_at > moment for each in books.members.values())


def any_period(books, random):
    first = books.now.date() - timedelta(days=random.randint(0, 9))
    return first, first + timedelta(days=random.randint(1, 9))


def any_currency(random):
    """Mostly one, so that payments run into each other."""
    return random.choices(list(DECIMALS), [4, 1])[0]

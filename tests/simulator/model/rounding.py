"""Whole shares from exact ones: spare units go to those rounded down the most so far."""

from fractions import Fraction
from math import floor

from tests.simulator.model.outcomes import Outcome

# Claims this close are a tie, which the bot may break as it likes.
TIE = Fraction(1, 10**6)


class Rounding(Outcome):
    BY_HISTORY = "spare unit decided by earlier rounding"


def round_fairly(books, currency, exact, seen=None):
    """`seen` is how the bot rounded. It is taken over if it is fair too."""
    claims = {
        name: books.rounded_down.get((name, currency), 0) + share % 1
        for name, share in exact.items()
        if share % 1
    }
    spare = int(sum(share % 1 for share in exact.values()))
    ranked = sorted(claims, key=claims.get, reverse=True)
    shares = {name: floor(share) + (name in ranked[:spare]) for name, share in exact.items()}
    if spare and claims[ranked[spare - 1]] - claims[ranked[spare]] > 1 - TIE:
        books.note(Rounding.BY_HISTORY)
    if seen is not None:
        theirs = {name: seen.get(name, 0) for name in exact}
        if _is_fair(exact, claims, theirs):
            shares = theirs
    carry(books, currency, exact, shares)
    return shares


def carry(books, currency, exact, shares, sign=1):
    for name, share in exact.items():
        so_far = books.rounded_down.get((name, currency), 0)
        books.rounded_down[name, currency] = so_far + sign * (share - shares[name])


def _is_fair(exact, claims, shares):
    if sum(shares.values()) != sum(exact.values()):
        return False
    if any(abs(shares[name] - share) >= 1 for name, share in exact.items()):
        return False
    raised = [name for name in claims if shares[name] > exact[name]]
    lowered = [name for name in claims if name not in raised]
    return all(claims[up] > claims[down] - TIE for up in raised for down in lowered)

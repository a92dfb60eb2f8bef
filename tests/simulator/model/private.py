"""The private chat: the same rules as in the group, for current members only."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from tests.simulator.model.outcomes import Outcome, Refused

DIGEST_GROWS_FOR = timedelta(hours=1)


class Private(Outcome):
    DONE = "a command ran in private"
    ADDED = "an expense was added in private"
    JOINED_A_DIGEST = "a private expense joined the hour's digest"
    HAS_LEFT = "refused: someone who has left wrote in private"


@dataclass(frozen=True)
class Digest:
    started_at: datetime
    numbers: tuple


def say(books, who, rule):
    if who not in books.current:
        raise Refused(Private.HAS_LEFT)
    earlier = set(books.expenses)
    rule(books)
    for number in books.expenses.keys() - earlier:
        # An edit may ask a question, and the model's questions are all in the group.
        books.expenses[number] = replace(books.expenses[number], is_private=True, message=None)
        _list(books, number)
        books.note(Private.ADDED)
    books.note(Private.DONE)


def _list(books, number):
    digest = books.digest
    if digest and books.now < digest.started_at + DIGEST_GROWS_FOR:
        books.digest = replace(digest, numbers=(*digest.numbers, number))
        books.note(Private.JOINED_A_DIGEST)
    else:
        books.digest = Digest(books.now, (number,))

"""The private chat: the same rules as in the group, for current members only."""

from dataclasses import replace

from tests.simulator.model.outcomes import Outcome, Refused


class Private(Outcome):
    DONE = "a command ran in private"
    ADDED = "an expense was added in private"
    HAS_LEFT = "refused: someone who has left wrote in private"


def say(books, who, rule):
    if who not in books.current:
        raise Refused(Private.HAS_LEFT)
    earlier = set(books.expenses)
    rule(books)
    for number in books.expenses.keys() - earlier:
        # An edit may ask a question, and the model's questions are all in the group.
        books.expenses[number] = replace(books.expenses[number], is_private=True, message=None)
        books.note(Private.ADDED)
    books.note(Private.DONE)

"""Repeating expenses: each day posts once, and waits while one of its people is gone."""

from dataclasses import dataclass, replace

from tests.simulator.model import expenses
from tests.simulator.model.outcomes import Outcome


class Repeat(Outcome):
    POSTED = "a repeating expense came due"
    CAUGHT_UP = "several days of a repeating expense were caught up"
    HELD_UP = "a repeating expense waited for someone who left"
    STOPPED = "a repeating expense was stopped"
    ASKED = "a varying bill asked for its amount"
    ANSWERED = "a varying bill got its amount"


@dataclass(frozen=True)
class Schedule:
    number: int
    terms: expenses.Terms
    days_left: tuple
    # With a total of 0, the terms of the latest day that waits for its amount.
    awaited: expenses.Terms | None = None


def is_running(books):
    return bool(books.schedule and books.schedule.days_left)


def is_due(books):
    return is_running(books) and books.schedule.days_left[0] <= books.now.date()


def create(books, terms, days):
    number = books.schedule.number + 1 if books.schedule else 1
    books.schedule = Schedule(number, replace(terms, split=terms.split.weighed(books)), days)
    post_due(books)


def stop(books):
    books.schedule = replace(books.schedule, days_left=())
    books.note(Repeat.STOPPED)


def give_amount(books, who, total):
    expenses.record(books, who, replace(books.schedule.awaited, total=total))
    books.schedule = replace(books.schedule, awaited=None)
    books.note(Repeat.ANSWERED)


def post_due(books):
    if not is_due(books):
        return
    schedule, terms = books.schedule, books.schedule.terms
    if any(name not in books.current for name in [*terms.payers, *terms.split.weights]):
        books.note(Repeat.HELD_UP)
        return
    due = [day for day in schedule.days_left if day <= books.now.date()]
    books.schedule = replace(schedule, days_left=schedule.days_left[len(due) :])
    if not terms.total:
        books.schedule = replace(books.schedule, awaited=replace(terms, day=due[-1]))
        books.note(Repeat.ASKED)
        return
    for day in due:
        expenses.record(books, None, replace(terms, day=day))
    books.note(Repeat.CAUGHT_UP if len(due) > 1 else Repeat.POSTED)

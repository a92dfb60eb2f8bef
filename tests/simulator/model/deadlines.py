"""What the system does by itself. It may once a thing is due, and a sweep must."""

from tests.simulator.model import guard, reminders, schedules, statements
from tests.simulator.model.machines import IDLE, advance, between, move_transfer, store


def sweep(books):
    for settlement in list(books.settlements.values()):
        endings = _endings(books, settlement)
        _end(books, settlement, [e for e in endings if e != "cancelled" or settlement.had_debt])
    reminders.send_due(books)
    schedules.post_due(books)
    statements.send_if_due(books)


def catch_up(books):
    """Follow the bot where it has already done something that is due."""
    for settlement in list(books.settlements.values()):
        if ending := _chosen(books, settlement, _endings(books, settlement)):
            _end(books, settlement, [ending])


def as_a_write_finds(books, *terms):
    """A pair's settlements, newest first. A write on the pair ends its hold, if that is overdue."""
    return [expire_overdue_hold(books, each) for each in between(books, *terms)]


def expire_overdue_hold(books, settlement):
    if settlement.state != "marked_paid" or settlement.transfer.due_at > books.now:
        return settlement
    settlement = move_transfer(books, settlement, "expired")
    return advance(books, None, settlement, "expired", is_lapsed=True, is_awaited=True)


def settle_if_due(books, settlement):
    if settlement.transfer.state != "posted" or settlement.transfer.due_at > books.now:
        return settlement
    return store(books, move_transfer(books, settlement, "settled"))


def _endings(books, settlement):
    match settlement.state:
        case "marked_paid" if settlement.transfer.due_at <= books.now:
            return ["expired"]
        case "confirmed" if settlement.transfer.state == "posted":
            return ["settled"] if settlement.transfer.due_at <= books.now else []
        case "requested" | "disputed":
            due = {
                "cancelled": _is_moot(books, settlement),
                "expired": settlement.changed_at + IDLE <= books.now,
            }
            return [ending for ending, is_due in due.items() if is_due]
    return []


def _is_moot(books, settlement):
    return guard.owed(books, settlement.payer, settlement.recipient, settlement.currency) <= 0


def _chosen(books, settlement, endings):
    seen = books.seen.system_ending(settlement.number) if books.seen else None
    return seen if seen in endings else None


def _end(books, settlement, endings):
    if not endings:
        return
    if settlement.state == "confirmed":
        settle_if_due(books, settlement)
    elif settlement.state == "marked_paid":
        expire_overdue_hold(books, settlement)
    else:
        advance(
            books,
            None,
            settlement,
            _chosen(books, settlement, _endings(books, settlement)) or endings[0],
        )

"""Which of a group's waiting messages its next send carries.

While none would be late, they go singly and in order. Otherwise those that can be joined go as one
message. It and the answers to commands come first, and the rest take the sends that they can spare.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from bot.delivery.outbound import joining
from bot.delivery.outbound.outbox import FAIR_SHARE, ClaimedMessage

# A new message that would wait longer is late.
PATIENCE = timedelta(seconds=9)
# Rather than wait longer, joined messages overtake those that go singly.
LONGEST_WAIT = timedelta(seconds=13)

# The messages of one send.
Turn = list[ClaimedMessage]


def choose(waiting: Sequence[ClaimedMessage], times: Sequence[timedelta]) -> Turn:
    """`times` says how soon each send may go, starting with this one. It is the longer list."""
    first = waiting[0]
    if _are_in_time([[each] for each in waiting], times):
        return [first]
    turns = _of_new_messages(waiting)
    joined = [turn for turn in turns if _size(turn[0]) is not None]
    if late := [turn for turn in joined if _age(turn) + times[1] > LONGEST_WAIT]:
        return late[0]
    singles = _may_overtake([turn for turn in turns if turn not in joined], first)
    pressing = [t for t in turns if t in joined or (t in singles and t[0].message.is_awaited)]
    if not _are_in_time(pressing, times[1:]):
        return pressing[0]
    # A joined message gains by waiting, since more can join it.
    if singles:
        return singles[0]
    return [first] if first.redraws else turns[0]


def _of_new_messages(waiting: Sequence[ClaimedMessage]) -> list[Turn]:
    """As few as will hold them, in the order of their first messages."""
    turns: list[Turn] = []
    filling: dict[tuple[int, int | None], tuple[Turn, float]] = {}
    for each in (each for each in waiting if not each.redraws):
        if (size := _size(each)) is None:
            turns.append([each])
            continue
        place = each.group_id, each.message.thread_id
        turn, filled = filling.get(place, ([], 0))
        if not turn or filled + size > 1:
            turn, filled = [], 0
            turns.append(turn)
        turn.append(each)
        filling[place] = turn, filled + size
    return turns


def _may_overtake(turns: Sequence[Turn], first: ClaimedMessage) -> list[Turn]:
    """A document follows all that it covers, and one member's flood must not stop the redraws."""
    senders = Counter(turn[0].sender_id for turn in turns if turn[0].message.is_awaited)
    return [
        turn
        for turn in turns
        if turn[0] is first
        or (turn[0].message.file_kind != "document" and senders[turn[0].sender_id] <= FAIR_SHARE)
    ]


def _are_in_time(turns: Sequence[Turn], times: Sequence[timedelta]) -> bool:
    timed = zip(turns, times, strict=False)
    return all(turn[0].redraws or _age(turn) + time <= PATIENCE for turn, time in timed)


def _age(turn: Turn) -> timedelta:
    return max(each.age for each in turn)


def _size(waiting: ClaimedMessage) -> float | None:
    """None if it must go alone."""
    part = joining.part_of(waiting.message) if waiting.message.joins else None
    return joining.size_of(part) if part else None

"""Which of a group's waiting messages its next send carries.

While none would be late, they go singly and in order. Otherwise those that can be joined go as one
message. It and whatever someone is waiting for come first, and the rest take the spare sends. An
answer that must go singly, and would still be late, is previewed in the joined message.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta

from bot.delivery.outbound import joining
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import FAIR_SHARE, ClaimedMessage

# A new or awaited message that would wait longer is late.
PATIENCE = timedelta(seconds=9)
# Rather than wait longer, joined messages overtake those that go singly.
LONGEST_WAIT = timedelta(seconds=13)
# A message that will itself go sooner needs no preview.
SOON = timedelta(seconds=3)

# The messages of one send.
Turn = list[ClaimedMessage]


def choose(waiting: Sequence[ClaimedMessage], times: Sequence[timedelta]) -> Turn:
    """`times` says how soon each send may go, starting with this one. It is the longer list."""
    first = waiting[0]
    if _are_in_time([[each] for each in waiting], times):
        return [first]
    singles = _may_overtake(waiting)
    previews = {each.id for each in _late_answers(waiting, singles, times)}
    joined = _joined(waiting, previews)
    if late := [turn for turn in joined if _age(turn) + times[1] > LONGEST_WAIT]:
        return late[0]
    unheard = [[each] for each in singles if _is_unheard(each) and each.id not in previews]
    pressing = _in_order([*joined, *unheard], waiting)
    if not _are_in_time(pressing, times[1:]):
        return pressing[0]
    # A joined message gains by waiting, since more can join it.
    if singles:
        return [min(singles, key=lambda each: not each.message.is_awaited)]
    return next((turn for turn in joined if turn[0] is first), [first])


def _joined(waiting: Sequence[ClaimedMessage], previews: Collection[int] = ()) -> list[Turn]:
    """As few as will hold them, in the order of their first messages."""
    turns: list[Turn] = []
    filling: dict[tuple[int, int | None], tuple[Turn, float]] = {}
    for each in waiting:
        part = joining.preview_of(each.message) if each.id in previews else _part(each)
        if part is None:
            continue
        size, place = joining.size_of(part), (each.group_id, each.message.thread_id)
        turn, filled = filling.get(place, ([], 0))
        if not turn or filled + size > 1:
            turn, filled = [], 0
            turns.append(turn)
        turn.append(each)
        filling[place] = turn, filled + size
    # A message that is alone in its turn goes whole, and not as a preview.
    return [turn for turn in turns if len(turn) > 1 or _may_go_early(turn[0], waiting[0])]


def _may_overtake(waiting: Sequence[ClaimedMessage]) -> list[ClaimedMessage]:
    """Those that go singly, and may go before the redraws that nobody is waiting for."""
    # Two edits of one message must keep their order.
    first_redraws = {each.redraws: each for each in reversed(waiting)}
    singles = [
        each
        for each in waiting
        if (
            each.message.is_awaited and each is first_redraws[each.redraws]
            if each.redraws
            else _part(each) is None
        )
    ]
    return [
        each for each in _without_floods(singles, waiting[0]) if _may_go_early(each, waiting[0])
    ]


def _without_floods(
    singles: Sequence[ClaimedMessage], first: ClaimedMessage
) -> list[ClaimedMessage]:
    """One member's flood must not stop the redraws."""
    senders = Counter(each.sender_id for each in singles if each.message.is_awaited)
    return [each for each in singles if each is first or senders[each.sender_id] <= FAIR_SHARE]


def _may_go_early(waiting: ClaimedMessage, first: ClaimedMessage) -> bool:
    """A document follows all that it covers."""
    return waiting is first or waiting.message.file_kind != "document"


def _late_answers(
    waiting: Sequence[ClaimedMessage], singles: Sequence[ClaimedMessage], times: Sequence[timedelta]
) -> Iterator[ClaimedMessage]:
    """Each is taken to lose one more send, to a joined message that overtakes it."""
    awaited = [[each] for each in singles if each.message.is_awaited]
    early = _in_order([*_joined(waiting), *awaited], waiting)
    places = {turn[0].id: place for place, turn in enumerate(early)}
    for own_place, each in enumerate(waiting):
        if each.message.asker and _is_unheard(each) and not (each.redraws or _part(each)):
            place = places.get(each.id, own_place)
            if times[place] > SOON and each.age + times[place + 1] > LONGEST_WAIT:
                yield each


def _in_order(turns: Sequence[Turn], waiting: Sequence[ClaimedMessage]) -> list[Turn]:
    places = {each.id: place for place, each in enumerate(waiting)}
    return sorted(turns, key=lambda turn: places[turn[0].id])


def _are_in_time(turns: Sequence[Turn], times: Sequence[timedelta]) -> bool:
    return all(
        _age(turn) + time <= PATIENCE
        for turn, time in zip(turns, times, strict=False)
        if turn[0].message.is_awaited or not turn[0].redraws
    )


def _is_unheard(waiting: ClaimedMessage) -> bool:
    return waiting.message.is_awaited and not waiting.message.was_previewed


def _age(turn: Turn) -> timedelta:
    return max(each.age for each in turn)


def _part(waiting: ClaimedMessage) -> OutboxMessage | None:
    return None if waiting.redraws else joining.part_if_joinable(waiting.message)

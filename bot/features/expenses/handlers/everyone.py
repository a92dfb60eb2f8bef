"""Who "everyone" is, which after a quiet spell has to be asked."""

from itertools import count

from bot.chat.contexts import Turn
from bot.features.people.handlers.headcount import count_heads
from bot.features.people.views import trips as view
from domain.people.service import trips


async def everyone_in(turn: Turn) -> list[int]:
    if turn.said.route == "/bill":
        await ask_after_quiet_spell(turn)
    await count_heads(turn)
    return [member.id for member in turn.group.everyone]


async def ask_after_quiet_spell(turn: Turn) -> None:
    """The answer may end or start a trip, and so change the currency of a bare amount."""
    group, is_new = turn.group, not turn.said.is_edit
    if is_new and group.has_been_quiet(turn.work.now) and len(group.roster.active) > 1:
        await _ask_if_the_same(turn)


async def _ask_if_the_same(turn: Turn) -> None:
    work, group = turn.work, turn.group
    assert group.everyone_used_at is not None
    since = group.day_of(group.everyone_used_at)
    answer = turn.choose("same people", *view.ask_same_people(turn.words, group, since, work.today))
    if answer == view.SAME:
        return
    at_home = _ask_who_stays_home(turn) if answer == view.CHOOSE else set()
    if group.trip:
        await trips.end(work)
    if at_home:
        trip = await trips.start(work, turn.group_words.day(work.today), None)
        await trips.leave_at_home(work, trip, at_home)
        turn.reply(view.card(turn.words, turn.group, 0, group.trip))
    elif group.trip:
        turn.reply(view.ended(turn.words, turn.group, group.trip, ()))


def _ask_who_stays_home(turn: Turn) -> set[int]:
    """Each tap is one more answer, so the draft holds the whole choice."""
    at_home: set[int] = set()
    page = 0
    for tap in count():
        question = view.ask_who_stays_home(turn.words, turn.group, at_home, page)
        answer = turn.choose(f"stays home {tap}", *question)
        if answer == view.DONE:
            break
        if answer == view.MORE:
            page += 1
        else:
            at_home ^= {int(answer)}
    return at_home

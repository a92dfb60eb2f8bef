"""Who "everyone" is, which after a quiet spell has to be asked."""

from itertools import count

from bot.chat.contexts import MemberContext
from bot.features.people.handlers.headcount import count_heads
from bot.features.people.views import trips as view
from domain.people.service import trips


async def everyone_in(ctx: MemberContext) -> list[int]:
    if ctx.incoming.route == "/bill":
        await ask_after_quiet_spell(ctx)
    await count_heads(ctx)
    return [member.id for member in ctx.group.everyone]


async def ask_after_quiet_spell(ctx: MemberContext) -> None:
    """The answer may end or start a trip, and so change the currency of a bare amount."""
    group, is_new = ctx.group, not ctx.incoming.is_edit
    if is_new and group.has_been_quiet(ctx.tx.now) and len(group.roster.active) > 1:
        await _ask_if_the_same(ctx)


async def _ask_if_the_same(ctx: MemberContext) -> None:
    tx, group = ctx.tx, ctx.group
    assert group.everyone_used_at is not None
    since = group.day_of(group.everyone_used_at)
    answer = ctx.choose("same people", *view.ask_same_people(ctx.words, group, since, tx.today))
    if answer == view.SAME:
        return
    at_home = _ask_who_stays_home(ctx) if answer == view.CHOOSE else set()
    await trips.choose_everyone(tx, ctx.actor, ctx.group_words.day(tx.today), at_home)
    if at_home:
        ctx.reply(view.card(ctx.words, ctx.group, 0, group.trip))
    elif group.trip:
        ctx.reply(view.ended(ctx.words, ctx.group, group.trip, ()))


def _ask_who_stays_home(ctx: MemberContext) -> set[int]:
    """Each tap is one more answer, so the draft holds the whole choice."""
    at_home: set[int] = set()
    page = 0
    for tap in count():
        question = view.ask_who_stays_home(ctx.words, ctx.group, at_home, page)
        answer = ctx.choose(f"stays home {tap}", *question)
        if answer == view.DONE:
            break
        if answer == view.MORE:
            page += 1
        else:
            at_home ^= {int(answer)}
    return at_home

"""/forgetme, in a private chat."""

import zlib
from dataclasses import dataclass
from functools import partial

from bot.chat import message_log
from bot.chat.announcing import announce
from bot.chat.contexts import ChatContext, GroupContext
from bot.chat.entering import open_group
from bot.chat.membership import redraw_welcome
from bot.chat.views import general
from bot.delivery import chats
from bot.features.erasure.purging import erase_mentions, erase_user
from bot.features.erasure.views import forgetting as view
from bot.features.erasure.views.forgetting import GroupStatus
from bot.language.values.name_forms import name_rules
from domain.core.model.members import Member
from domain.erasure.service import forgetting
from domain.erasure.store.forgetting import groups_of


@dataclass(frozen=True, slots=True)
class Membership:
    ctx: GroupContext
    member: Member
    place: GroupStatus


async def offer(ctx: ChatContext) -> None:
    places = [each.place for each in await _memberships(ctx, exclusive=False)]
    ctx.reply(view.offer(ctx.words, places, _checksum(places)))


async def never_mind(ctx: ChatContext) -> None:
    ctx.show(general.dropped(ctx.words))


async def forget(ctx: ChatContext, seen: int) -> None:
    memberships = await _memberships(ctx, exclusive=True)
    places = [each.place for each in memberships]
    if seen != _checksum(places):
        ctx.toast, ctx.pop_up = view.has_changed(ctx.words), True
        return ctx.show(view.offer(ctx.words, places, _checksum(places)))

    user_id = ctx.speaker.user_id
    staying_in = [each.place.group.id for each in memberships if not await _forget(each, user_id)]
    await erase_user(ctx.connection, user_id, staying_in)
    return ctx.show(view.done(ctx.words, places))


async def _memberships(ctx: ChatContext, *, exclusive: bool) -> list[Membership]:
    """Also in the groups that the bot no longer serves, since their books are still kept."""
    connection, user_id = ctx.connection, ctx.speaker.user_id
    found = []
    for group_id in await groups_of(connection, user_id):
        if chat := await chats.of_group(connection, group_id):
            group_ctx = await open_group(ctx.runtime, connection, chat, exclusive=exclusive)
            if member := await forgetting.member_of(group_ctx.tx, user_id):
                obstacles = await forgetting.obstacles(group_ctx.tx, member)
                place = GroupStatus(chat.title, group_ctx.group, obstacles)
                found.append(Membership(group_ctx, member, place))
    return found


async def _forget(membership: Membership, user_id: int) -> bool:
    """False where the group still needs them."""
    ctx, member = membership.ctx, membership.member
    tx, chat, words = ctx.tx, ctx.chat, ctx.group_words
    alias, rules = partial(view.alias, words), name_rules(words.language)
    if (forgotten := await forgetting.forget(tx, member, alias, rules)) is None:
        return False
    connection, redactor = tx.connection, forgotten.redactor
    if chat.adopted_group_id:
        young = await ctx.runtime.runner.open(connection, chat.adopted_group_id, exclusive=True)
        await forgetting.forget_in_adopted(young, redactor)
        await erase_mentions(connection, young.group_id, user_id, redactor)
    await message_log.stop_following_edits(connection, tx.group_id)
    for question in await erase_mentions(connection, tx.group_id, user_id, redactor):
        ctx.redraw(question, view.question_withdrawn)
    await announce(ctx)
    is_news = member.is_active or forgotten.team_names
    if is_news and chat.is_allowed(ctx.runtime.settings.allowed_chats):
        redraw_welcome(ctx)
        ctx.tell(view.left_the_group(words, forgotten.member.name, forgotten.team_names))
    await ctx.mail.flush(connection, words)
    return True


def _checksum(places: list[GroupStatus]) -> int:
    return zlib.crc32(b" ".join(b"%d" % place.group.id for place in places if not place.obstacles))

"""/forgetme, in a private chat."""

import zlib
from functools import partial

from bot.chat import message_log, questions
from bot.chat.contexts import ChatContext, GroupContext
from bot.chat.groups import run_in_group
from bot.chat.membership import redraw_welcome
from bot.delivery import chats
from bot.features.erasure.purging import erase_mentions, erase_user
from bot.features.erasure.views import forgetting as view
from bot.features.erasure.views.forgetting import GroupStatus
from bot.language.values.name_forms import name_rules
from domain.core.model.actors import Actor
from domain.core.model.members import Member
from domain.erasure.service import forgetting


async def offer(ctx: ChatContext) -> None:
    groups = [status for _, status in await _groups(ctx, exclusive=False)]
    ctx.reply(view.offer(ctx.words, groups, _checksum(groups)))


async def never_mind(ctx: ChatContext) -> None:
    questions.drop(ctx)


async def forget(ctx: ChatContext, seen: int) -> None:
    found = await _groups(ctx, exclusive=True)
    groups = [status for _, status in found]
    if seen != _checksum(groups):
        ctx.toast, ctx.pop_up = view.has_changed(ctx.words), True
        return ctx.show(view.offer(ctx.words, groups, _checksum(groups)))

    user_id, staying_in = ctx.speaker.user_id, []
    for member, status in found:
        work = partial(_forget, member, user_id, ctx.incoming.key)
        if not await run_in_group(
            ctx.runtime, ctx.connection, status.group.id, work, exclusive=True
        ):
            staying_in.append(status.group.id)
    await erase_user(ctx.connection, user_id, staying_in)
    return ctx.show(view.done(ctx.words, groups))


async def _groups(ctx: ChatContext, *, exclusive: bool) -> list[tuple[Member, GroupStatus]]:
    """Also the groups that the bot no longer serves, since their books are still kept."""
    connection, user_id = ctx.connection, ctx.speaker.user_id
    found = []
    for group_id in await forgetting.groups_of(connection, user_id):
        if chat := await chats.of_group(connection, group_id):
            tx = await ctx.runtime.runner.open(connection, group_id, exclusive=exclusive)
            if member := await forgetting.member_of(tx, user_id):
                obstacles = await forgetting.obstacles(tx, member)
                found.append((member, GroupStatus(chat.title, tx.group, obstacles)))
    return found


async def _forget(member: Member, user_id: int, key: str, ctx: GroupContext) -> bool:
    """False where the group still needs them."""
    tx, words = ctx.tx, ctx.group_words
    alias, rules = partial(view.alias, words), name_rules(words.language)
    forgotten = await forgetting.forget(tx, Actor(member.id, key), member.id, alias, rules)
    if forgotten is None:
        return False
    connection, redactor = tx.connection, forgotten.redactor
    if adopted_id := ctx.chat.adopted_group_id:
        adopted = await ctx.runtime.runner.open(connection, adopted_id, exclusive=True)
        await forgetting.forget_in_adopted(adopted, Actor.system(), redactor)
        await erase_mentions(connection, adopted_id, user_id, redactor)
    await message_log.stop_following_edits(connection, tx.group_id)
    for question in await erase_mentions(connection, tx.group_id, user_id, redactor):
        ctx.redraw(question, view.question_withdrawn)
    if member.is_active or forgotten.team_names:
        redraw_welcome(ctx)
        ctx.tell(view.left_the_group(words, forgotten.member.name, forgotten.team_names))
    return True


def _checksum(groups: list[GroupStatus]) -> int:
    return zlib.crc32(b" ".join(b"%d" % each.group.id for each in groups if not each.obstacles))

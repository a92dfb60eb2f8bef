"""/team."""

from markupsafe import Markup

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Rejected
from bot.delivery.outbound.screen import Screen
from bot.features.people.handlers import undo_setup
from bot.features.people.views import teams as view
from bot.language.commands.instructions import Verb
from bot.language.commands.teams import TeamReading, read_team
from domain.people.model.refusals import NoSuchTeam
from domain.people.service import teams


async def team(ctx: MemberContext) -> None:
    before = await undo_setup.begin(ctx)
    reading = read_team(ctx.incoming.typed, ctx.parse_context)
    if reading.verb is Verb.SHOW:
        await list_teams(ctx, 0)
    elif reading.verb is Verb.UNDO:
        await undo_setup.undo_latest(ctx, lambda change: change.team_names)
    else:
        await undo_setup.reply_with_undo(ctx, before, await _change(ctx, reading))


async def list_teams(ctx: MemberContext, page: int) -> None:
    ctx.show(view.teams(ctx.words, ctx.group, page))


async def _change(ctx: MemberContext, reading: TeamReading) -> Screen | Markup:
    name, words = reading.name, ctx.words
    if name is None or (reading.verb is Verb.RENAME and reading.new_name is None):
        raise Rejected(view.bad_name(words))
    earlier = ctx.group.teams.get(name)
    if reading.people:
        member_ids = await teams.save(ctx.tx, ctx.actor, name, reading.people)
        return view.saved(words, ctx.names, name, member_ids, earlier or ())
    if earlier is None:
        is_new = reading.verb is Verb.CHANGE
        raise Rejected(view.name_its_people(words, name)) if is_new else NoSuchTeam(name)
    if reading.new_name:
        await teams.rename(ctx.tx, ctx.actor, name, reading.new_name)
        return view.saved(words, ctx.names, reading.new_name, earlier)
    if reading.verb is not Verb.REMOVE:
        ctx.choose("delete team", *view.ask_to_delete(words, ctx.group, name))
    await teams.remove(ctx.tx, ctx.actor, name)
    return view.deleted(words, name)

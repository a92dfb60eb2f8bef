"""/team."""

from markupsafe import Markup

from bot.chat.contexts import Turn
from bot.chat.interruptions import Rejected
from bot.chat.routes import routes
from bot.features.people.handlers import undo_setup
from bot.features.people.views import teams as view
from bot.language.commands.instructions import Verb
from bot.language.commands.teams import TeamReading, read_team
from domain.people.model.refusals import NoSuchTeam
from domain.people.service import teams


@routes.command("team", exclusive=True)
@routes.edit("team", exclusive=True)
async def team(turn: Turn) -> None:
    undoable = await undo_setup.begin(turn)
    reading = read_team(turn.said.typed, turn.context)
    if reading.verb is Verb.SHOW:
        await list_teams(turn, 0)
    elif reading.verb is Verb.UNDO:
        await undo_setup.undo_latest(turn, lambda change: change.team_names)
    else:
        await undo_setup.reply_with_undo(turn, undoable, await _change(turn, reading))


@routes.tap("teams")
async def list_teams(turn: Turn, page: int) -> None:
    turn.show(view.teams(turn.words, turn.group, page))


async def _change(turn: Turn, reading: TeamReading) -> Markup:
    name, words = reading.name, turn.words
    if name is None or (reading.verb is Verb.RENAME and reading.new_name is None):
        raise Rejected(view.bad_name(words))
    earlier = turn.group.teams.get(name)
    if reading.people:
        member_ids = await teams.save(turn.work, name, reading.people)
        return view.saved(words, turn.names, name, member_ids, earlier or ())
    if earlier is None:
        is_new = reading.verb is Verb.CHANGE
        raise Rejected(view.name_its_people(words, name)) if is_new else NoSuchTeam(name)
    if reading.new_name:
        await teams.rename(turn.work, name, reading.new_name)
        return view.saved(words, turn.names, reading.new_name, earlier)
    if reading.verb is not Verb.REMOVE:
        turn.choose("delete team", *view.ask_to_delete(words, turn.group, name))
    await teams.remove(turn.work, name)
    return view.deleted(words, name)

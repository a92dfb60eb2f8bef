"""/team."""

from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.parsing.labels import read_team_name
from bot.parsing.people import read_people
from bot.views import teams as view
from domain.model import limits
from domain.model.refusals.members import TooManyTeams
from domain.service import members
from domain.store import teams


@routes.command("team")
async def team(turn: Turn) -> None:
    word, rest = turn.said.typed.first_word()
    if not word:
        return await list_teams(turn, 0)
    name = read_team_name(word, turn.context)
    if name is None:
        raise Rejected(view.bad_name(turn.words))
    is_new = name not in turn.group.teams
    if is_new and len(turn.group.teams) >= limits.TEAMS:
        raise TooManyTeams

    people = read_people(rest.cut(rest.text.startswith(("=", ":"))), turn.context)
    if people:
        member_ids = await members.ids_of(turn.work, people)
        await teams.save(turn.work, name, member_ids)
        return turn.reply(view.saved(turn.words, turn.names, name, member_ids))
    if is_new:
        raise Rejected(view.name_its_people(turn.words, name))
    turn.choose("delete team", *view.ask_to_delete(turn.words, turn.group, name))
    await teams.remove(turn.work, name)
    return turn.reply(view.deleted(turn.words, name))


@routes.tap("teams")
async def list_teams(turn: Turn, page: int) -> None:
    turn.show(view.teams(turn.words, turn.group, page))

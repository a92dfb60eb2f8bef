"""/team."""

from bot.conversation.interruptions import Rejected
from bot.conversation.routes import routes
from bot.conversation.turn import Turn
from bot.parsing.labels import read_team_name
from bot.parsing.people import read_people
from bot.views import teams as view
from domain.service import teams


@routes.command("team")
async def team(turn: Turn) -> None:
    word, rest = turn.said.typed.first_word()
    if not word:
        return await list_teams(turn, 0)
    name = read_team_name(word, turn.context)
    if name is None:
        raise Rejected(view.bad_name(turn.words))
    # Before any question about its people.
    teams.require_room_for(turn.work, name)

    people = read_people(rest.cut(rest.text.startswith(("=", ":"))), turn.context)
    if people:
        member_ids = await teams.save(turn.work, name, people)
        return turn.reply(view.saved(turn.words, turn.names, name, member_ids))
    if name not in turn.group.teams:
        raise Rejected(view.name_its_people(turn.words, name))
    turn.choose("delete team", *view.ask_to_delete(turn.words, turn.group, name))
    await teams.remove(turn.work, name)
    return turn.reply(view.deleted(turn.words, name))


@routes.tap("teams")
async def list_teams(turn: Turn, page: int) -> None:
    turn.show(view.teams(turn.words, turn.group, page))

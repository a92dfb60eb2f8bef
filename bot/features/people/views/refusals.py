"""The wording of refusals about members, teams, trips and settings."""

from markupsafe import Markup

from bot.chat.views import general
from bot.chat.views.names import Names
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.people.model import refusals
from domain.people.model.members import LEAST_WEIGHT
from domain.people.model.settings import Setting


def explain(_: Words, refusal: refusals.MemberRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case refusals.TooManyMembers():
            return _("A group can have at most {most} members.", most=limits.MEMBERS)
        case refusals.NameTooLong():
            return _(
                "A name can have at most {most} characters. Try <code>/guest Gus</code>",
                most=limits.NAME_CHARACTERS,
            )
        case refusals.NameTaken(member_id=member_id):
            return _(
                "There is already someone called {name} here. "
                "Add a letter: <code>/guest {name} B</code>",
                name=group.roster[member_id].name,
            )
        case refusals.AlreadyIn(member_id=member_id):
            return _("{name} is already in.", name=who(member_id))
        case refusals.NotIn(member_id=member_id):
            return _("{name} is not in. /members shows who is.", name=who(member_id))
        case refusals.UnmatchedWeights():
            return _("Name one person for each weight: <code>/weight me 60% @ben 40%</code>")
        case refusals.BadWeight():
            return _(
                "A weight is from {least} to {most}, with up to six decimals or as a fraction: "
                "<code>/weight @ana 2</code>, or <code>/weight me 2/3 @ben 1/3</code>",
                least=_.number(LEAST_WEIGHT),
                most=_.number(limits.WEIGHT),
            )
        case refusals.TooManyTeams():
            return _("A group can have at most {most} teams. /team lists them.", most=limits.TEAMS)
        case refusals.NobodyTravels():
            return _("A trip needs at least one traveller.")
        case refusals.NoTrip():
            return _("No trip is under way. Start one: <code>/trip Prague CZK</code>")
        case refusals.TripIsOver():
            return _("That trip is over. /trip shows the trips.")
        case refusals.TripNameTooLong():
            return _(
                "A trip’s name can have at most {most} characters: <code>/trip Prague CZK</code>",
                most=limits.NAME_CHARACTERS,
            )
        case refusals.SettingIsForAdmins(setting=Setting.CURRENCY) if group.currency:
            code = group.currency.code
            return _("The currency is {currency}. Only an admin can change it.", currency=code)
        case refusals.SettingIsForAdmins():
            return general.admins_only(_)
        case refusals.NotYourPreferences():
            return _("Those are someone else’s choices. Find your own under /settings.")
        case refusals.NotAGuest(member_id=member_id):
            return _("{name} is not a guest. /members shows who is.", name=who(member_id))
        case refusals.LeftByChoice(member_id=member_id):
            return _("{name} has left. Only they can come back, with /join.", name=who(member_id))
        case refusals.NotInTeam(member_id=member_id, team=team):
            return _(
                "{name} is not in the team {team}. /team shows who is.",
                name=who(member_id),
                team=team,
            )
        case refusals.NoSuchTeam(team=team):
            return _("There is no team called {team}. /team lists them.", team=team)
        case refusals.EmptyTeam(team=team):
            return _(
                "That would leave nobody in the team. To delete it: "
                "<code>/team delete {team}</code>",
                team=team,
            )
        case refusals.TeamExists(team=team):
            return _("There is already a team called {team}. /team lists them.", team=team)
        case refusals.NothingToUndo():
            return _("There is nothing left to undo here.")
        case refusals.ChangedSince():
            return _("That has been changed again since. Send a new command for what you want now.")
    raise NotImplementedError(refusal)

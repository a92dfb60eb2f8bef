"""Why the group's people stay as they are."""

from markupsafe import Markup

from bot.views.people import Names
from bot.views.words import Words
from domain.model import limits
from domain.model.groups import Group
from domain.model.refusals import members


def explain(_: Words, refusal: members.MemberRefusal, group: Group) -> Markup:
    who = Names(group.roster)
    match refusal:
        case members.TooManyMembers():
            return _("A group can have at most {most} members.", most=limits.MEMBERS)
        case members.NameTooLong():
            return _(
                "A name can have at most {most} characters. Try <code>/guest Gus</code>",
                most=limits.NAME_CHARACTERS,
            )
        case members.NameTaken(member_id=member_id):
            return _(
                "There is already someone called {name} here. "
                "Add a letter: <code>/guest {name} B</code>",
                name=group.roster[member_id].name,
            )
        case members.AlreadyIn(member_id=member_id):
            return _("{name} is already in.", name=who(member_id))
        case members.NotIn(member_id=member_id):
            return _("{name} is not in. /members shows who is.", name=who(member_id))
    raise NotImplementedError(refusal)

"""Why the books are not to be erased or kept, and what a forgotten member rules out."""

from markupsafe import Markup

from bot.chat.views import general
from bot.chat.views.names import Names
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.erasure.model import refusals


def explain(_: Words, refusal: refusals.ErasureRefusal, group: Group) -> Markup:
    match refusal:
        case refusals.OnlyAdminsErase():
            return general.admins_only(_)
        case refusals.NoErasureWaiting():
            return _("There is nothing to stop: no such erasure is waiting.")
        case refusals.NotYoursToStop():
            return _("Only a member, an admin or someone with a balance here can stop it.")
        case refusals.MemberIsForgotten(member_id=member_id):
            return _(
                "{name} was quits and asked to be forgotten, so they can’t owe or be owed "
                "anything now. I’ve changed nothing. To put things right among the rest of you, "
                "add the difference as an expense, a refund or a debt.",
                name=Names(group.roster)(member_id),
            )
    raise NotImplementedError(refusal)

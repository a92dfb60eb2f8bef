"""Why the books are not to be erased or kept, and what a forgotten member rules out."""

from markupsafe import Markup

from bot.views import general
from bot.views.people import Names
from bot.views.words import Words
from domain.model.groups import Group
from domain.model.refusals import erasure


def explain(_: Words, refusal: erasure.ErasureRefusal, group: Group) -> Markup:
    match refusal:
        case erasure.OnlyAdminsErase():
            return general.admins_only(_)
        case erasure.NoErasureWaiting():
            return _("There is nothing to stop: no such erasure is waiting.")
        case erasure.NotYoursToStop():
            return _("Only a member, an admin or someone with a balance here can stop it.")
        case erasure.MemberIsForgotten(member_id=member_id):
            return _(
                "{name} was quits and asked to be forgotten, so they can’t owe or be owed "
                "anything now. I’ve changed nothing. To put things right among the rest of you, "
                "add the difference as an expense, a refund or a debt.",
                name=Names(group.roster)(member_id),
            )
    raise NotImplementedError(refusal)

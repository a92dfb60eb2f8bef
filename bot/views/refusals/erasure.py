"""Why the books are not to be erased, or kept."""

from markupsafe import Markup

from bot.views import general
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
    raise NotImplementedError(refusal)

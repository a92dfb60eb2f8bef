"""Why the books are not to be erased or kept, and what a forgotten member rules out."""

from markupsafe import Markup

from bot.chat.views import general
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
    raise NotImplementedError(refusal)

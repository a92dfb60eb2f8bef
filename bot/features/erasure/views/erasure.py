"""Messages about erasing a group's books."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import MOST_NAMED, Names, first_of
from bot.delivery.outbound.screen import Choice, Screen, button, lines
from bot.language.catalogs import Words, day_and_time
from domain.core.model.groups import Group
from domain.core.model.money import Money
from domain.erasure.model import erasure
from domain.erasure.model.erasure import ErasureRequest, ErasureStopped

MOST_MENTIONED = 40


def ask_to_erase(
    _: Words, who: Names, stakeholder_ids: Sequence[int], *, has_schedules: bool
) -> tuple[Markup, list[Choice]]:
    unsettled = _(
        "Not everyone is quits. I’ll write in private to {names}, who can stop it.",
        names=who.listed(_, stakeholder_ids),
    )
    text = lines(
        _("<b>Erase all of this group’s books?</b> Every expense, payment and member would go."),
        _("I’ll send you the export now, and erase them in 7 days. Any new entry stops it."),
        unsettled if stakeholder_ids else None,
        _("A repeating expense is a new entry too, so end those first: /repeat")
        if has_schedules
        else None,
        "",
        _("To remove just one expense, use <code>/void 12</code>."),
    )
    return text, [Choice(_("🗑 Erase the books"), "erase")]


def card(
    _: Words, group: Group, request: ErasureRequest, unreached_ids: Sequence[int] = ()
) -> Screen:
    who = Names(group.roster)
    names = first_of(_, [*map(who.mention, unreached_ids[:MOST_MENTIONED])], len(unreached_ids))
    text = lines(
        _last_day(_, request),
        _(
            "🗑 {name} has asked me to erase this group’s books. They go for good on {moment}.",
            name=who(request.requested_by),
            moment=day_and_time(_, group, request.due_at),
        ),
        _("To stop it, tap below or add an expense. Later, /import can bring the export back."),
        unreached(_, names) if unreached_ids else None,
    )
    return Screen(text, _keep(_, request))


def unreached(_: Words, names: Markup) -> Markup:
    return _(
        "I may not be able to reach {names} in private about the erasure. Please let them know.",
        names=names,
    )


def notice(
    _: Words, group: Group, title: str, request: ErasureRequest, nets: Sequence[Money]
) -> Screen:
    """For a private chat."""
    text = lines(
        _last_day(_, request),
        _(
            "🗑 {name} has asked me to erase the books of <b>{title}</b>. They go for good on "
            "{moment}, unless someone stops it.",
            name=Names(group.roster)(request.requested_by),
            title=title,
            moment=day_and_time(_, group, request.due_at),
        ),
        *stake(_, nets, has_open_payment=not nets),
    )
    return Screen(text, _keep(_, request))


def stake(_: Words, nets: Sequence[Money], *, has_open_payment: bool) -> Iterator[Markup]:
    """The reader's balances in the group that the line before has named."""
    for net in nets[:MOST_NAMED]:
        if net.minor < 0:
            yield _("You owe {amount} there.", amount=_.money(-net))
        else:
            yield _("You are owed {amount} there.", amount=_.money(net))
    if has_open_payment:
        yield _("A payment of yours is still open there.")


def still_on(_: Words, request: ErasureRequest) -> Screen:
    return Screen(_("The erasure is still on. To stop it, tap below."), _keep(_, request))


def kept(_: Words, title: str) -> Screen:
    return Screen(_("✅ The erasure is off. The books of <b>{title}</b> stay.", title=title))


def stopped(_: Words, who: Names, event: ErasureStopped) -> Markup:
    asker = who.mention(event.request.requested_by)
    if event.by_restore:
        return _(
            "{asker}, my records were restored from a backup, so I won’t erase the books. "
            "Say /erase again if you still want that.",
            asker=asker,
        )
    if event.stopped_by is None:
        return _("{asker}, something new was recorded, so I won’t erase the books.", asker=asker)
    if event.stopped_by == event.request.requested_by:
        return _("{name} has called the erasure off. The books stay.", name=who(event.stopped_by))
    return _(
        "{asker}, {name} has stopped the erasure. The books stay.",
        asker=asker,
        name=who(event.stopped_by),
    )


def erased(_: Words) -> Screen:
    return Screen(_("🗑 These books have been erased."))


def farewell(_: Words) -> Screen:
    return Screen(_("🗑 I have erased this group’s books, as asked. /start begins new ones."))


def _last_day(_: Words, request: ErasureRequest) -> Markup | None:
    return _("⏰ <b>Less than a day is left.</b>") if request.reminded else None


def _keep(_: Words, request: ErasureRequest) -> list[list[InlineKeyboardButton]]:
    return [[button(_("✋ Stop: keep the books"), "keep_books", request.id)]]


def explain(_: Words, refusal: erasure.ErasureRefusal, group: Group) -> Markup:
    match refusal:
        case erasure.NoErasureWaiting():
            return _("There is nothing to stop: no such erasure is waiting.")
        case erasure.NotYoursToStop():
            return _("Only a member, an admin or someone with a balance here can stop it.")
    raise NotImplementedError(refusal)

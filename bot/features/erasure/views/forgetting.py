"""Messages about /forgetme."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED
from bot.delivery.outbound.screen import Screen, button, lines, plain
from bot.features.erasure.views.erasure import stake
from bot.features.payments.views.tasks import purpose
from bot.language.catalogs import Words, day_and_time
from domain.core.model.groups import Group
from domain.erasure.model.erasure import Obstacles


@dataclass(frozen=True, slots=True)
class GroupStatus:
    """One of the person's groups."""

    title: str
    group: Group
    obstacles: Obstacles


def offer(_: Words, statuses: Sequence[GroupStatus], seen: int) -> Screen:
    """`seen` is a checksum of the groups that it names, so that a tap acts on no others."""
    free = _titles(_, statuses)
    text = lines(
        _("<b>Shall I forget you?</b> This can’t be undone."),
        _("I’ll delete your pay details."),
        _(
            "In {groups} I’ll remove your name and Telegram id, and you’ll share no new expenses. "
            "The amounts stay, under “Anonymous”.",
            groups=free,
        )
        if free
        else None,
        *_staying(_, statuses),
    )
    buttons = [button(_("🗑 Forget me"), "forget_me", seen), button(_("Never mind"), "forget_not")]
    return Screen(text, [buttons])


def has_changed(_: Words) -> Markup:
    return _("Something has changed since I asked. Please read it again.")


def done(_: Words, statuses: Sequence[GroupStatus]) -> Screen:
    free, staying = _titles(_, statuses), _staying(_, statuses)
    text = lines(
        _("✅ Your pay details are deleted.")
        if staying
        else _("✅ I have forgotten you: your pay details, your name and your Telegram id."),
        _("In {groups} your amounts are now anonymous.", groups=free) if free else None,
        *staying,
        "",
        _(
            "Messages already sent stay in Telegram, and my backups keep a copy until they expire. "
            "If you write to me or tap one of my buttons, I’ll meet you as someone new."
        ),
    )
    return Screen(text)


def alias(_: Words, number: int) -> str:
    return plain(_("Anonymous {number}", number=str(number)))


def left_the_group(_: Words, name: str, team_names: Sequence[str]) -> Markup:
    went = _(
        "Someone who was quits has asked me to forget them. They share no new expenses, and the "
        "books now call them “{name}”.",
        name=name,
    )
    renamed = (
        _("A team that had their name is now called <code>{team}</code>.", team=team)
        for team in team_names
    )
    return lines(went, *renamed)


def question_withdrawn(_: Words) -> Screen:
    return Screen(_("I have dropped this question, and recorded nothing. Please send it again."))


def _titles(_: Words, statuses: Sequence[GroupStatus]) -> Markup:
    return _.listed(Markup("<b>{}</b>").format(p.title) for p in statuses if not p.obstacles)


def _staying(_: Words, statuses: Sequence[GroupStatus]) -> list[Markup]:
    rows = [
        lines(
            Markup("<b>{}</b>").format(status.title), *(Markup("• ") + r for r in _why(_, status))
        )
        for status in statuses
        if status.obstacles
    ]
    if not rows:
        return []
    after = _("Once that is settled, send /forgetme again.")
    return [Markup(), _("I still need your name here:"), *rows, after]


def _why(_: Words, status: GroupStatus) -> Iterator[Markup]:
    obstacles = status.obstacles
    yield from stake(_, obstacles.nets, has_open_payment=obstacles.has_open_payment)
    if obstacles.must_leave_wallet:
        yield _("You share a wallet. <code>/wallet leave</code> shows what you would take along.")
    if obstacles.has_open_objection:
        yield _("Your <b>Not me</b> still waits for an answer.")
    if until := obstacles.undoable_until:
        moment = day_and_time(_, status.group, until)
        yield _("A payment or write-off can be undone until {moment}.", moment=moment)
    for title in obstacles.bill_titles[:MOST_NAMED]:
        yield _("The bill “{title}” is still open.", title=title)
    for each in obstacles.collections[:MOST_NAMED]:
        yield _(
            "You are on the list for {what}, which is still open.",
            what=purpose(_, each.is_pot, each.title),
        )
    for title in obstacles.schedule_titles[:MOST_NAMED]:
        yield _("You are part of “{title}”, which repeats.", title=title)

"""One person's nets in all their groups, and what waits for them there."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import page_arrows
from bot.chat.views.private import TITLE_CHARACTERS
from bot.delivery.outbound.screen import Screen, button, in_group, lines, shortened
from bot.features.payments.views.plan import yet_to_confirm
from bot.features.payments.views.tasks import buttons_for, how_to_pay, purpose
from bot.language.catalogs import Words
from domain.core.model.groups import Group
from domain.core.model.money import Money
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import Settlement, State

LINES_A_PAGE = 18


@dataclass(frozen=True, slots=True)
class GroupSummary:
    """One person's nets and tasks in one group."""

    group: Group
    title: str
    nets: Sequence[Money]
    # The payments that they say they made, still unconfirmed.
    claims: Sequence[Settlement]
    tasks: Sequence[Reminder]
    pay_url: str | None
    may_see_all: bool


def overview(_: Words, summaries: Sequence[GroupSummary], page: int) -> Screen:
    if not summaries:
        return Screen(_("You’re in no group of mine yet. Say /join in one, and it shows up here."))
    pages: list[list[Screen]] = [[]]
    for summary in sorted(summaries, key=lambda summary: (not summary.tasks, not summary.nets)):
        title = Screen(Markup("\n<b>{}</b>").format(shortened(summary.title, TITLE_CHARACTERS)))
        parts = _parts(_, summary)
        for part in parts:
            if len(pages[-1]) >= LINES_A_PAGE:
                pages.append([])
            if part is parts[0] or not pages[-1]:
                pages[-1].append(title)
            pages[-1].append(part)
    page = max(0, min(page, len(pages) - 1))
    rows = [row for part in pages[page] for row in part.buttons]
    arrows = page_arrows(_, "my_balances", page, len(pages))
    text = lines(_("<b>Your groups</b>"), *(part.text for part in pages[page]))
    return Screen(text, [*rows, arrows] if arrows else rows)


def _parts(_: Words, summary: GroupSummary) -> list[Screen]:
    """One screen for each line, with that line's buttons."""
    who = Names(summary.group.roster)
    nets = [
        _("You are owed <b>{amount}</b>", amount=_.money(net))
        if net.minor > 0
        else _("You owe <b>{amount}</b>", amount=_.money(-net))
        for net in summary.nets
    ]
    parts = [Screen(text) for text in nets or [_("You’re quits.")]]
    parts += (Screen(yet_to_confirm(_, who, claim)) for claim in summary.claims)
    for task in summary.tasks:
        rows = buttons_for(_, who, task)
        if task is summary.tasks[-1] and summary.pay_url:
            rows.append(how_to_pay(_, summary.pay_url))
        parts.append(Screen(_task(_, who, task), rows))
    if summary.may_see_all:
        everyones = button(f"👥 {shortened(summary.title, TITLE_CHARACTERS)}", "balance", 0)
        parts[-1] = Screen(parts[-1].text, [*parts[-1].buttons, [everyones]])
    return [in_group(summary.group.id, part) for part in parts]


def _task(_: Words, who: Names, task: Reminder) -> Markup:
    facts = {"name": who(task.about_id), "amount": _.money(task.amount)}
    if line := task.line:
        return _(
            "→ Pay {name} {amount} for {what}", **facts, what=purpose(_, line.is_pot, line.title)
        )
    match task.settlement and task.settlement.state:
        case None:
            return _("→ Pay {name} {amount}", **facts)
        case State.REQUESTED:
            return _("→ {name} asks you for {amount}", **facts)
        case State.DISPUTED:
            return _("→ {name} has not received your {amount}", **facts)
    return _("→ Has {amount} from {name} arrived?", **facts)

"""The one card of a collection or a pot, and the call to its organiser."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import GREEN, RED, Row, Screen, button, in_rows, lines, sentences
from bot.features.expenses.views.card import in_small_print
from bot.features.payments.views.tasks import PAY_LINES, how_to_pay, purpose
from bot.language.catalogs import Words
from domain.collections.model.collections import Checklist, Line, Status
from domain.core.model.money import Money
from domain.payments.model.settlements import Settlement, State

# With the longest names, more would not fit in one message.
_UNSETTLED = (Status.UNPAID, Status.WAITING, Status.DISPUTED)
LINES_A_PAGE = 40
# The call has a button for each.
MOST_CALLED = 30


class Menu(IntEnum):
    """Buttons in chats hold these numbers."""

    NONE = 0
    MORE = 1
    CASH = 2
    DISPUTE = 3
    UNDO = 4


@dataclass(frozen=True, slots=True)
class CollectionCard:
    _: Words
    who: Names
    checklist: Checklist
    pay_url: str
    menu: Menu = Menu.NONE
    page: int = 0

    def draw(self) -> Screen:
        _, checklist = self._, self.checklist
        if not checklist.lines:
            return Screen(lines(Markup("<s>{}</s>").format(self._headline()), _("Taken back.")))
        headline = Markup(" · ").join(filter(None, [self._headline(), self._notes()]))
        text = lines(headline, *self._rows(), self._summary())
        return Screen(text, [row for row in self._buttons() if row], hints=self._hints())

    @property
    def _pages(self) -> list[list[Line]]:
        return in_rows(self.checklist.lines, LINES_A_PAGE)

    @property
    def _place(self) -> int:
        return max(0, min(self.page, len(self._pages) - 1))

    @property
    def _shown(self) -> list[Line]:
        return self._pages[self._place]

    def _headline(self) -> Markup:
        _, collection = self._, self.checklist.collection
        name, amount = self.who(collection.organiser_id), _.money(collection.each)
        facts = {"name": name, "amount": amount, "title": collection.title}
        if collection.is_pot and collection.title:
            return _("🍯 {name} keeps a pot for {title}: <b>{amount}</b> each", **facts)
        if collection.is_pot:
            return _("🍯 {name} keeps a pot: <b>{amount}</b> each", **facts)
        if collection.title:
            return _("📋 {name} collects <b>{amount}</b> each for {title}", **facts)
        return _("📋 {name} collects <b>{amount}</b> each", **facts)

    def _rows(self) -> list[Markup]:
        """Those who have paid the usual amount share a row, as do those who owe it or claim it."""
        each = self.checklist.collection.each
        usual: dict[str, list[str]] = {"✅": [], "⬜": []}
        others, claims = [], []
        for line in self._shown:
            if line.status is Status.WAITING:
                assert line.claim is not None
                claims.append(line.claim)
            elif line.status is Status.UNPAID and not line.paid.minor and line.left == each:
                usual["⬜"].append(self.who(line.member_id))
            elif line.status not in _UNSETTLED and line.came_in == each:
                usual["✅"].append(self.who(line.member_id))
            else:
                others.append(self._row(line))
        rows = [
            Markup("{} {}").format(mark, ", ".join(names)) for mark, names in usual.items() if names
        ]
        return [*rows, *_say_paid(self._, self.who, claims), *others]

    def _row(self, line: Line) -> Markup:
        _ = self._
        name = self.who(line.member_id)
        match line.status:
            case Status.DISPUTED:
                return _(
                    "✋ {name}: {amount} has not arrived", name=name, amount=_.money(line.left)
                )
            case Status.UNPAID if line.paid.minor:
                return _("⬜ {name}: {amount} still to pay", name=name, amount=_.money(line.left))
            case Status.UNPAID:
                mark, amount = "⬜", line.left
            case _:
                mark, amount = "✅", line.came_in
        return Markup("{} {}: {}").format(mark, name, _.money(amount))

    def _summary(self) -> Markup:
        _, checklist = self._, self.checklist
        collection = checklist.collection
        facts = {"amount": _.money(checklist.came_in), "total": _.money(checklist.due)}
        if collection.is_pot:
            figures = pot_figures(_, self.who, checklist)
        elif checklist.is_running and checklist.is_complete and checklist.lines[1:]:
            figures = _("🎉 Everyone has paid: {total} in all.", **facts)
        else:
            figures = _("In so far: {amount} of {total}.", **facts)
        if not checklist.is_running:
            rest = _("What is still owed either way is in /settle.")
            if checklist.is_void:
                return sentences(_("Taken back."), rest)
            return sentences(_("Closed."), figures, rest if not collection.is_pot else None)
        return sentences(figures, self._how_to_pay())

    def _hints(self) -> dict[str, Markup]:
        _, checklist = self._, self.checklist
        hint = _("To spend it: <code>/add 30 tram from the pot</code>")
        return (
            {"from the pot": hint} if checklist.collection.is_pot and checklist.is_running else {}
        )

    def _how_to_pay(self) -> Markup | None:
        _, checklist = self._, self.checklist
        if not checklist.to_pay:
            return None
        name = self.who(checklist.collection.organiser_id)
        holder_ids = {self.who.roster.holder_id(line.member_id) for line in checklist.to_pay}
        has_wallets = len(holder_ids) < len(checklist.to_pay)
        return sentences(
            _("Send {name} the money, then tap <b>I paid</b>.", name=name),
            _("One tap covers everyone in your wallet.") if has_wallets else None,
        )

    def _notes(self) -> Markup | None:
        _, checklist = self._, self.checklist
        notes: list[str] = [f"#{n}" for n in checklist.numbers if not checklist.collection.is_pot]
        if count := len(self._pages[1:]):
            notes.append(_("Page {page} of {pages}", page=self._place + 1, pages=count + 1))
        return in_small_print(notes)

    def _buttons(self) -> list[Row]:
        """**I paid** stays in every menu, since everyone sees the menu that one person opens."""
        _, checklist = self._, self.checklist
        collection, rows = checklist.collection, list[Row]()
        if checklist.is_running and not checklist.is_complete:
            pay = button(_("💸 I paid"), PAY_LINES, collection.id, collection.version)
            rows.append([pay, *how_to_pay(_, self.pay_url)])
        if self.menu is not Menu.NONE:
            return [*rows, *self._menu(), [self._opens(_("‹ Back"), Menu.NONE)]]
        if checklist.claims and not self._pages[1:]:
            rows.append([_confirm_all(_, checklist, checklist.claims)])
        last = []
        if checklist.is_running and collection.for_everyone:
            last.append(button(_("🙋 I'm in"), "collect_in", collection.id))
        if checklist.to_pay:
            last.append(button(_("🙅 Not me"), "collect_out", collection.id))
        if self._more():
            last.append(self._opens(_("More…"), Menu.MORE))
        turns = ((_("‹ Back"), self._place - 1), (_("More ›"), self._place + 1))
        arrows = [self._opens(label, Menu.NONE, to) for label, to in turns if self._has_page(to)]
        return [*rows, last, arrows]

    def _has_page(self, page: int) -> bool:
        return 0 <= page < len(self._pages)

    def _opens(self, label: str, menu: Menu, page: int | None = None) -> InlineKeyboardButton:
        place = self._place if page is None else page
        return button(label, "collect_menu", self.checklist.collection.id, menu.value, place)

    def _menu(self) -> Sequence[Row]:
        match self.menu:
            case Menu.CASH:
                return in_rows(self._to_tick_off(), 2)
            case Menu.DISPUTE:
                return in_rows(self._to_dispute(), 2)
            case Menu.UNDO:
                return in_rows(self._to_undo(), 2)
        return [[each] for each in self._more()]

    def _more(self) -> list[InlineKeyboardButton]:
        _, checklist = self._, self.checklist
        menus = (
            (_("💵 Tick off cash…"), Menu.CASH, self._to_tick_off()),
            (_("✋ Dispute…"), Menu.DISPUTE, self._to_dispute()),
            (_("↩️ Undo a payment…"), Menu.UNDO, self._to_undo()),
        )
        offered = [self._opens(label, menu) for label, menu, buttons in menus if buttons]
        if checklist.collection.is_pot and checklist.is_running:
            offered.append(button(_("🔒 Close the pot"), "collect_close", checklist.collection.id))
        elif checklist.to_pay:
            label = _("🔒 Close, and move the rest to the plan")
            offered.append(button(label, "collect_close", checklist.collection.id))
        return offered

    def _to_tick_off(self) -> list[InlineKeyboardButton]:
        collection = self.checklist.collection
        return [
            button(
                f"💵 {self.who.on_button(line.member_id)} {self._.money(line.left)}",
                "collect_cash",
                *(collection.id, line.member_id, line.left.minor),
            )
            for line in self._shown
            if line.is_to_pay and collection.is_open
        ]

    def _to_dispute(self) -> list[InlineKeyboardButton]:
        return [_dispute(self._, self.who, line.claim) for line in self._shown if line.claim]

    def _to_undo(self) -> list[InlineKeyboardButton]:
        """Each line's latest payment. The payments' own rules say who may, and for how long."""
        _, offered = self._, []
        for line in self._shown:
            for payment in line.payments[-1:]:
                name, seen = self.who.on_button(line.member_id), (payment.id, payment.version)
                if payment.state is State.MARKED_PAID:
                    offered.append(button(_("✖️ Cancel: {name}", name=name), "cancel", *seen))
                elif payment.is_unanswerable(self.who.roster):
                    offered.append(button(_("✖️ Cancel: {name}", name=name), "withdraw", *seen))
                elif payment.state is State.CONFIRMED and not payment.reversed:
                    offered.append(button(_("↩️ Undo: {name}", name=name), "undo", *seen))
        return offered


def pot_figures(_: Words, who: Names, pot: Checklist) -> Markup:
    left = pot.in_the_pot
    facts = {"came_in": _.money(pot.came_in), "spent": _.money(pot.spent)}
    facts |= {"left": _.money(abs(left)), "name": who(pot.collection.organiser_id)}
    if left.minor < 0:
        return _("Came in: {came_in}. Spent: {spent}. {name} has advanced <b>{left}</b>.", **facts)
    if pot.collection.is_open:
        return _("Came in: {came_in}. Spent: {spent}. Should be left: <b>{left}</b>.", **facts)
    return _("Came in: {came_in}. Spent: {spent}. Left over: <b>{left}</b>.", **facts)


def call(_: Words, who: Names, checklist: Checklist) -> Screen:
    """It is redrawn as claims come and go, so the organiser is notified once for them all."""
    collection, claims = checklist.collection, checklist.claims
    shown = claims[:MOST_CALLED]
    organiser_id = who.roster.adult_id(collection.organiser_id)
    text = lines(
        _(
            "🔔 {name}, has this money for {what} arrived?",
            name=who.mention(organiser_id),
            what=what_for(_, checklist),
        ),
        *_say_paid(_, who, shown),
        _("More are waiting. They show here once these are answered.") if claims != shown else None,
    )
    disputes = in_rows((_dispute(_, who, claim) for claim in shown), 2)
    return Screen(text, [[_confirm_all(_, checklist, shown)], *disputes])


def call_answered(_: Words, checklist: Checklist) -> Screen:
    return Screen(
        _("✓ These payments for {what} are dealt with.", what=what_for(_, checklist)), removes=True
    )


def what_for(_: Words, checklist: Checklist) -> str:
    return purpose(_, checklist.collection.is_pot, checklist.collection.title)


def total_of(amounts: Sequence[Money]) -> Money:
    return sum(amounts[1:], amounts[0])


def _say_paid(_: Words, who: Names, claims: Sequence[Settlement]) -> list[Markup]:
    alike: dict[Money, list[str]] = {}
    for claim in claims:
        alike.setdefault(claim.amount, []).append(who(claim.payer_id))
    return [
        _("⏳ {names}: each says {amount} is paid", names=", ".join(names), amount=_.money(amount))
        if names[1:]
        else _("⏳ {name}: says {amount} is paid", name=names[0], amount=_.money(amount))
        for amount, names in alike.items()
    ]


def _confirm_all(
    _: Words, checklist: Checklist, shown: Sequence[Settlement]
) -> InlineKeyboardButton:
    amount = _.money(total_of([claim.amount for claim in shown]))
    label = _("✅ Confirm all: {amount}", amount=amount)
    return button(
        label,
        "collect_confirm",
        checklist.collection.id,
        checklist.attempts[shown[-1].id],
        style=GREEN,
    )


def _dispute(_: Words, who: Names, claim: Settlement) -> InlineKeyboardButton:
    action = "dispute" if claim.state is State.MARKED_PAID else "never_came"
    label = _("✋ Dispute {name}", name=who.on_button(claim.payer_id))
    return button(label, action, claim.id, claim.version, style=RED)

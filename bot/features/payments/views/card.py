"""A settlement's card, with only the buttons that apply."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import GREEN, RED, Row, Screen, button, in_rows, lines
from bot.features.payments.views.notices import facts_of, nobody_can_answer
from bot.features.payments.views.tasks import how_to_pay
from bot.language.catalogs import Words, day_and_time
from domain.core.model.groups import Group
from domain.core.model.ledger import Kind
from domain.core.model.money import Money
from domain.payments.model.settlements import LateReceipt, Settlement, State

MOST_EXPIRED_NAMED = 3

_STYLES = {"confirm": GREEN, "late": GREEN, "dispute": RED, "never_came": RED}


@dataclass(frozen=True)
class SettlementCard:
    _: Words
    group: Group
    settlement: Settlement
    # An expired claim's successor, or the expired claims beside an open settlement.
    related: Sequence[Settlement] = ()
    # The payment or write-off that closed a request.
    cause: Kind | None = None
    # The payer's net and the recipient's, just after a confirmation.
    nets: tuple[Money, Money] | None = None
    # Shown again on request, which must not ping anyone a second time.
    again: bool = False
    # Where the payer finds the recipient's payment details.
    pay_url: str | None = None

    def draw(self) -> Screen:
        match self.settlement.state:
            case State.REQUESTED:
                return self._requested()
            case State.MARKED_PAID:
                return self._claimed()
            case State.DISPUTED:
                return self._disputed()
            case State.CONFIRMED:
                return self._confirmed()
            case State.EXPIRED if self.settlement.late_receipt:
                return self._expired_claim()
        return self._ended()

    def _requested(self) -> Screen:
        _, facts = self._, self._facts()
        text = lines(
            _("🙏 {recipient} asks {payer} for <b>{amount}</b>.", **facts),
            self._answered_by(self.settlement.changed_by, self.settlement.recipient_id),
            *self._earlier_claims(),
            _("{turn}, tap <b>I paid</b> once you have sent it.", **facts),
            self._who_stands_in(),
        )
        return Screen(text, self._unpaid_buttons())

    def _claimed(self) -> Screen:
        _, facts, transfer = self._, self._facts(), self.settlement.transfer
        text = lines(
            _("💸 {payer} says they paid {recipient} <b>{amount}</b>.", **facts),
            self._answered_by(self.settlement.changed_by, self.settlement.payer_id),
            _("That is more than was owed.") if transfer and transfer.excess_minor else None,
            *self._earlier_claims(),
            _(
                "{turn}, did it arrive? Confirm to count it, or reply with the part that did.",
                **facts,
            ),
            self._who_stands_in(),
        )
        answers = [
            self._button(_("✅ Confirm"), "confirm"),
            self._button(_("✋ Dispute"), "dispute"),
            self._button(_("Cancel"), "cancel"),
        ]
        rows = [answers]
        # A claim that was taken for a repeat may have been a second payment.
        if self.again or any(claim.successor_id for claim in self.related):
            rows.append([self._button(_("One more payment"), "one_more")])
        return Screen(text, rows)

    def _disputed(self) -> Screen:
        _, facts, note = self._, self._facts(), self.settlement.note
        text = lines(
            _("✋ {recipient} has not received <b>{amount}</b> from {payer}.", **facts),
            _("Note: <i>{note}</i>", note=note) if note else None,
            self._answered_by(self.settlement.changed_by, self.settlement.recipient_id),
            _(
                "{turn}, please check, then tap <b>I paid</b> again. "
                "{recipient}, if it turns up, confirm.",
                **facts,
            ),
            self._who_stands_in(),
        )
        part = self._button(_("Only a part arrived"), "part")
        add_note = [] if note else [self._button(_("Add a note"), "note")]
        return Screen(text, [*self._unpaid_buttons(), [part, *add_note]])

    def _confirmed(self) -> Screen:
        _, facts, settlement = self._, self._facts(), self.settlement
        if settlement.reversed:
            return Screen(
                lines(
                    _("↩️ <s>{payer} paid {recipient} {amount}.</s>", **facts),
                    _("Undone by {actor}, so it no longer counts.", **facts),
                )
            )
        text = lines(
            _("✅ {payer} paid {recipient} <b>{amount}</b>.", **facts),
            self._automatic()
            or self._answered_by(settlement.changed_by, settlement.recipient_id)
            or _("Confirmed by {recipient}.", **facts),
            *self._overshoot(),
        )
        return Screen(text, [[self._button(_("↩️ Undo"), "undo")]])

    def _expired_claim(self) -> Screen:
        _, facts, settlement = self._, self._facts(), self.settlement
        said = _(
            "⌛ {payer} said on {day} that they paid {recipient} <b>{amount}</b>.",
            day=self._day_of(settlement),
            **facts,
        )
        received = [self._button(_("✅ Received after all"), "late")]
        match settlement.late_receipt:
            case LateReceipt.AWAITED:
                text = lines(
                    said,
                    _("It was not confirmed in time, so it does not count yet.", **facts),
                    _("{payer} won’t be asked for it again until {recipient} answers.", **facts),
                    self._who_stands_in(),
                )
                never_came = self._button(_("✋ It never came"), "never_came")
                others = [never_came, self._button(_("Ask again"), "claim_again")]
                if settlement.is_unanswerable(self.group.roster):
                    others.append(self._button(_("Cancel"), "withdraw"))
                return Screen(text, [received, others])
            case LateReceipt.OFFERED if settlement.successor_id:
                text = lines(said, _("{payer} has since said so again, on a newer card.", **facts))
            case LateReceipt.DENIED:
                text = lines(
                    said,
                    _("{recipient} says it never came, so it is still to pay.", **facts),
                    self._answered_by(settlement.changed_by, settlement.recipient_id),
                )
            case LateReceipt.USED:
                return Screen(self._received_late(said))
            case LateReceipt.UNDONE:
                return Screen(
                    lines(said, _("It was confirmed and then undone, so it does not count."))
                )
            case LateReceipt.WITHDRAWN:
                return Screen(lines(Markup("<s>{}</s>").format(said), _("Taken back.")))
            case _other:
                text = lines(said, _("It was not confirmed in time, so it does not count yet."))
        return Screen(text, [received])

    def _received_late(self, said: Markup) -> Markup:
        _, amount = self._, self.settlement.amount
        counted = self.related[0].amount if self.related else amount
        if counted == amount:
            return _("✅ {payer}’s {amount} reached {recipient} after all.", **self._facts())
        return lines(said, _("It was confirmed as a payment of {amount}.", amount=_.money(counted)))

    def _ended(self) -> Screen:
        _, facts = self._, self._facts()
        if self.settlement.state is State.EXPIRED:
            reason = _("Nothing happened for a long time, so I closed it. Any debt still stands.")
        elif self.cause is Kind.PAYMENT:
            reason = _("{recipient} has received the money, so I closed this request.", **facts)
        elif self.cause is Kind.WRITE_OFF:
            reason = _("{recipient} has forgiven it, so I closed this request.", **facts)
        elif self.settlement.changed_by is None:
            reason = _("Nothing is left to pay between them, so I closed it.")
        else:
            reason = _("Cancelled by {actor}.", **facts)
        return Screen(lines(_("<s>{amount} from {payer} to {recipient}</s>", **facts), reason))

    def _earlier_claims(self) -> list[Markup]:
        """A note on each of the pair's expired claims."""
        _, settlement, notes = self._, self.settlement, []
        for claim in self.related[-MOST_EXPIRED_NAMED:]:
            facts = {**self._facts(), "amount": _.money(claim.amount), "day": self._day_of(claim)}
            if claim.successor_id == settlement.id:
                note = _(
                    "It takes the place of the {amount} said to be paid on {day}. "
                    "If it was a second payment, {payer} can tap <b>One more payment</b>.",
                    **facts,
                )
            elif settlement.state is State.MARKED_PAID:
                note = _("That is besides the {amount} said to be paid on {day}.", **facts)
            else:
                note = _(
                    "{payer} says they paid {amount} on {day}, not confirmed. "
                    "That needn’t be sent again.",
                    **facts,
                )
            notes.append(note)
        return notes

    def _day_of(self, claim: Settlement) -> str:
        return self._.day(self.group.day_of(claim.claimed_at or claim.changed_at))

    def _unpaid_buttons(self) -> list[Row]:
        _ = self._
        offered = [
            self._button(_("💸 I paid"), "pay"),
            *how_to_pay(_, self.pay_url),
            self._button(_("Confirm it came"), "confirm"),
            self._button(_("Cancel"), "cancel"),
        ]
        # A phone cuts the labels of four in a row.
        return [*in_rows(offered, 2 if self.pay_url else 3)]

    def _button(self, label: Markup, action: str) -> InlineKeyboardButton:
        seen = self.settlement.id, self.settlement.version
        return button(label, action, *seen, style=_STYLES.get(action))

    def _facts(self) -> dict[str, str]:
        who, settlement = Names(self.group.roster), self.settlement
        turn_id = settlement.turn[0]
        return {
            **facts_of(self._, who, settlement),
            "turn": who.adults(self._, turn_id, mention=not self.again),
            "actor": who(settlement.changed_by) if settlement.changed_by else "",
        }

    def _answered_by(self, actor_id: int | None, party_id: int) -> Markup | None:
        _, who = self._, Names(self.group.roster)
        if actor_id is None or actor_id == party_id:
            return None
        return _("{name} answered for {guest}.", name=who(actor_id), guest=who(party_id))

    def _who_stands_in(self) -> Markup | None:
        _, who = self._, Names(self.group.roster)
        if self.settlement.is_unanswerable(who.roster):
            return nobody_can_answer(_, who, self.settlement)
        if not (stand_ins := self.settlement.stand_ins(self.group.roster)):
            return None
        return _(
            "{guest} is a guest, so these can answer for them: {names}.",
            guest=who(who.roster.successor(self.settlement.turn[0]).id),
            names=who.listed(_, (member.id for member in stand_ins), most=5),
        )

    def _automatic(self) -> Markup | None:
        _, transfer = self._, self.settlement.transfer
        if not (transfer and transfer.automatic and transfer.settles_at):
            return None
        return _(
            "Confirmed automatically. {recipient}, if it doesn’t arrive, undo it by {moment}.",
            recipient=Names(self.group.roster).mention(self.settlement.recipient_id),
            moment=day_and_time(_, self.group, transfer.settles_at),
        )

    def _overshoot(self) -> list[Markup]:
        """A live hold always captures, so a debt that has shrunk since now runs the other way."""
        if self.nets is None:
            return []
        _, facts = self._, self._facts()
        payer_net, recipient_net = self.nets
        notes = []
        if payer_net.minor > 0:
            facts["extra"] = _.money(payer_net)
            notes.append(_("{payer} has paid more than was due, and is now owed {extra}.", **facts))
        if recipient_net.minor < 0:
            facts["extra"] = _.money(-recipient_net)
            notes.append(_("{recipient} got more than was due, and now owes {extra}.", **facts))
        return notes

"""From what was typed to a payment: with whom, in which currency, and how much."""

from dataclasses import dataclass

from bot.chat.contexts import MemberContext
from bot.chat.interruptions import Question, Rejected
from bot.features.payments.handlers.instructions import refuse_instructions
from bot.features.payments.handlers.questions import answered_attempt
from bot.features.payments.views import questions as view
from bot.features.payments.views.questions import Purpose
from bot.features.people.views.settings import currency_first
from bot.language.commands.payment import PaymentReading, read_payment
from domain.core.model.actors import Role
from domain.core.model.ledger import Kind
from domain.core.model.members import Member
from domain.core.model.money import Currency, Money
from domain.payments.model.balances import Balances
from domain.payments.model.matching import AlreadyCounted
from domain.payments.model.refusals import NothingToPay, PaymentToSelf
from domain.payments.model.settlements import OPEN_STATES, State
from domain.payments.service import balances, payments, plans
from domain.payments.service.payments import Payment
from domain.payments.service.plans import Plan
from domain.people.service import members

_REPORTERS: dict[Purpose, Role] = {State.MARKED_PAID: Role.PAYER, State.CONFIRMED: Role.RECIPIENT}


async def payment_of(ctx: MemberContext, to: Purpose) -> Payment:
    """The speaker is the payer of a claim, and the recipient of anything else."""
    refuse_instructions(ctx, to)
    reading = read_payment(ctx.incoming.typed, ctx.parse_context)
    standing = await balances.current(ctx.tx)
    plan = {} if reading.figure else await plans.current(ctx.tx, standing, keep=False)
    defaults = _Defaults(ctx, to, reading, standing, plan)
    # A bare /forgive in a reply must give no money away.
    is_unnamed = to is Kind.WRITE_OFF and not reading.person
    other = None if is_unnamed else await other_party(ctx, reading)
    if other is None:
        return defaults.chosen_by_button()
    if other == ctx.me:
        raise PaymentToSelf
    payment = defaults.with_member(other.id)
    if reading.figure:
        return payment
    counted = await _maybe_meant(ctx, to, payment, standing)
    # `/paid @ana for the pizza` may be far less than all that is owed.
    if reading.has_remark or counted:
        question = view.is_it_all(ctx.words, ctx.group, to, other.id, payment.amount, counted)
        ctx.choose("all", *question)
    return payment


async def _maybe_meant(
    ctx: MemberContext, to: Purpose, payment: Payment, standing: Balances
) -> AlreadyCounted | None:
    """A report that answers a card of its amount is not about another payment."""
    parties = payment.payer_id, payment.recipient_id
    reporter = _REPORTERS.get(to)
    if not reporter or any(known.amount == payment.amount for known in standing.between(*parties)):
        return None
    counted = await payments.maybe_meant(ctx.tx, payment, reporter)
    return AlreadyCounted(*parties, payment.amount, counted) if counted else None


async def other_party(ctx: MemberContext, reading: PaymentReading) -> Member | None:
    """Whoever is named, or else the author of the message that is replied to."""
    author = ctx.incoming.replied.author if ctx.incoming.replied else None
    person = reading.person or (author.as_newcomer if author else None)
    return await members.identify(ctx.tx, person) if person else None


@dataclass(frozen=True)
class _Defaults:
    ctx: MemberContext
    to: Purpose
    reading: PaymentReading
    standing: Balances
    plan: Plan

    def chosen_by_button(self) -> Payment:
        ctx = self.ctx
        offers = [
            (member.id, amount)
            for member in ctx.tx.roster
            for currency in self._open_currencies(member.id)
            if self.reading.currency in (None, currency)
            for amount in self._offers(member.id, currency)
        ]
        if not offers:
            raise Rejected(view.with_nobody(ctx.words, self.to))
        answer = ctx.choose("with", *view.with_whom(ctx.words, ctx.names, self.to, offers))
        member_id, code, minor = answer.split()
        return Payment(*self._pair(int(member_id)), ctx.tx.money(int(minor), code))

    def with_member(self, other_id: int) -> Payment:
        amount = self._amount(other_id, self.reading.currency or self._currency(other_id))
        if amount is None:
            raise NothingToPay(*self._pair(other_id))
        return Payment(*self._pair(other_id), amount)

    def _pair(self, other_id: int) -> tuple[int, int]:
        me = self.ctx.me.id
        return (me, other_id) if self.to is State.MARKED_PAID else (other_id, me)

    def _open_currencies(self, other_id: int) -> list[Currency]:
        pair = self._pair(other_id)
        known = [s for s in self.standing.between(*pair) if s.is_open]
        known += self.standing.unconfirmed_between(*pair)
        amounts = [*self.standing.payable(*pair), *(s.amount for s in known)]
        return sorted({amount.currency for amount in amounts})

    def _currency(self, other_id: int) -> Currency:
        ctx = self.ctx
        possible = self._open_currencies(other_id)
        if not possible and self.reading.figure is None:
            raise NothingToPay(*self._pair(other_id))
        in_use = {*self.standing.positions, *filter(None, [ctx.group.currency])}
        possible = possible or sorted(in_use)
        if not possible:
            raise Rejected(currency_first(ctx.words))
        # An answer stands even if it is no longer on offer: another currency would be a guess.
        if answer := ctx.incoming.answers.get("currency"):
            return ctx.tx.currencies[answer]
        if (attempt := answered_attempt(ctx)) and attempt.amount:
            return attempt.amount.currency
        if len(possible) > 1:
            raise Question("currency", *view.in_which_currency(ctx.words, possible))
        return possible[0]

    def _offers(self, other_id: int, currency: Currency) -> list[Money]:
        """A payer may also mean a claim of theirs that has expired."""
        amounts = [self._amount(other_id, currency)]
        if self.to is State.MARKED_PAID and not self.reading.figure:
            claims = self.standing.unconfirmed_between(*self._pair(other_id))
            amounts += (claim.amount for claim in claims if claim.amount.currency == currency)
        return list(dict.fromkeys(filter(None, amounts)))

    def _amount(self, other_id: int, currency: Currency) -> Money | None:
        """What was typed, else what is open, else what the plan says, else the most that fits."""
        if self.reading.figure:
            return self.reading.figure.money(currency, self.ctx.parse_context)
        pair = self._pair(other_id)
        # A new request is for what is owed now, unless a claim is in its way.
        states = (State.MARKED_PAID,) if self.to is State.REQUESTED else OPEN_STATES
        known = [s.amount for s in self.standing.between(*pair) if s.state in states]
        expired = [s.amount for s in reversed(self.standing.unconfirmed_between(*pair))]
        lines = [
            line for line in self.plan.get(currency, ()) if (line.payer, line.recipient) == pair
        ]
        left = [*(Money(line.minor, currency) for line in lines), *self.standing.left_to_pay(*pair)]
        amounts = {
            State.MARKED_PAID: [*known, *left, *expired],
            State.CONFIRMED: [*known, *expired, *left],
            State.REQUESTED: [*known, *left],
            Kind.WRITE_OFF: [*left, *self.standing.payable(*pair)],
        }[self.to]
        return next((amount for amount in amounts if amount.currency == currency), None)

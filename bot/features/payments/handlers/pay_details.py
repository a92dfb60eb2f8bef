"""/payto, and showing the details to someone who has a payment to make."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.chat import questions
from bot.chat.contexts import ChatContext, GroupContext, MemberContext
from bot.chat.groups import groups_of
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.runtime import Runtime
from bot.chat.views.private import heading
from bot.delivery.outbound.mail import Posted
from bot.delivery.outbound.messages import Attachment
from bot.features.payments.views import pay_details as view
from bot.features.payments.views.pay_links import pay_link
from bot.language.commands.instructions import Verb
from bot.language.commands.payto import (
    ibans_in,
    read_bic,
    read_holder,
    read_payto,
    split_instruction,
)
from bot.language.text.typed import Typed
from domain.core.model.actors import Actor, UserActor
from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.payments.model.balances import Balances
from domain.payments.model.payto import Missing, PayTo, SavedPayTo
from domain.payments.model.reminders import Reminder
from domain.payments.service import pay_details

# What follows /start in the two links that lead to the private chat.
SET_DETAILS = "payto"
SEE_DETAILS = "pay_"

_MOST_SHOWN = 10


async def link_to_details(ctx: GroupContext, recipient_ids: Iterable[int]) -> str | None:
    """None unless a recipient has saved details. Access is checked when the link is opened."""
    if await pay_details.any_saved(ctx.tx, recipient_ids):
        return details_url(ctx)
    return None


def details_url(ctx: GroupContext) -> str:
    return _deep_link(ctx.runtime, f"{SEE_DETAILS}{ctx.group.id}")


async def lead_to_private(ctx: MemberContext) -> None:
    url = _deep_link(ctx.runtime, SET_DETAILS)
    screen = view.only_in_private(ctx.words, url, was_typed=bool(ctx.incoming.typed.text))
    # Not as a reply, which would quote the details.
    ctx.mail.posted.append(Posted(screen, replace(ctx.reply_address, reply_to=None)))


async def set_details(ctx: ChatContext) -> None:
    if ctx.incoming.typed.text:
        await _handle_text(ctx, ctx.incoming.typed.text)
    else:
        await show_own(ctx)


async def show_own(ctx: ChatContext) -> None:
    details = await _own(ctx)
    if details and not ctx.incoming.answers:
        ctx.reply(view.own(ctx.words, details))
    else:
        await ask_for_details(ctx)


async def ask_for_details(ctx: ChatContext) -> None:
    if "details" not in ctx.incoming.answers:
        raise Prompt(view.ask(ctx.words), "details")
    await _handle_text(ctx, ctx.incoming.answers["details"])


async def complete_details(ctx: ChatContext) -> None:
    details = await _own(ctx)
    answers = ctx.incoming.answers
    if details is None or details.missing is None:
        return await _show_saved(ctx)
    if (typed := answers.get(details.missing)) is None:
        return await _save(ctx, details)
    if split_instruction(typed, ctx.words.language)[0]:
        return await _show_saved(ctx)
    if details.missing is Missing.BIC:
        holder, bic = details.holder, read_bic(typed)
    elif ibans_in(typed):
        return await _handle_text(ctx, typed)
    else:
        holder, bic = read_holder(typed), details.bic or ""
    if holder is None:
        raise Rejected(view.ask_for_holder(ctx.words))
    parts = details.scheme, details.address, holder, bic, details.note or ""
    return await _save(ctx, PayTo.checked(*parts))


async def remove_details(ctx: ChatContext) -> None:
    await pay_details.change_own(ctx.connection, UserActor(ctx.speaker.user_id), None)
    ctx.show(view.removed(ctx.words))


async def show_to_payer(ctx: ChatContext, group_id: str) -> None:
    """The payments that the speaker has to make in that group."""
    for group_ctx, me in await groups_of(ctx, only=group_id):
        current, debts = await pay_details.for_payer(group_ctx.tx, Actor(me.id, ctx.incoming.key))
        if debts:
            totals = _totals_not_covered(current, [debt for debt, _ in debts])
            shown = [_instructions(ctx, group_ctx, totals, *each) for each in debts[:_MOST_SHOWN]]
            ctx.mail.heading = heading(group_ctx.chat.title)
            return _show(ctx, group_ctx.group, shown, rest=len(debts) - len(shown))
    return ctx.reply(view.nothing_to_pay(ctx.words))


async def _own(ctx: ChatContext) -> PayTo | None:
    return await pay_details.own(ctx.connection, UserActor(ctx.speaker.user_id))


async def _handle_text(ctx: ChatContext, typed: str) -> None:
    verb, typed = split_instruction(typed, ctx.words.language)
    if verb in (Verb.REMOVE, Verb.OFF, Verb.RESET) and not ctx.incoming.answers:
        return await remove_details(ctx)
    if verb:
        # In answer to "How do you want to be paid?", a cancel keeps what is saved.
        return await (_show_saved(ctx) if ctx.incoming.answers else show_own(ctx))
    # In a thread, since the first IBAN loads the bank registry.
    return await _save(ctx, await asyncio.to_thread(read_payto, typed))


async def _save(ctx: ChatContext, details: PayTo) -> None:
    """Save at once, and then ask for what is missing."""
    await pay_details.change_own(ctx.connection, UserActor(ctx.speaker.user_id), details)
    if details.missing is None:
        return ctx.reply(view.own(ctx.words, details))
    incoming = replace(
        ctx.incoming, route="complete_payto", typed=Typed(""), arguments=(), answers={}
    )
    prompt = Prompt(view.ask_for_missing(ctx.words, details), details.missing)
    return await questions.prompt(replace(ctx, incoming=replace(incoming, is_edit=False)), prompt)


async def _show_saved(ctx: ChatContext) -> None:
    details = await _own(ctx)
    ctx.reply(view.own(ctx.words, details) if details else view.removed(ctx.words))


def _show(ctx: ChatContext, group: Group, shown: Sequence[view.Instructions], rest: int) -> None:
    """A QR code is a photo with its own caption. The others share one message."""
    for each in shown:
        if each.qr_png:
            code = Attachment("photo", "pay.png", each.qr_png)
            ctx.reply(view.for_payer(ctx.words, group, [each]), attachment=code)
    if (others := [each for each in shown if not each.qr_png]) or rest:
        ctx.reply(view.for_payer(ctx.words, group, others, rest))


def _totals_not_covered(current: Balances, debts: Sequence[Reminder]) -> dict[Currency, Money]:
    """What the payer owes in all, in each currency where these payments come to less."""
    totals = {}
    for debt in debts:
        currency = debt.amount.currency
        owed = current.left_in_all(debt.member_id, currency)
        listed_minor = sum(each.amount.minor for each in debts if each.amount.currency == currency)
        if listed_minor < owed.minor:
            totals[currency] = owed
    return totals


def _instructions(
    ctx: ChatContext,
    group_ctx: GroupContext,
    totals: Mapping[Currency, Money],
    debt: Reminder,
    saved: SavedPayTo | None,
) -> view.Instructions:
    owed = totals.get(debt.amount.currency)
    if saved is None:
        return view.Instructions(debt, owed)
    terms = saved.details, debt.amount, group_ctx.chat.title
    link = ctx.fetcher.get(repr(terms), partial(asyncio.to_thread, pay_link, *terms))
    is_recent = saved.is_recent(group_ctx.tx.now)
    changed_on = group_ctx.group.day_of(saved.changed_at) if is_recent else None
    return view.Instructions(debt, owed, saved.details, link, changed_on)


def _deep_link(runtime: Runtime, payload: str) -> str:
    return f"https://t.me/{runtime.bot.username}?start={payload}"

"""/payto, and showing the details to someone who has a payment to make."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from bot.chat import questions
from bot.chat.contexts import Exchange, Occasion, Turn
from bot.chat.interruptions import Prompt, Rejected
from bot.chat.my_groups import groups_of
from bot.chat.routes import routes
from bot.chat.runtime import Runtime
from bot.chat.views.screen import in_group
from bot.delivery.outbound.mail import Posted
from bot.delivery.outbound.messages import Attachment
from bot.features.payments.views import pay_details as view
from bot.features.payments.views.pay_links import pay_link
from bot.language.commands.bank_accounts import ibans_in, read_bic, read_holder
from bot.language.commands.instructions import Verb
from bot.language.commands.payto import read_payto, split_instruction
from bot.language.text.typed import Typed
from domain.payments.model.payto import Missing, PayTo, SavedPayTo
from domain.payments.model.reminders import Reminder
from domain.payments.service import pay_details

# What follows /start in the two links that lead to the private chat.
SET_DETAILS = "payto"
SEE_DETAILS = "pay_"

_MOST_SHOWN = 10


async def link_to_details(occasion: Occasion, recipient_ids: Iterable[int]) -> str | None:
    """None unless one of them has saved any. The link itself grants nothing."""
    if await pay_details.any_saved(occasion.work, recipient_ids):
        return _deep_link(occasion.runtime, f"{SEE_DETAILS}{occasion.group.id}")
    return None


@routes.command("payto")
async def lead_to_private(turn: Turn) -> None:
    url = _deep_link(turn.runtime, SET_DETAILS)
    screen = view.only_in_private(turn.words, url, was_typed=bool(turn.said.typed.text))
    # Not as a reply, which would quote the details.
    turn.mail.posted.append(Posted(screen, replace(turn.reply_address, reply_to=None)))


@routes.command("payto", private=True)
async def set_details(exchange: Exchange) -> None:
    if exchange.said.typed.text:
        await _save(exchange, exchange.said.typed.text)
    else:
        await show_own(exchange)


async def show_own(exchange: Exchange) -> None:
    details = await pay_details.own(exchange.connection, exchange.speaker.user_id)
    if details and not exchange.said.answers:
        exchange.reply(view.own(exchange.words, details))
    else:
        await ask_for_details(exchange)


@routes.tap("change_payto", private=True)
async def ask_for_details(exchange: Exchange) -> None:
    if "details" not in exchange.said.answers:
        raise Prompt(view.ask(exchange.words), "details")
    await _save(exchange, exchange.said.answers["details"])


@routes.tap("complete_payto", private=True)
async def complete_details(exchange: Exchange) -> None:
    details = await pay_details.own(exchange.connection, exchange.speaker.user_id)
    answers = exchange.said.answers
    if details is None or details.missing is None:
        return await _show_saved(exchange)
    if (typed := answers.get(details.missing)) is None:
        return await _keep(exchange, details)
    if split_instruction(typed, exchange.words.language)[0]:
        return await _show_saved(exchange)
    if details.missing is Missing.BIC:
        holder, bic = details.holder, read_bic(typed)
    elif ibans_in(typed):
        return await _save(exchange, typed)
    else:
        holder, bic = read_holder(typed), details.bic or ""
    if holder is None:
        raise Rejected(view.ask_for_holder(exchange.words))
    parts = details.scheme, details.address, holder, bic, details.note or ""
    return await _keep(exchange, PayTo.checked(*parts))


@routes.tap("drop_payto", private=True)
async def remove_details(exchange: Exchange) -> None:
    await pay_details.change(exchange.connection, exchange.speaker.user_id, None)
    exchange.show(view.removed(exchange.words))


async def show_to_payer(exchange: Exchange, group_id: str) -> None:
    """A message for each payment that the speaker has to make in that group."""
    for occasion, me in await groups_of(exchange, only=group_id):
        if debts := await pay_details.for_payer(occasion.work, me.id):
            for debt, saved in debts[:_MOST_SHOWN]:
                _show_debt(exchange, occasion, debt, saved)
            return
    exchange.reply(view.nothing_to_pay(exchange.words))


async def _save(exchange: Exchange, typed: str) -> None:
    verb, typed = split_instruction(typed, exchange.words.language)
    if verb in (Verb.REMOVE, Verb.OFF, Verb.RESET) and not exchange.said.answers:
        return await remove_details(exchange)
    if verb:
        # In answer to "How do you want to be paid?", a cancel keeps what is saved.
        is_answer = bool(exchange.said.answers)
        return await (_show_saved(exchange) if is_answer else show_own(exchange))
    # The first IBAN loads the banks' registry.
    return await _keep(exchange, await asyncio.to_thread(read_payto, typed))


async def _keep(exchange: Exchange, details: PayTo) -> None:
    """They are saved at once, and what is missing is asked for afterwards."""
    await pay_details.change(exchange.connection, exchange.speaker.user_id, details)
    if details.missing is None:
        return exchange.reply(view.own(exchange.words, details))
    said = replace(exchange.said, route="complete_payto", typed=Typed(""), arguments=(), answers={})
    prompt = Prompt(view.ask_for_missing(exchange.words, details), details.missing)
    return await questions.prompt(replace(exchange, said=replace(said, is_edit=False)), prompt)


async def _show_saved(exchange: Exchange) -> None:
    details = await pay_details.own(exchange.connection, exchange.speaker.user_id)
    exchange.reply(view.own(exchange.words, details) if details else view.removed(exchange.words))


def _show_debt(
    exchange: Exchange, occasion: Occasion, debt: Reminder, saved: SavedPayTo | None
) -> None:
    words, group, who = exchange.words, occasion.group, occasion.names
    if saved is None:
        return exchange.reply(in_group(group.id, view.none_saved(words, who, debt)))
    terms = saved.details, debt.amount, occasion.chat.title
    link = exchange.outside.get(repr(terms), partial(asyncio.to_thread, pay_link, *terms))
    changed_on = group.day_of(saved.changed_at) if saved.is_recent(occasion.work.now) else None
    screen = view.for_payer(words, who, debt, saved.details, link, changed_on)
    code = Attachment("photo", "pay.png", link.qr_png) if link.qr_png else None
    return exchange.reply(in_group(group.id, screen), attachment=code)


def _deep_link(runtime: Runtime, payload: str) -> str:
    return f"https://t.me/{runtime.bot.username}?start={payload}"

"""/nudge, and the sweep that sends scheduled reminders."""

from collections import defaultdict
from collections.abc import Sequence

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import Rejected
from bot.chat.runtime import Runtime
from bot.chat.sweeps import sweep_groups
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound.mail import Address, Posted
from bot.features.payments.handlers.buttons import take_step
from bot.features.payments.handlers.cards import show_unconfirmed, subject_of
from bot.features.payments.handlers.pay_details import link_to_details
from bot.features.payments.handlers.payments import other_party
from bot.features.payments.handlers.settle import pay_debt
from bot.features.payments.views import reminders as view
from bot.features.people.views.settings import pause_usage
from bot.language.catalogs import words_in
from bot.language.commands.instructions import Word, read_switch
from bot.language.commands.payment import Instruction, instructions_in, read_payment
from bot.language.text.vocabulary import ENGLISH
from domain.core.model.actors import Actor
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import State
from domain.payments.service import reminders


async def nudge(ctx: MemberContext) -> None:
    if read_switch(ctx.incoming.typed, ctx.parse_context, Word.REMINDERS) is not None:
        raise Rejected(pause_usage(ctx.words))
    instructions = instructions_in(ctx.incoming.typed, ctx.parse_context)
    if Instruction.TAKE_BACK in instructions:
        raise Rejected(pause_usage(ctx.words))
    if instructions & {Instruction.NOT_MADE, Instruction.LATER, Instruction.SHOW}:
        raise Rejected(view.only_at_once(ctx.words))
    reading = read_payment(ctx.incoming.typed, ctx.parse_context)
    other = await other_party(ctx, reading)
    spared = None
    if Instruction.EXCEPT in instructions and reading.person:
        other, spared = None, other
    possible = await reminders.possible(ctx.tx, ctx.me.id, other.id if other else None)
    wanted = [each for each in possible if not spared or each.member_id != spared.id]
    if other and not wanted:
        if await show_unconfirmed(ctx, other.id):
            return
        raise Rejected(view.nothing_to_remind_of(ctx.words, ctx.names, other.id))
    if not wanted:
        raise Rejected(view.nobody_to_remind(ctx.words))
    if not (other or spared or reading.everyone):
        member_ids = list(dict.fromkeys(reminder.member_id for reminder in wanted))
        chosen = int(ctx.choose("whom", *view.ask_whom(ctx.words, ctx.names, member_ids)))
        wanted = [reminder for reminder in wanted if reminder.member_id == chosen]
    if in_private := await send(ctx, await reminders.nudge(ctx.tx, ctx.actor, wanted)):
        news = view.sent_in_private(ctx.words, ctx.names, in_private)
        ctx.reply(news, is_aside=True, is_remark=True)


async def pay_own_debt(ctx: MemberContext, recipient_id: int, code: str, marks: str) -> None:
    """The button that one person's debtors share. It never claims an amount that was not seen."""
    recipient = ctx.tapped_member(recipient_id)
    debts = await _debts_to(ctx, recipient.id, code, ctx.me.id)
    if not debts:
        raise Rejected(view.nothing_to_pay(ctx.words, ctx.names, recipient.id))
    debt = debts[0]
    if "due" in ctx.incoming.answers or not view.was_shown(marks, debt):
        ctx.choose("due", *view.ask_if_paid(ctx.words, ctx.names, debt))
    await _pay(ctx, debt)


async def pay_guests_debt(ctx: MemberContext, recipient_id: int, code: str) -> None:
    recipient, roster = ctx.tapped_member(recipient_id), ctx.tx.roster
    debts = await _debts_to(ctx, recipient.id, code)
    debts = [debt for debt in debts if roster.successor(debt.member_id).is_guest]
    if not debts:
        raise Rejected(view.no_guest_owes(ctx.words, ctx.names, recipient.id))
    chosen = ctx.choose("guest", *view.ask_which_guest(ctx.words, ctx.names, debts))
    await _pay(ctx, next(debt for debt in debts if view.answer_for_debt(debt) == chosen))


async def answer_own_claim(ctx: MemberContext) -> None:
    """The button that a reminder's claims share."""
    if not (claims := await reminders.claims_to_answer(ctx.tx, ctx.me.id)):
        raise Rejected(view.nothing_to_answer(ctx.words))
    chosen = ctx.choose("claim", *view.ask_which_arrived(ctx.words, ctx.names, claims))
    to, claim_id, version = chosen.split()
    await take_step(State(to), ctx, int(claim_id), int(version))


async def _debts_to(
    ctx: MemberContext, recipient_id: int, code: str, payer_id: int | None = None
) -> list[Reminder]:
    tasks = await reminders.possible(ctx.tx, recipient_id, payer_id)
    return [t for t in tasks if t.is_to_pay and not t.line and t.amount.currency.code == code]


async def _pay(ctx: MemberContext, debt: Reminder) -> None:
    if (asked := debt.settlement) and asked.amount == debt.amount:
        await take_step(State.MARKED_PAID, ctx, asked.id, asked.version)
    else:
        code, minor = debt.amount.currency.code, debt.amount.minor
        await pay_debt(ctx, debt.member_id, debt.about_id, code, minor)


async def send_due_reminders(runtime: Runtime) -> None:
    await sweep_groups(runtime, reminders.groups_due, _send_due)


async def _send_due(ctx: GroupContext) -> None:
    await send(ctx, await reminders.take_due(ctx.tx, Actor.system()))


async def send(ctx: GroupContext, due_now: Sequence[Reminder]) -> list[int]:
    """In private where possible, else in the group. Returns who was reminded in private."""
    by_chat: defaultdict[Chat | None, list[Reminder]] = defaultdict(list)
    for reminder in due_now:
        by_chat[await _private_chat(ctx, reminder.member_id)].append(reminder)
    for chat, its_reminders in by_chat.items():
        for together in view.in_messages(ctx.names, its_reminders):
            ctx.mail.posted.append(await _message(ctx, together, chat))
    return [theirs[0].member_id for chat, theirs in by_chat.items() if chat]


async def _private_chat(ctx: GroupContext, member_id: int) -> Chat | None:
    user_id = ctx.tx.roster.successor(member_id).user_id
    chat = await chats.find(ctx.tx.connection, user_id) if user_id else None
    return chat if chat and chat.reachable else None


async def _message(ctx: GroupContext, together: list[Reminder], private: Chat | None) -> Posted:
    who, first = ctx.names, together[0].settlement
    url = await link_to_details(ctx, (each.about_id for each in together if each.is_to_pay))
    in_group = Posted(
        view.message(ctx.group_words, who, together, url),
        ctx.group_address,
        beside=subject_of(first) if first and len(together) == 1 else None,
    )
    if private is None:
        return in_group
    words = words_in(private.language or ENGLISH)
    screen = view.message(words, who, together, url)
    return Posted(screen, Address(private.id), otherwise=in_group)

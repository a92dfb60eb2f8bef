"""/wallet."""

from hashlib import sha256

from bot.chat import hints
from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import Rejected
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Choice
from bot.features.payments.views import wallets as view
from bot.language.commands.wallets import read_wallet
from domain.payments.model.wallets import InvitationChanged, Parting, WalletLeft
from domain.payments.service import balances, wallets
from domain.people.service import membership


async def wallet(ctx: MemberContext) -> None:
    reading = read_wallet(ctx.incoming.typed, ctx.parse_context)
    if reading.is_leaving:
        named = await membership.identify(ctx.tx, ctx.actor, *reading.people) or [ctx.me]
        if len(named) > 1:
            raise Rejected(view.one_at_a_time(ctx.words))
        await _leave(ctx, named[0].id)
    elif reading.people:
        await wallets.invite(ctx.tx, ctx.actor, reading.people)
    else:
        await list_wallets(ctx, 0)


async def list_wallets(ctx: MemberContext, page: int) -> None:
    ctx.show(view.overview(ctx.words, ctx.names, await balances.current(ctx.tx), page))


async def agree(ctx: MemberContext, invitation_id: int) -> None:
    await wallets.agree(ctx.tx, ctx.actor, invitation_id)


async def decline(ctx: MemberContext, invitation_id: int) -> None:
    await wallets.decline(ctx.tx, ctx.actor, invitation_id)


async def draw_invitation(ctx: GroupContext, events: list[InvitationChanged]) -> None:
    [event], who, current = events, ctx.names, await balances.current(ctx.tx)
    subject = Subject("wallet", event.invitation.id)
    card = view.invitation(ctx.group_words, who, event, current)
    if event.is_new:
        ctx.tell(card, subject=subject)
        return
    codes = await hints.take(ctx.tx.connection, ctx.chat.id, card)
    ctx.redraw(subject, lambda _: hints.showing(view.invitation(_, who, event, current), codes))
    if isinstance(ctx, MemberContext) and ctx.tapped_message_id is None:
        ctx.reply(view.answer_noted(ctx.words))


async def tell_of_leaving(ctx: GroupContext, events: list[WalletLeft]) -> None:
    for event in events:
        ctx.tell(view.left(ctx.group_words, ctx.names, event.parting))


async def _leave(ctx: MemberContext, leaver_id: int) -> None:
    # Taken before the figures are read, so that they cannot change between the yes and the leaving.
    ctx.tx.require_exclusive_lock()
    parting = await wallets.parting(ctx.tx, ctx.actor, leaver_id)
    text, label = view.ask_to_leave(ctx.words, ctx.names, parting, leaver_id, ctx.me.id)
    ctx.choose("leave wallet", text, [Choice(label, _digest(parting))])
    await wallets.leave(ctx.tx, ctx.actor, leaver_id)


def _digest(parting: Parting) -> str:
    """A yes holds only for the figures that were shown. If they change, it is asked again."""
    parties = [*parting.alone.items(), (sorted(parting.staying_ids), parting.staying_nets)]
    shown = (f"{who}:{[f'{n.minor}{n.currency.code}' for n in nets]}" for who, nets in parties)
    return sha256(" ".join(shown).encode()).hexdigest()[:12]

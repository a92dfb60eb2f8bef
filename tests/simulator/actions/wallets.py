"""Households form and part."""

from functools import partial

from tests.simulator import wording
from tests.simulator.actions.catalogue import action
from tests.simulator.actions.typing import mention
from tests.simulator.model import wallets
from tests.simulator.moves import Happens


@action(2)
def join_a_wallet(books, random):
    sender, invited = random.choice(books.current_users), random.choice(books.current)
    member, together = books.members[invited], [*books.wallet(sender), invited]
    # Someone who is only an @username so far could not tap.
    is_absent = member.has_username and not member.on_telegram
    if invited == sender or invited in books.wallets or is_absent or len(together) > 3:
        return None
    outsiders = [name for name in books.current_users if name not in together]
    if not (member.on_telegram or outsiders):
        return None
    tapper = invited if member.on_telegram else random.choice(outsiders)

    async def perform(stage):
        card = await stage.people[sender].says(f"/wallet {mention(books, invited)}")
        if (await stage.people[tapper].taps(card, wording.JOIN_THE_WALLET)).show_alert:
            await stage.people[sender].taps(card, wording.NO)

    rule = partial(wallets.join, sender=sender, invited=invited)
    return Happens(f"{sender} invites {invited} to a wallet, and {tapper} taps", perform, rule)


@action(0.4)
def leave_a_wallet(books, random):
    who = random.choice(books.current_users)
    if who not in books.wallets:
        return None

    async def perform(stage):
        question = await stage.people[who].says("/wallet leave")
        if question.buttons:
            await stage.people[who].taps(question, wording.LEAVE_THE_WALLET)

    return Happens(f"{who} leaves their wallet", perform, partial(wallets.leave, name=who))

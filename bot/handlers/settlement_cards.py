"""Posting and redrawing settlements' cards, and telling whoever's turn it is."""

from dataclasses import replace

from bot.conversation.routes import routes
from bot.conversation.turn import Occasion, Turn
from bot.delivery.cards import Subject
from bot.views import settlement_news
from bot.views.settlement_card import SettlementCard
from domain.model.events import SettlementChanged, SettlementRestated
from domain.model.settlements import Settlement, State


def subject_of(settlement: Settlement) -> Subject:
    return Subject("settlement", settlement.id)


@routes.announces(SettlementChanged)
async def draw_cards(occasion: Occasion, events: list[SettlementChanged]) -> None:
    # Several steps in one transaction are one piece of news.
    changes: dict[int, SettlementChanged] = {}
    for event in events:
        first = changes.get(event.after.id, event)
        changes[event.after.id] = replace(event, before=first.before)
    for change in changes.values():
        _announce(occasion, change)


@routes.announces(SettlementRestated)
async def show_again(occasion: Occasion, events: list[SettlementRestated]) -> None:
    words = occasion.group_words
    for settlement in (event.settlement for event in events):
        if settlement.is_open:
            card = SettlementCard(words, occasion.group, settlement, again=True)
            occasion.tell(card.draw(), subject=subject_of(settlement))
        else:
            news = settlement_news.counted_once(words, occasion.names, settlement)
            occasion.tell(news, beside=subject_of(settlement))


def _announce(occasion: Occasion, change: SettlementChanged) -> None:
    before, after, words = change.before, change.after, occasion.group_words
    subject = subject_of(after)
    card = SettlementCard(words, occasion.group, after, (change.payer_net, change.recipient_net))
    if before.state is State.NEW:
        return occasion.tell(card.draw(), subject=subject)

    occasion.redraw(subject, lambda _: replace(card, _=_).draw())
    news = settlement_news.notice(words, occasion.names, before, after)
    is_answer = isinstance(occasion, Turn) and occasion.said.route.startswith("/")
    if news is None and is_answer and after.state is State.CONFIRMED:
        news = settlement_news.counted_once(words, occasion.names, after)
    return occasion.tell(news, beside=subject) if news else None

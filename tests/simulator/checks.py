"""Holding the bot against the model after a step."""

import re

from tests.simulator import wording
from tests.simulator.model.outcomes import Refused
from tests.simulator.model.roles import is_unanswerable
from tests.simulator.moves import Says

_SETTLEMENT_BUTTONS = [
    wording.I_PAID,
    wording.CONFIRM,
    wording.DISPUTE,
    wording.CANCEL,
    wording.UNDO,
    wording.RECEIVED_AFTER_ALL,
    wording.NEVER_CAME,
    wording.ASK_AGAIN,
]


def agree(what, *, model, bot):
    assert model == bot, f"{what}:\n  model {model}\n  bot   {bot}"


def nonzero(amounts):
    return {key: amount for key, amount in sorted(amounts.items()) if amount}


def check_tables(books, tables):
    agree("settlements", model=len(books.settlements), bot=len(tables.settlements))
    for number, settlement in books.settlements.items():
        expected = {
            "payer": settlement.payer,
            "recipient": settlement.recipient,
            "currency": settlement.currency,
            "amount": settlement.amount,
            "state": settlement.state,
            "is_reversed": settlement.is_reversed,
            "trail": list(settlement.trail),
            "transfers": [[each.amount, each.state] for each in settlement.transfers],
        }
        found = {key: tables.settlements[number][key] for key in expected}
        agree(f"settlement {number}", model=expected, bot=found)

    agree("expenses", model=list(books.expenses), bot=sorted(tables.expenses))
    for number, expense in books.expenses.items():
        row = tables.expenses[number]
        terms = expense.terms
        sides = ({}, {}) if expense.is_void else (terms.paid, expense.shares)
        agree(
            f"expense {number}",
            model=(str(terms.day), terms.currency, terms.total, *map(nonzero, sides)),
            bot=(
                row["day"],
                row["currency"],
                row["total"],
                nonzero(row["paid"]),
                nonzero(row["shares"]),
            ),
        )

    agree("nets", model=nonzero(books.nets), bot=nonzero(tables.nets))
    agree("overpay limits", model=nonzero(books.overpay), bot=nonzero(tables.overpay))
    agree("refused transfers", model=books.refused_transfers, bot=tables.refused_transfers)
    agree("wallets", model=set(map(frozenset, books.wallets.values())), bot=tables.wallets)
    agree("current members", model=sorted(books.current), bot=sorted(tables.current))


def check_reply(stage, move, stops, *, taps_are_answered):
    """`stops` holds what stopped the model, if anything, each time the move was made."""
    if taps_are_answered:
        for tap, stop in zip(stage.taps, stops, strict=False):
            assert tap.answered.is_set(), "A tap was never answered"
            if isinstance(stop, Refused):
                assert tap.show_alert, "A refused tap got no alert"
                assert tap.text, "A refused tap's alert gives no reason"
    if isinstance(move, Says):
        assert stage.touched, "A command got no answer"


def check_told(stage, books):
    # A later Not me redraws the notice of the first, which called the same people.
    joined = [card for card in stage.touched if re.search(" says? #", card.text)]
    mentioned = {user_id for card in [*stage.sent, *joined] for user_id in card.mentions}
    for name in books.told:
        if books.members[name].on_telegram:
            assert stage.people[name].id in mentioned, f"No new message mentions {name}"


def check_cards(stage, before, books, tables):
    """Also keeps each new version, so that it can be tapped later."""
    for kind, old, new in [
        ("settlement", before.settlements, books.settlements),
        ("expense", before.expenses, books.expenses),
    ]:
        for number, subject in new.items():
            is_unchanged = number in old and old[number].faces == subject.faces
            if is_unchanged or not any(subject.faces):
                continue
            cards = [stage.card(each) for each in tables.cards.get((kind, number), [])]
            assert cards, f"{kind} {number} has no card"
            _keep(stage, kind, subject, cards[-1])
            for card in cards if kind == "settlement" else []:
                offered = [word for word in _SETTLEMENT_BUTTONS if word in " ".join(card.buttons)]
                expected = set(subject.buttons)
                if subject.is_awaited and is_unanswerable(books, subject):
                    expected.add(wording.CANCEL)
                agree(f"buttons of\n{card}\n", model=expected, bot=set(offered))


def check_questions(stage, before, books):
    asked = [card for card in stage.touched if wording.NEVER_MIND in card.buttons]
    expected = [
        question
        for number, question in books.questions.items()
        if number not in before.questions or before.questions[number].faces != question.faces
    ]
    agree("a question is asked", model=bool(expected), bot=bool(asked))
    for question in expected:
        _keep(stage, "question", question, asked[-1])
        if not question.asked.offers_more:
            agree("the answers on offer", model=len(question.faces[-1]), bot=len(asked[-1].buttons))


def check_offers(stage, before, books, tables):
    of_cards = {
        message_id
        for (kind, _), message_ids in tables.cards.items()
        if kind in ("settlement", "expense", "schedule")
        for message_id in message_ids
    }
    others = [card for card in stage.touched if card.buttons and card.id not in of_cards]
    # An earlier answer to /leave is redrawn with the repeating expense that it asked about.
    others = [card for card in others if card in stage.sent or "🔁" not in card.text]
    for offer in list(books.offers.values())[len(before.offers) :]:
        assert others, f"No message has the buttons {list(offer.rules)}"
        _keep(stage, offer.topic, offer, others[-1])


def _keep(stage, kind, subject, card):
    for label in subject.faces[-1]:
        card.button(label)
    stage.faces[kind, subject.number, len(subject.faces)] = card.snapshot()

"""Taps on settlements' cards and on questions: by anyone, and on any version."""

from datetime import timedelta
from functools import partial

from tests.simulator import wording
from tests.simulator.actions.catalogue import action
from tests.simulator.actions.typing import figure, predates_a_merge
from tests.simulator.model import payments, questions
from tests.simulator.model.machines import OPEN
from tests.simulator.moves import Happens, Taps

# How long a question is kept is the bot's choice, so old ones are left alone.
QUESTIONS_LAST = timedelta(days=8)


@action(8)
def tap_an_open_settlement(books, random):
    cards = [each for each in books.settlements.values() if each.state in OPEN or each.is_lapsed]
    return _tap_settlement(books, random, cards, stale=False)


@action(8)
def take_one_s_turn(books, random):
    cards = [each for each in books.settlements.values() if each.state in OPEN]
    if not cards:
        return None
    settlement = random.choice(cards)
    party, labels = settlement.payer, [wording.I_PAID]
    if settlement.state == "marked_paid":
        party, labels = settlement.recipient, [wording.CONFIRM, wording.DISPUTE, wording.DISPUTE]
    who = random.choice(books.adults(party) or books.users)
    return _tap(who, settlement, len(settlement.faces), random.choice(labels))


@action(3)
def tap_a_confirmed_settlement(books, random):
    cards = [each for each in books.settlements.values() if each.state == "confirmed"]
    return _tap_settlement(books, random, cards[-3:], stale=False)


@action(3)
def tap_a_stale_settlement(books, random):
    return _tap_settlement(books, random, list(books.settlements.values())[-6:], stale=True)


@action(1)
def say_a_part_arrived(books, random):
    claims = [
        each
        for each in books.settlements.values()
        if each.state in ("marked_paid", "disputed") and each.recipient in books.users
    ]
    if not claims:
        return None
    claim = random.choice(claims)
    who, version, part = claim.recipient, len(claim.faces), random.randint(1, claim.amount)

    async def perform(stage):
        card = stage.faces["settlement", claim.number, version]
        # A waiting claim's card has this button only if release 0.1.0 drew it.
        data = card.button(wording.CONFIRM)["callback_data"].replace("confirm", "part")
        await stage.people[who].taps(card, data=data)
        await stage.people[who].says(figure(claim.currency, part), reply_to=stage.chat.last)

    seen = {"number": claim.number, "version": version, "label": wording.PART_ARRIVED}
    rule = partial(payments.tap, who=who, part=part, **seen)
    return Happens(f"{who} says {part} of settlement {claim.number} arrived", perform, rule, who)


@action(30)
def answer_a_question(books, random):
    waiting = [question for question in _recent_questions(books) if question.is_open]
    if not waiting:
        return None
    question = random.choice([waiting[-1], *waiting])
    return _answer(random, question.who, question, len(question.faces))


@action(1)
def answer_out_of_turn(books, random):
    if not (recent := _recent_questions(books)):
        return None
    question = random.choice(recent)
    version = random.randint(1, len(question.faces))
    return _answer(random, random.choice(books.users), question, version)


def _tap_settlement(books, random, settlements, *, stale):
    if not settlements:
        return None
    settlement = random.choice(settlements)
    version = len(settlement.faces) - (random.randint(1, 2) if stale else 0)
    if version < 1 or not (labels := settlement.faces[version - 1]):
        return None
    parties = [name for name in (settlement.payer, settlement.recipient) if name in books.users]
    who = random.choice(2 * parties + books.users)
    return _tap(who, settlement, version, random.choice(labels))


def _tap(who, settlement, version, label):
    rule = partial(payments.tap, who=who, number=settlement.number, version=version, label=label)
    return Taps(who, "settlement", settlement.number, version, label, rule)


def _recent_questions(books):
    latest = list(books.questions.values())[-4:]
    return [
        each
        for each in latest
        if books.now - each.asked_at < QUESTIONS_LAST and not predates_a_merge(books, each.asked_at)
    ]


def _answer(random, who, question, version):
    *answers, never_mind = question.faces[version - 1]
    label = random.choice([*answers * 4, never_mind])
    rule = partial(questions.answer, who=who, number=question.number, version=version, label=label)
    return Taps(who, "question", question.number, version, label, rule)

"""After an upgrade: what is open is posted again, and a group begun too early is adopted."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from telegram.error import TelegramError

from bot.chat import drafts
from bot.chat import questions as asking
from bot.chat.announcing import announce
from bot.chat.contexts import Occasion, Turn
from bot.chat.drafts import Draft
from bot.chat.incoming import Said, Speaker
from bot.chat.membership import WELCOME
from bot.chat.routes import routes
from bot.chat.running import run_again
from bot.chat.upgrading import ChatUpgraded, YoungGroupFound
from bot.chat.views import error_messages
from bot.chat.views.screen import Screen
from bot.delivery.inbound.outside import Outside
from bot.delivery.outbound import cards, outbox
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.mail import Mail
from bot.delivery.outbound.messages import Letter
from bot.features.expenses.handlers.awaiting_currency import CURRENCY, run_what_was_kept
from bot.features.expenses.handlers.drafts import READING
from bot.features.expenses.views.not_me import ask_payer
from bot.features.payments.handlers.cards import post_again, subject_of
from bot.features.people.views.trips import card as trip_card
from bot.features.setup.handlers.welcome import redraw_welcome
from domain.core.model.events import Event, ExpensesRecorded
from domain.core.model.members import Member
from domain.merges.service import adoption
from domain.payments.store import settlements

# An older question has been let go, and asking it again would be noise.
STILL_ON_PEOPLES_MINDS = timedelta(days=2)
# Their numbers would mean other expenses in the older books.
_BY_NUMBER = ("/edit", "/void")


@routes.announces(ChatUpgraded)
async def post_open_cards_again(occasion: Occasion, events: list[ChatUpgraded]) -> None:
    [upgrade], work, chat_id = events, occasion.work, occasion.chat.id
    connection, group_id = work.connection, occasion.group.id
    unfinished = {subject_of(each): each for each in await settlements.unfinished(work)}
    since = work.now - STILL_ON_PEOPLES_MINDS
    questions = await drafts.letters(connection, group_id, upgrade.old_id, since)
    # Those that had not been sent yet have come along.
    known = await cards.of_subjects(connection, group_id, [*unfinished, *questions])
    already_here = {card.subject for card in known if card.chat_id == chat_id}

    for subject, settlement in unfinished.items():
        if subject not in already_here:
            await post_again(occasion, settlement)
    for subject, stored in questions.items():
        if subject not in already_here:
            letter = replace(Letter.from_json(stored), reply_to=None)
            await outbox.queue(connection, chat_id, letter, card_of=(group_id, subject))


@routes.announces(YoungGroupFound)
async def adopt_young_group(occasion: Occasion, events: list[YoungGroupFound]) -> None:
    [found], connection = events, occasion.work.connection
    young = await occasion.runtime.books.open(connection, found.group_id, exclusive=True)
    adopted = await adoption.adopt(
        occasion.work, young, partial(_is_admin, occasion, found.outside)
    )

    kept = [d for d in await drafts.waiting(connection, found.group_id) if _means_the_same(d)]
    await drafts.hand_over(connection, kept, occasion.group.id)
    open_bills = [Subject("bill", bill_id) for bill_id in adopted.open_bill_ids]
    still_good = [WELCOME, *open_bills, *(draft.subject for draft in kept)]
    await _retire_cards(occasion, found.group_id, still_good)
    occasion.tell(error_messages.books_are_joined(occasion.group_words))
    if adopted.refused:
        occasion.tell(error_messages.settings_stay(occasion.group_words))
    if adopted.has_trip:
        occasion.tell(trip_card(occasion.group_words, occasion.group, 0))
    redraw_welcome(occasion)
    await _announce_apart(occasion)
    for expense, member_id in adopted.objections:
        occasion.tell(ask_payer(occasion.group_words, occasion.names, expense, member_id))

    # A draft's readings name members by their ids in the younger books, so it is read again.
    for draft in (draft for draft in kept if draft.question == READING):
        if turn := _turn_of(occasion, found.outside, draft.said):
            await run_again(turn, draft.said.answering(READING, ""))
            await asking.close(turn, draft, Screen(error_messages.moved_to_old_books(turn.words)))

    waiting = await drafts.asking(connection, occasion.group.id, CURRENCY)
    currency = occasion.group.currency
    if currency and waiting and (turn := _turn_of(occasion, found.outside, waiting[0].said)):
        await run_what_was_kept(turn, currency)

    # It comes last, since anything recorded after it would stop it.
    if adopted.erasure_by:
        await _erase_again(occasion, found, adopted.erasure_by)


async def _erase_again(occasion: Occasion, found: YoungGroupFound, admin: Member) -> None:
    """More is at stake now, so it starts anew: the export, the notices and the seven days."""
    if admin.user_id is None:
        return
    # /erase would fail while Telegram cannot list the admins.
    _is_admin(occasion, found.outside, admin.user_id)
    chat, key = occasion.chat, f"erasure of group {found.group_id}"
    speaker = Speaker(admin.user_id, admin.name, admin.username)
    said = Said("/erase", speaker, chat.id, chat.thread_id, 0, occasion.work.now, key, key)
    if turn := _turn_of(occasion, found.outside, said):
        await run_again(turn, said.answering("erase", "erase"))


def _turn_of(occasion: Occasion, outside: Outside, said: Said) -> Turn | None:
    if said.speaker is None:
        return None
    return Turn(
        **vars(occasion),
        connection=occasion.work.connection,
        outside=outside,
        said=said,
        speaker=said.speaker,
        here=occasion.chat,
    )


def _is_admin(occasion: Occasion, outside: Outside, user_id: int) -> bool:
    """The books must be joined even while Telegram cannot say."""

    async def admin_ids() -> set[int]:
        with suppress(TelegramError):
            return await occasion.runtime.bot.get_admin_ids(occasion.chat.id)
        return set()

    return user_id == occasion.chat.added_by or user_id in outside.get("admins", admin_ids)


async def _announce_apart(occasion: Occasion) -> None:
    """Announced together, different people's expenses would share one card."""
    events = occasion.work.events
    recorded: list[list[Event]] = [
        [event] for event in events if isinstance(event, ExpensesRecorded)
    ]
    others = [event for event in events if not isinstance(event, ExpensesRecorded)]
    for together in [*recorded, others]:
        occasion.work.events = together
        await announce(occasion)


async def _retire_cards(occasion: Occasion, young_id: int, still_good: list[Subject]) -> None:
    connection = occasion.work.connection
    await cards.hand_over(connection, young_id, occasion.group.id, still_good)
    await outbox.withdraw_unsent_cards(connection, young_id)
    subjects = await cards.subjects_of(connection, young_id)
    moved = Screen(error_messages.moved_to_old_books(occasion.group_words))
    mail = Mail(young_id, redraws=dict.fromkeys(subjects, lambda _: moved))
    await mail.flush(connection, occasion.group_words)


def _means_the_same(draft: Draft) -> bool:
    route = draft.said.route
    return route.startswith("/") and route not in _BY_NUMBER

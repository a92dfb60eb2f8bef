"""/import: the preview, who is who, and the taps that write an import and take it back."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from telegram.error import BadRequest

from bot.chat.contexts import GroupContext, MemberContext
from bot.chat.interruptions import DeadButton, Prompt, Question, Rejected
from bot.chat.long_work import ProgressCard, take_a_slot
from bot.chat.views import error_messages
from bot.delivery.client import FileOutOfReach
from bot.delivery.outbound.screen import Screen
from bot.features.files.uploads import read_upload
from bot.features.files.views import imports as view
from bot.features.files.views import preview_menus, questions
from bot.features.files.views import refusals as wording
from bot.language.catalogs import LANGUAGES
from bot.language.text.vocabulary import Term, is_just
from domain.core.model import limits
from domain.core.model.refusals import Refusal
from domain.files.formats.contents import Contents
from domain.files.model.columns import ColumnRole, SheetColumn, reassigned
from domain.files.model.history import TODAY, YEAR, weight_key
from domain.files.model.imports import (
    ADD_ALL,
    EARLIER,
    Import,
    ImportFinished,
    ImportStage,
    ImportUndone,
    PersonMatch,
)
from domain.files.model.refusals import (
    FileIsGone,
    FileQuestion,
    FileTooLarge,
    GarbledText,
    UnknownFormat,
)
from domain.files.service import importing, previews, undoing

# From this size, reading is slow enough to need a message about it.
_LARGE_BYTES = 500_000
# An import this small does not queue behind long ones.
_QUICK_ROWS = 1000
_WEIGHT = re.compile(r"[0-9]{1,3}([.,][0-9]{1,2})?")


async def preview(ctx: MemberContext) -> None:
    incoming = ctx.incoming
    file = incoming.file or (incoming.replied and incoming.replied.file)
    if not file and is_just(incoming.typed.text, ctx.parse_context, Term.UNDO):
        latest = await previews.latest_done(ctx.tx)
        return ctx.reply(_card(ctx, latest) if latest else view.nothing_to_undo(ctx.words))
    if not file:
        raise Prompt(view.send_a_file(ctx.words))
    if file.kind != "document":
        raise UnknownFormat
    if (file.size or 0) > limits.IMPORT_BYTES:
        raise FileTooLarge
    answers = {TODAY: ctx.tx.today.isoformat(), **incoming.answers}
    contents = _contents(ctx, file.id, answers)
    return ctx.reply(_card(ctx, await previews.make(ctx.tx, ctx.actor, contents, file.id, answers)))


async def carry_out(ctx: MemberContext, import_id: int, version: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    # An older release may have shown a preview of a file that this one has asked about.
    if ctx.incoming.answers:
        return await _read_again(ctx, seen, seen.answers)
    contents = _contents(ctx, seen.file_id, seen.answers)
    if seen.survey.new_rows + seen.survey.replaced_rows > _QUICK_ROWS:
        take_a_slot(ctx.fetcher)
    progress = ProgressCard(ctx, partial(view.importing, ctx.words))
    await importing.carry_out(
        ctx.tx, ctx.actor, import_id, version=version, contents=contents, progress=progress
    )
    after = await previews.find(ctx.tx, import_id)
    if after.stage is ImportStage.PREVIEWED:
        ctx.toast, ctx.pop_up = view.look_again(ctx.words), True
    return ctx.show(_card(ctx, after))


async def undo(ctx: MemberContext, import_id: int, version: int) -> None:
    done = await previews.to_change(ctx.tx, ctx.actor, import_id, version, ImportStage.DONE)
    if done.survey.new_rows > _QUICK_ROWS:
        take_a_slot(ctx.fetcher)
    progress = ProgressCard(ctx, partial(view.undoing, ctx.words))
    await undoing.undo(ctx.tx, ctx.actor, import_id, version=version, progress=progress)
    # After /undo, the notice is the whole answer.
    if ctx.tapped_message_id:
        ctx.show(_card(ctx, await previews.find(ctx.tx, import_id)))


async def announce_finished(ctx: GroupContext, events: list[ImportFinished]) -> None:
    """After a tap, the preview becomes this card. The command line has left none to redraw."""
    for event in events:
        if event.actor_id is None:
            ctx.tell(view.card(ctx.group_words, ctx.names, event.done))


async def announce_undone(ctx: GroupContext, events: list[ImportUndone]) -> None:
    for event in events:
        name = ctx.names(event.actor_id) if event.actor_id else "Quits"
        ctx.tell(view.undone_by(ctx.group_words, name, event.undone))


async def cancel(ctx: MemberContext, import_id: int, version: int) -> None:
    seen = await previews.as_seen(ctx.tx, import_id, version)
    ctx.show(_card(ctx, await previews.cancel(ctx.tx, ctx.actor, seen)))


async def back_to_preview(ctx: MemberContext, import_id: int, version: int) -> None:
    ctx.show(_card(ctx, await previews.as_seen(ctx.tx, import_id, version)))


async def list_people(ctx: MemberContext, import_id: int, version: int, page: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    ctx.show(preview_menus.every_person(ctx.words, ctx.names, seen, page))


async def offer_members(
    ctx: MemberContext, import_id: int, version: int, place: int, page: int
) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    _match_at(seen, place)
    ctx.show(preview_menus.one_person(ctx.words, ctx.names, seen, place, page))


async def rematch(
    ctx: MemberContext, import_id: int, version: int, place: int, choice: int
) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    is_guest = choice in (preview_menus.GUEST, preview_menus.FORMER)
    if not is_guest and choice not in ctx.tx.roster:
        raise DeadButton
    match = replace(
        _match_at(seen, place),
        member_id=None if is_guest else choice,
        has_left=choice == preview_menus.FORMER,
    )
    ctx.show(_card(ctx, await previews.rematch(ctx.tx, ctx.actor, seen, match)))


async def list_columns(ctx: MemberContext, import_id: int, version: int, page: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    ctx.show(preview_menus.every_column(ctx.words, seen, page))


async def offer_roles(ctx: MemberContext, import_id: int, version: int, index: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    ctx.show(preview_menus.one_column(ctx.words, seen, _column_at(seen, index)))


async def reassign(ctx: MemberContext, import_id: int, version: int, index: int, role: str) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    if role not in list(ColumnRole):
        raise DeadButton
    column, shown = _column_at(seen, index), seen.survey.assumed.columns
    await _read_again(ctx, seen, reassigned(seen.answers, shown, column.index, ColumnRole(role)))


async def change_year(ctx: MemberContext, import_id: int, version: int, year: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    await _read_again(ctx, seen, {**seen.answers, YEAR: str(year)})


async def give_weight(ctx: MemberContext, import_id: int, version: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    key = weight_key(int(ctx.choose("whose", *view.whose_weight(ctx.words, seen))))
    if key not in ctx.incoming.answers:
        raise Prompt(view.ask_weight(ctx.words), key)
    if not _WEIGHT.fullmatch(ctx.incoming.answers[key]):
        raise Rejected(view.ask_weight(ctx.words))
    await _read_again(ctx, seen, seen.answers)


async def replace_earlier(ctx: MemberContext, import_id: int, version: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    await _read_again(ctx, seen, seen.answers, replaces_earlier=True)


async def add_every_row(ctx: MemberContext, import_id: int, version: int) -> None:
    seen = await previews.to_change(ctx.tx, ctx.actor, import_id, version)
    await _read_again(ctx, seen, {**seen.answers, EARLIER: ADD_ALL})


async def reject_encoding(ctx: MemberContext, import_id: int, version: int) -> None:
    await previews.cancel(ctx.tx, ctx.actor, await previews.as_seen(ctx.tx, import_id, version))
    ctx.show(wording.explain(ctx.words, GarbledText()))


async def _read_again(
    ctx: MemberContext, seen: Import, answers: Mapping[str, str], *, replaces_earlier: bool = False
) -> None:
    """If that raised a question, the new preview goes under the answer."""
    answers = {**answers, **ctx.incoming.answers}
    contents = _contents(ctx, seen.file_id, answers)
    revised = await previews.revise(
        ctx.tx, ctx.actor, seen, contents, answers, replaces_earlier=replaces_earlier
    )
    card = _card(ctx, revised)
    if not ctx.incoming.answers:
        return ctx.show(card)
    # A typed answer's message is not the preview, and cannot be redrawn.
    if ctx.tapped_message_id:
        ctx.reply(view.moved_down(ctx.words), edits=ctx.incoming.message_id)
    return ctx.reply(card)


def _column_at(seen: Import, index: int) -> SheetColumn:
    column = next((each for each in seen.survey.assumed.columns if each.index == index), None)
    if column is None:
        raise DeadButton
    return column


def _match_at(seen: Import, place: int) -> PersonMatch:
    if not 0 <= place < len(seen.matches):
        raise DeadButton
    return seen.matches[place]


def _card(ctx: MemberContext, shown: Import) -> Screen:
    return view.card(ctx.words, ctx.names, shown)


def _contents(ctx: MemberContext, file_id: str | None, answers: Mapping[str, str]) -> Contents:
    """The file stays with Telegram between the preview and the tap, and is read for each."""
    assert file_id is not None, "only the chat leaves a preview"

    async def fetch() -> Contents | Refusal | Rejected:
        try:
            file = await ctx.runtime.bot.locate_file(file_id)
        except BadRequest as error:
            return FileTooLarge() if "too big" in error.message else FileIsGone()
        card = ProgressCard(ctx, partial(view.importing, ctx.words))
        if is_large := file.size > _LARGE_BYTES:
            await card.show(view.reading(ctx.words))
        try:
            data = await ctx.runtime.bot.download(file)
        except FileOutOfReach:
            return Rejected(error_messages.file_out_of_reach(ctx.words))
        currencies, currency = ctx.tx.currencies, ctx.group.currency
        read: Contents | Refusal
        try:
            read = await read_upload(data, currencies, currency, answers, LANGUAGES)
        except Refusal as refusal:
            read = refusal
        if is_large:
            await card.show(view.read(ctx.words))
        return read

    contents = ctx.fetcher.get("file", fetch)
    if isinstance(contents, FileQuestion):
        raise Question(contents.key, *questions.question(ctx.words, contents))
    if isinstance(contents, Refusal | Rejected):
        raise contents
    return contents

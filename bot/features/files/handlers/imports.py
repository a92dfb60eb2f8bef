"""/import: the preview, who is who, and the taps that write an import and take it back."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from telegram.error import BadRequest

from bot.chat.contexts import Turn
from bot.chat.interruptions import DeadButton, Prompt, Question, Rejected
from bot.chat.long_work import take_a_lane
from bot.chat.progress import ProgressCard
from bot.chat.routes import routes
from bot.chat.views import error_messages
from bot.chat.views.screen import Screen
from bot.delivery.client import FileOutOfReach
from bot.features.files.views import columns as import_columns
from bot.features.files.views import imports as view
from bot.features.files.views import people, questions
from bot.features.files.views import refusals as wording
from bot.language.catalogs import LANGUAGES
from bot.language.text.labels import is_just
from bot.language.text.vocabulary import Term
from domain.core.model import limits
from domain.core.model.refusals import Refusal
from domain.files.formats.contents import Contents
from domain.files.model.columns import Column, Role, reassigned
from domain.files.model.history import TODAY, YEAR, weight_key
from domain.files.model.imports import Import, Match, Stage
from domain.files.model.refusals import (
    FileIsGone,
    FileQuestion,
    FileTooLarge,
    GarbledText,
    UnknownFormat,
)
from domain.files.service import previews, writing

# From about here, reading takes long enough to be worth a word.
_LARGE_BYTES = 500_000
# Up to here, writing is too quick to be worth waiting behind a long import.
_QUICK_ROWS = 1000
_WEIGHT = re.compile(r"[0-9]{1,3}([.,][0-9]{1,2})?")


@routes.command("import")
async def preview(turn: Turn) -> None:
    said = turn.said
    file = said.file or (said.replied and said.replied.file)
    if not file and is_just(said.typed.text, turn.context, Term.UNDO):
        latest = await previews.latest_done(turn.work)
        return turn.reply(_card(turn, latest) if latest else view.nothing_to_undo(turn.words))
    if not file:
        raise Prompt(view.send_a_file(turn.words))
    if file.kind != "document":
        raise UnknownFormat
    if (file.size or 0) > limits.IMPORT_BYTES:
        raise FileTooLarge
    answers = {TODAY: turn.work.today.isoformat(), **said.answers}
    contents = _contents(turn, file.id, answers)
    return turn.reply(_card(turn, await previews.make(turn.work, contents, file.id, answers)))


@routes.tap("import", exclusive=True)
async def carry_out(turn: Turn, import_id: int, version: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    # An older release may have shown a preview of a file that this one has asked about.
    if turn.said.answers:
        return await _read_again(turn, seen, seen.answers)
    contents = _contents(turn, seen.file_id, seen.answers)
    if seen.survey.new_rows + seen.survey.replaced_rows > _QUICK_ROWS:
        take_a_lane(turn.outside)
    progress = ProgressCard(turn, partial(view.importing, turn.words))
    after = await writing.carry_out(turn.work, turn.act, seen, contents, progress)
    if after.stage is Stage.PREVIEWED:
        turn.toast, turn.pop_up = view.look_again(turn.words), True
    return turn.show(_card(turn, after))


@routes.tap("import_undo", exclusive=True)
async def undo(turn: Turn, import_id: int, version: int) -> None:
    done = await _for_admin(turn, import_id, version, Stage.DONE)
    if done.survey.new_rows > _QUICK_ROWS:
        take_a_lane(turn.outside)
    progress = ProgressCard(turn, partial(view.undoing, turn.words))
    undone = await writing.undo(turn.work, turn.act, done, progress)
    turn.show(_card(turn, undone))
    turn.tell(view.undone_by(turn.words, turn.names(turn.me.id), undone))


@routes.tap("import_cancel")
async def cancel(turn: Turn, import_id: int, version: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    turn.show(_card(turn, await previews.cancel(turn.work, seen)))


@routes.tap("import_preview")
async def back_to_preview(turn: Turn, import_id: int, version: int) -> None:
    turn.show(_card(turn, await previews.as_seen(turn.work, import_id, version, Stage.PREVIEWED)))


@routes.tap("import_people")
async def list_people(turn: Turn, import_id: int, version: int, page: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    turn.show(people.everyone(turn.words, turn.names, seen, page))


@routes.tap("import_person")
async def offer_members(turn: Turn, import_id: int, version: int, place: int, page: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    _match_at(turn, seen, place)
    turn.show(people.one(turn.words, turn.names, seen, place, page))


@routes.tap("import_match")
async def rematch(turn: Turn, import_id: int, version: int, place: int, choice: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    is_guest = choice in (people.GUEST, people.FORMER)
    if not is_guest and choice not in turn.work.roster:
        raise DeadButton
    match = replace(
        _match_at(turn, seen, place),
        member_id=None if is_guest else choice,
        has_left=choice == people.FORMER,
    )
    turn.show(_card(turn, await previews.rematch(turn.work, seen, match)))


@routes.tap("import_columns")
async def list_columns(turn: Turn, import_id: int, version: int, page: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    turn.show(import_columns.every_column(turn.words, seen, page))


@routes.tap("import_column")
async def offer_roles(turn: Turn, import_id: int, version: int, index: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    turn.show(import_columns.one(turn.words, seen, _column_at(seen, index)))


@routes.tap("import_role")
async def reassign(turn: Turn, import_id: int, version: int, index: int, role: str) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    if role not in list(Role):
        raise DeadButton
    column, columns = _column_at(seen, index), seen.survey.assumed.columns
    await _read_again(turn, seen, reassigned(seen.answers, columns, column.index, Role(role)))


@routes.tap("import_year")
async def change_year(turn: Turn, import_id: int, version: int, year: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    await _read_again(turn, seen, {**seen.answers, YEAR: str(year)})


@routes.tap("import_weight")
async def give_weight(turn: Turn, import_id: int, version: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    key = weight_key(int(turn.choose("whose", *view.whose_weight(turn.words, seen))))
    if key not in turn.said.answers:
        raise Prompt(view.ask_weight(turn.words), key)
    if not _WEIGHT.fullmatch(turn.said.answers[key]):
        raise Rejected(view.ask_weight(turn.words))
    await _read_again(turn, seen, seen.answers)


@routes.tap("import_replace")
async def replace_earlier(turn: Turn, import_id: int, version: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    contents = _contents(turn, seen.file_id, seen.answers)
    turn.show(_card(turn, await previews.replace_earlier(turn.work, seen, contents)))


@routes.tap("import_all")
async def add_every_row(turn: Turn, import_id: int, version: int) -> None:
    seen = await _for_admin(turn, import_id, version, Stage.PREVIEWED)
    contents = _contents(turn, seen.file_id, seen.answers)
    turn.show(_card(turn, await previews.add_every_row(turn.work, seen, contents)))


@routes.tap("import_garbled")
async def give_up_on_letters(turn: Turn, import_id: int, version: int) -> None:
    await previews.cancel(turn.work, await _for_admin(turn, import_id, version, Stage.PREVIEWED))
    turn.show(wording.explain(turn.words, GarbledText()))


async def _read_again(turn: Turn, seen: Import, answers: Mapping[str, str]) -> None:
    """If that raised a question, the new preview goes under the answer."""
    answers = {**answers, **turn.said.answers}
    contents = _contents(turn, seen.file_id, answers)
    card = _card(turn, await previews.revise(turn.work, seen, contents, answers))
    if not turn.said.answers:
        return turn.show(card)
    # A typed answer's message is not the preview, and cannot be redrawn.
    if turn.tapped_message_id:
        turn.reply(view.moved_down(turn.words), edits=turn.said.message_id)
    return turn.reply(card)


def _column_at(seen: Import, index: int) -> Column:
    column = next((each for each in seen.survey.assumed.columns if each.index == index), None)
    if column is None:
        raise DeadButton
    return column


async def _for_admin(turn: Turn, import_id: int, version: int, stage: Stage) -> Import:
    seen = await previews.as_seen(turn.work, import_id, version, stage)
    turn.require_admin()
    return seen


def _match_at(turn: Turn, seen: Import, place: int) -> Match:
    if not 0 <= place < len(seen.matches):
        raise DeadButton
    return seen.matches[place]


def _card(turn: Turn, shown: Import) -> Screen:
    return view.card(turn.words, turn.names, shown)


def _contents(turn: Turn, file_id: str | None, answers: Mapping[str, str]) -> Contents:
    """The file stays with Telegram between the preview and the tap, and is read for each."""
    assert file_id is not None, "only the chat leaves a preview"

    async def fetch() -> Contents | Refusal | Rejected:
        from bot.features.files.uploads import read_upload

        try:
            file = await turn.runtime.bot.locate_file(file_id)
        except BadRequest as error:
            return FileTooLarge() if "too big" in error.message else FileIsGone()
        card = ProgressCard(turn, partial(view.importing, turn.words))
        if is_large := file.size > _LARGE_BYTES:
            await card.show(view.reading(turn.words))
        try:
            data = await turn.runtime.bot.download(file)
        except FileOutOfReach:
            return Rejected(error_messages.file_out_of_reach(turn.words))
        currencies, currency = turn.work.currencies, turn.group.currency
        read: Contents | Refusal
        try:
            read = await read_upload(data, currencies, currency, answers, LANGUAGES)
        except Refusal as refusal:
            read = refusal
        if is_large:
            await card.show(view.read(turn.words))
        return read

    contents = turn.outside.get("file", fetch)
    if isinstance(contents, FileQuestion):
        raise Question(contents.key, *questions.question(turn.words, contents))
    if isinstance(contents, Refusal | Rejected):
        raise contents
    return contents

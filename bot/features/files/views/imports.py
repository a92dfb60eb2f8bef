"""The card of an import, from its preview to its undoing."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from markupsafe import Markup

from bot.chat.views.names import Names, first_of
from bot.delivery.outbound.screen import (
    Choice,
    Row,
    Screen,
    button,
    in_rows,
    lines,
    plain,
    shortened,
    utf16_units,
)
from bot.features.files.views import questions
from bot.features.files.views.preview_menus import column_summary, describe_person
from bot.language.catalogs import Words
from domain.files.model.history import SkippedRow, SkipReason, Source
from domain.files.model.imports import Import, ImportStage, Survey

# In UTF-16 units. It leaves room in a message for all that is said around the people.
_PEOPLE_UNITS = 1600
_MOST_PEOPLE = 30
_MOST_ASSUMED = 5
_APPS = {
    Source.QUITS: "Quits",
    Source.SPLITWISE: "Splitwise",
    Source.SPLIIT: "Spliit",
    Source.IHATEMONEY: "IHateMoney",
    Source.COSPEND: "Cospend",
    Source.SETTLE_UP: "Settle Up",
    Source.TRICOUNT: "Tricount",
}


def send_a_file(_: Words) -> Markup:
    return _(
        "Reply to this with your file: a spreadsheet, or an export from Splitwise, Settle Up, "
        "Tricount, Spliit, IHateMoney, Cospend or Quits. You’ll see a preview first."
    )


def card(_: Words, who: Names, shown: Import) -> Screen:
    survey, seen = shown.survey, (shown.id, shown.version)
    match shown.stage:
        case ImportStage.PREVIEWED if not survey.adds_anything:
            text = _("✅ Everything in this file is here already, so there is nothing to add.")
            warning = _rewritten(_, survey) if survey.rewrites_earlier else None
            return Screen(lines(text, warning), _about_earlier_rows(_, shown))
        case ImportStage.PREVIEWED:
            return Screen(_preview(_, who, shown), _preview_buttons(_, shown))
        case ImportStage.DONE:
            undo = button(_("↩️ Undo"), "import_undo", *seen)
            hints = {"history": _("See /balance and /history.")}
            return Screen(_done(_, who, shown), [[undo]], hints=hints)
        case ImportStage.CANCELLED:
            return Screen(_("Nothing was imported."))
        case ImportStage.UNDONE:
            return Screen(_("↩️ This import of {rows} was undone.", rows=_rows(_, survey)))
    assert_never(shown.stage)


def undone_by(_: Words, name: str, done: Import) -> Markup:
    text = _(
        "↩️ {name} undid the import of {rows}. They no longer count in /balance.",
        name=name,
        rows=_rows(_, done.survey),
    )
    return lines(text, _reconverted(_, done))


def moved_down(_: Words) -> Markup:
    return _("The new preview is below.")


def nothing_to_undo(_: Words) -> Markup:
    return _("There is no import to undo.")


def look_again(_: Words) -> Markup:
    return _("The group has changed since this preview. Check the new one and tap again.")


def reading(_: Words) -> Markup:
    return _("⏳ Reading the file. A large one takes a minute.")


def read(_: Words) -> Markup:
    return _("I’ve read the file.")


def importing(_: Words, percent: int) -> Markup:
    if percent == 100:
        return _("All rows are written.")
    return _("⏳ Importing: {percent}%", percent=percent)


def undoing(_: Words, percent: int) -> Markup:
    if percent == 100:
        return _("All rows are taken out.")
    return _("⏳ Undoing the import: {percent}%", percent=percent)


def findings(_: Words, who: Names, shown: Import) -> Markup:
    survey = shown.survey
    heading = (
        _("📥 <b>From {app}: {rows}</b>", app=_APPS[survey.source], rows=_rows(_, survey))
        if survey.source in _APPS
        else _("📥 <b>From a spreadsheet: {rows}</b>", rows=_rows(_, survey))
    )
    columns = [*column_summary(_, survey.assumed.columns)]
    parts = [[heading], [*_people(_, who, shown)], columns, [*_remarks(_, shown)]]
    return Markup("\n\n").join(lines(*part) for part in parts if part)


def whose_weight(_: Words, shown: Import) -> tuple[Markup, list[Choice]]:
    """Each answer is a place among the file's people."""
    assumed = (match for match in shown.matches if match.person_id in shown.survey.assumed_weights)
    choices = [Choice(shortened(match.name, 24), str(match.person_id - 1)) for match in assumed]
    return _("Whose weight in the app isn’t 1?"), choices


def ask_weight(_: Words) -> Markup:
    return _("Reply with their weight in the app, such as <code>2</code>.")


def _assumptions(_: Words, survey: Survey) -> Iterator[Markup]:
    assumed = survey.assumed
    if assumed.rows_for_everyone:
        yield _.ngettext(
            "{count} row is for everyone, which I took to be the people above. If someone is "
            "missing, name them in the file.",
            "{count} rows are for everyone, which I took to be the people above. If someone is "
            "missing, name them in the file.",
            assumed.rows_for_everyone,
        )
    has_currencies = len({net.currency for _person, net in survey.nets}) > 1
    if has_currencies and survey.source in (Source.SETTLE_UP, Source.TRICOUNT):
        yield _("Each row keeps its own currency. /convert can turn them into one afterwards.")
    if assumed.year:
        yield _("The dates have no year, so I took {year}.", year=str(assumed.year))
    if assumed.day:
        yield _("The rows have no dates, so they all get {day}.", day=_.day(assumed.day))


def _about_earlier_rows(_: Words, shown: Import) -> list[Row]:
    survey, seen = shown.survey, (shown.id, shown.version)
    offers = (
        (survey.rewrites_earlier, questions.replace_old_rows(_), "import_replace"),
        (survey.may_repeat_earlier, questions.add_every_row(_), "import_all"),
    )
    return [[button(label, action, *seen)] for applies, label, action in offers if applies]


def _preview_buttons(_: Words, shown: Import) -> list[Row]:
    survey, assumed, seen = shown.survey, shown.survey.assumed, (shown.id, shown.version)
    label = _("📥 Import only the new rows") if survey.rewrites_earlier else _("📥 Import")
    rows = [*_about_earlier_rows(_, shown), [button(label, "import", *seen)]]
    if assumed.guessed:
        rows.append([button(questions.names_are_wrong(_), "import_garbled", *seen)])
    changes = [button(_("👥 Who is who"), "import_people", *seen, 0)]
    if assumed.columns:
        changes.append(button(_("📊 Columns"), "import_columns", *seen, 0))
    if survey.assumed_weights:
        changes.append(button(_("⚖️ Weights"), "import_weight", *seen))
    years = [assumed.year - 1, assumed.year + 1] if assumed.year else []
    changes += [button(f"📅 {year}", "import_year", *seen, year) for year in years]
    return [*rows, *in_rows([*changes, button(_("Cancel"), "import_cancel", *seen)], 2)]


def _preview(_: Words, who: Names, shown: Import) -> Markup:
    has_guests = any(not match.member_id and not match.has_left for match in shown.matches)
    guessed = shown.survey.assumed.guessed
    guests = _(
        "Guests share in new expenses for everyone. If one is really in this chat, or has left, "
        "tap Who is who."
    )
    return lines(
        findings(_, who, shown),
        guests if has_guests else None,
        questions.do_names_look_right(_, guessed) if guessed else None,
        _("Nothing changes until an admin taps Import."),
    )


def _done(_: Words, who: Names, shown: Import) -> Markup:
    guests = [guest_id for guest_id in shown.guest_ids if who.roster[guest_id].is_active]
    return lines(
        _("✅ Imported {rows}.", rows=_rows(_, shown.survey)),
        _replaced(_, shown.survey),
        _reconverted(_, shown),
        _("New guests: {names}.", names=who.listed(_, guests)) if guests else None,
        _("Repeating expenses came in paused: /repeat starts them again.")
        if shown.paused_schedules
        else None,
    )


def _rows(_: Words, survey: Survey) -> Markup:
    counts = [
        (survey.expenses, _.ngettext("{count} expense", "{count} expenses", survey.expenses)),
        (survey.payments, _.ngettext("{count} payment", "{count} payments", survey.payments)),
        (survey.others, _.ngettext("{count} adjustment", "{count} adjustments", survey.others)),
    ]
    return _.listed([text for count, text in counts if count] or [counts[0][1]])


def _people(_: Words, who: Names, shown: Import) -> Iterator[Markup]:
    units = 0
    for place, match in enumerate(shown.matches):
        line = describe_person(_, who, match, shown.survey)
        units += utf16_units(plain(line)) + 1
        if units > _PEOPLE_UNITS or place == _MOST_PEOPLE:
            yield _.ngettext(
                "…and {count} more person under Who is who.",
                "…and {count} more people under Who is who.",
                len(shown.matches) - place,
            )
            return
        yield line


def _remarks(_: Words, shown: Import) -> Iterator[Markup]:
    survey = shown.survey
    if survey.has_totals:
        yield _("✓ The rows add up to the file’s own totals.")
    else:
        yield _("The file has no totals for each person, so compare these with your own.")
    if survey.already_here:
        yield _.ngettext(
            "{count} row is here already, and is left out of the amounts above.",
            "{count} rows are here already, and are left out of the amounts above.",
            survey.already_here,
        )
    if survey.rewrites_earlier:
        yield _rewritten(_, survey)
    if survey.replaced_rows:
        yield _.ngettext(
            "🔄 This first takes out {count} row that was imported before, with any "
            "changes made to it here.",
            "🔄 This first takes out {count} rows that were imported before, with any "
            "changes made to them here.",
            survey.replaced_rows,
        )
    yield from _assumptions(_, survey)
    for count, first in survey.skipped:
        yield _skipped(_, count, first)
    if assumed := [m.name for m in shown.matches if m.person_id in survey.assumed_weights]:
        named = [shortened(name, 24) for name in assumed[:_MOST_ASSUMED]]
        names = first_of(_, named, len(assumed))
        yield _("The file gives no weight for {names}, so I took 1.", names=names)


def _rewritten(_: Words, survey: Survey) -> Markup:
    if not survey.new_rows:
        return _(
            "⚠️ But some rows that you imported before are changed or missing in this file. "
            "Replace them to match it."
        )
    return _(
        "⚠️ Some rows that you imported before are changed or missing in this file. Replace them "
        "to match it. If you add only the new rows, a changed one may count twice."
    )


def _replaced(_: Words, survey: Survey) -> Markup | None:
    text = _.ngettext(
        "They replace {count} row that was imported before.",
        "They replace {count} rows that were imported before.",
        survey.replaced_rows,
    )
    return text if survey.replaced_rows else None


def _reconverted(_: Words, shown: Import) -> Markup | None:
    text = _(
        "💱 The rows that came out had been converted from {codes}, so I took them out of that "
        "conversion too. Its rate is the same.",
        codes=_.listed(shown.reconverted),
    )
    return text if shown.reconverted else None


def _skipped(_: Words, count: int, first: Sequence[SkippedRow]) -> Markup:
    _ = _.with_values({"rows": first_of(_, [str(row.number) for row in first], count)})
    match reason := first[0].reason:
        case SkipReason.DELETED:
            return _.ngettext(
                "Skipped row {rows}: it was deleted in the app.",
                "Skipped rows {rows}: they were deleted in the app.",
                count,
            )
        case SkipReason.ZERO:
            return _.ngettext(
                "Skipped row {rows}: it moves no money.",
                "Skipped rows {rows}: they move no money.",
                count,
            )
        case SkipReason.NOTE:
            return _.ngettext(
                "Skipped row {rows}: it is a note.", "Skipped rows {rows}: they are notes.", count
            )
        case SkipReason.SUM:
            return _.ngettext(
                "Skipped row {rows}: it adds up other rows.",
                "Skipped rows {rows}: they add up other rows.",
                count,
            )
        case SkipReason.ASKED:
            return _.ngettext(
                "Skipped row {rows}, as you asked.", "Skipped rows {rows}, as you asked.", count
            )
    assert_never(reason)

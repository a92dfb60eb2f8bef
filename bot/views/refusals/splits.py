"""Why a split does not add up, and by how much."""

from markupsafe import Markup

from bot.views.words import Words
from domain.model.groups import Group
from domain.model.refusals import splits


def explain(_: Words, refusal: splits.SplitRefusal, group: Group) -> Markup:
    match refusal:
        case splits.NobodyShares():
            return _("That leaves nobody to share it. Try <code>/add 30 taxi with @ben</code>")
        case splits.SplitOff():
            return _split_off(_, refusal)
        case splits.PercentOff(percent=percent):
            return _(
                "The percentages come to {percent}%, which is {gap}% off 100%. "
                "Try <code>/add 30 lunch for @ben=40% me=60%</code>",
                percent=_.number(percent),
                gap=_.number(abs(100 - percent)),
            )
        case splits.NegativeShare():
            return _(
                "That takes someone’s share below zero. "
                "Try exact amounts: <code>/add 30 lunch for @ben=12 me</code>"
            )
    raise NotImplementedError(refusal)


def _split_off(_: Words, refusal: splits.SplitOff) -> Markup:
    facts = {"total": _.money(refusal.total), "gap": _.money(abs(refusal.missing))}
    is_short = refusal.missing.minor > 0
    if refusal.of_payers:
        problem = (
            _("What was paid does not come to {total}: {gap} is missing.", **facts)
            if is_short
            else _("What was paid comes to {gap} more than {total}.", **facts)
        )
        return Markup("{} {}").format(problem, _("Try <code>/add 30 villa by me=20 @ben=10</code>"))
    problem = (
        _("The shares do not come to {total}: {gap} is missing.", **facts)
        if is_short
        else _("The shares come to {gap} more than {total}.", **facts)
    )
    advice = _("Leave one out and they take the rest: <code>/add 30 lunch for @ben=12 me</code>")
    return Markup("{} {}").format(problem, advice)

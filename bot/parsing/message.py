"""The whole readings of an /add message, which may have several lines."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.parsing import ambiguities
from bot.parsing.ambiguities import Ambiguous
from bot.parsing.readings import Doubt, Interpretation, Topic
from bot.parsing.sentence.lines import read_lines
from bot.parsing.sentence.ranking import MOST_READINGS, Readings
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import Unreadable
from domain.model.refusals.money import MoneyRefusal

_TOPICS = {
    ambiguities.WhichCurrency: Topic.CURRENCY,
    ambiguities.WhichDates: Topic.DATE,
    ambiguities.WhichMember: Topic.NAME,
    ambiguities.UnknownName: Topic.NAME,
    ambiguities.IsRefund: Topic.KIND,
}


def read_message(typed: Typed, context: Context) -> Interpretation:
    """Never asks. Raises a refusal, such as `NoAmount`, if the text has no reading at all."""
    return _interpreted(partial(read_lines, typed), context)


def _interpreted(read: Callable[[Context], Readings], context: Context) -> Interpretation:
    """Each question is first given its likeliest answer. Every other answer is a reading too."""
    asked: dict[str, Ambiguous] = {}
    found: list[Readings] = []
    refusals: list[Exception] = []

    def attempt(answers: dict[str, str]) -> None:
        try:
            found.append(read(replace(context, answers={**context.answers, **answers})))
        except (Unreadable, MoneyRefusal) as refusal:
            refusals.append(refusal)

    attempt({})
    if not found:
        raise refusals[0]
    asked = {question.key: question for question in found[0].questions}
    others = [{key: answer} for key, question in asked.items() for answer in question.answers[1:]]
    for answers in others[: 2 * MOST_READINGS]:
        attempt(answers)

    readings = [each.readings[0] for each in found]
    readings += [reading for each in found for reading in each.readings[1:]]
    doubts = [Doubt(_TOPICS.get(type(each), Topic.AMOUNT), each.typed) for each in asked.values()]
    most = max(MOST_READINGS, min(len(found), 2 * MOST_READINGS))
    return Interpretation(
        tuple(dict.fromkeys(readings))[:most], tuple(dict.fromkeys((*doubts, *found[0].doubts)))
    )

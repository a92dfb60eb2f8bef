"""The whole readings of an /add message."""

from dataclasses import replace

from bot.parsing.ambiguities import Ambiguous
from bot.parsing.expense import read_expenses
from bot.parsing.readings import Doubt, Interpretation, Reading, Topic
from bot.parsing.typed import Context, Typed

MOST_READINGS = 5


def read_message(typed: Typed, context: Context) -> Interpretation:
    """Never asks. Raises a refusal, such as `NoAmount`, if the text has no reading at all."""
    readings: list[Reading] = []
    doubts: list[Doubt] = []
    waiting = [context]
    while waiting and len(readings) < MOST_READINGS:
        tried = waiting.pop()
        try:
            readings.append(tuple(read_expenses(typed, tried)))
        except Ambiguous as question:
            doubts.append(Doubt(Topic.WORDS, question.typed))
            for answer in reversed(question.answers):
                waiting.append(replace(tried, answers={**tried.answers, question.key: answer}))
    return Interpretation(tuple(dict.fromkeys(readings)), tuple(dict.fromkeys(doubts)))

"""Entry points: all readings of an /add message, or the one that another command needs."""

import json
from contextlib import suppress
from dataclasses import replace
from zlib import crc32

from bot.language.sentence.lines import read_lines
from bot.language.sentence.ranking import MOST_READINGS, READ_ERRORS, Readings, read_line
from bot.language.sentence.readings import Doubt, Interpretation, Topic
from bot.language.text import ambiguities
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import NotAnExpense, NothingToChange
from domain.core.model.text import one_line
from domain.expenses.model.readings import ExpenseReading
from domain.expenses.model.source_messages import wording_of

# Each other answer takes one more reading of the whole text, so a long text gets fewer.
_MOST_CHARACTERS_READ = 2000
# As many as `$` has currencies.
_MOST_ANSWERS = 10

_TOPICS = {
    ambiguities.WhichCurrency: Topic.CURRENCY,
    ambiguities.WhichDates: Topic.DATE,
    ambiguities.WhichMember: Topic.NAME,
    ambiguities.UnknownName: Topic.NAME,
    ambiguities.IsRefund: Topic.KIND,
}


def read_message(typed: Typed, context: ParseContext) -> Interpretation:
    """Never asks. Raises a refusal, such as `NoAmount`, if the text has no reading at all.

    A question, such as which Alex is meant, gets its likeliest answer in the first reading, and
    each other answer in a reading of its own.
    """
    first = read_lines(typed, context)
    questions = {question.key: question for question in first.questions}
    others = [(key, answer) for key, each in questions.items() for answer in each.answers[1:]]
    found = [first]
    most = min(_MOST_ANSWERS - 1, 1 + _MOST_CHARACTERS_READ // len(typed.text))
    for key, answer in others[:most]:
        with suppress(*READ_ERRORS):
            answered = replace(context, answers={**context.answers, key: answer})
            read = read_lines(typed, answered)
            # If Gus is no name, `Gus owes me 20` has no reading worth offering.
            is_name = isinstance(questions[key], ambiguities.UnknownName)
            if first.doubts or not (is_name and any(d.topic is Topic.KIND for d in read.doubts)):
                found.append(read)

    readings = [each.readings[0] for each in found]
    readings += [reading for each in found for reading in each.readings[1:]]
    asked = (Doubt(_TOPICS.get(type(q), Topic.AMOUNT), q.typed) for q in questions.values())
    return Interpretation(
        tuple(dict.fromkeys(readings))[: max(MOST_READINGS, len(found))],
        tuple(dict.fromkeys((*asked, *first.doubts))),
    )


def read_expenses(typed: Typed, context: ParseContext) -> list[ExpenseReading]:
    """One expense a line, all or none. There is no draft to show, so any doubt is a question."""
    return _chosen(read_lines(typed, context), typed, context)


def read_correction(typed: Typed, context: ParseContext) -> ExpenseReading:
    """Any subset of an expense. The context's currency should be that of the expense."""
    (reading,) = _chosen(read_line(typed, context, needs_amount=False), typed, context)
    if reading == ExpenseReading():
        raise NothingToChange
    return reading


def _chosen(found: Readings, typed: Typed, context: ParseContext) -> list[ExpenseReading]:
    if found.questions:
        raise found.questions[0]
    options = [
        expenses
        for reading in found.readings
        if len(expenses := tuple(item for item in reading if isinstance(item, ExpenseReading)))
        == len(reading)
        and len(reading) <= len(typed.lines())
    ]
    if not options:
        raise NotAnExpense
    if not found.doubts:
        return list(options[0])
    question = WhichReading(one_line(typed.text), tuple(options), found.doubts[0])
    return list(options[int(question.answer(context))])


class WhichReading(Ambiguous, code="which_reading"):
    """A sentence that is not sure, where no draft can show it. `doubt` says why."""

    readings: tuple[tuple[ExpenseReading, ...], ...]
    doubt: Doubt

    @property
    def key(self) -> str:
        """No answer is taken for another if the readings change, as they may when someone joins."""
        worded = json.dumps([[*map(wording_of, each)] for each in self.readings])
        return f"{super().key}:{crc32(worded.encode())}"

    @property
    def answers(self) -> list[str]:
        return [str(place) for place in range(len(self.readings))]
